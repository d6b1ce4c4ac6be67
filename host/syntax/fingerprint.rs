use std::collections::HashSet;
use std::ops::Range;

use super::Tree;
use super::statements::Statements;
use crate::change::Text;
use crate::digest;
use crate::finding::{Claim, Scene};

/// 128 bits, so that nobody can craft code that matches somebody's dismissal.
const HEX_DIGITS: usize = 32;
const MOST_QUOTED: usize = 100;

/// `docs/output.md` states what this hashes.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    pub whole: String,
    /// All but the path.
    pub anchor: String,
    pub scene: Scene,
}

impl Fingerprint {
    pub fn new(path: &str, mut anchor: String) -> Self {
        anchor.truncate(HEX_DIGITS);
        let whole = digest::of_parts(&[path, &anchor])[..HEX_DIGITS].to_owned();
        Self { whole, anchor, scene: Scene::default() }
    }
}

/// Gives the findings of one file their fingerprints.
pub struct Fingerprinter {
    text: Text,
    statements: Statements,
    sample: String,
}

impl Fingerprinter {
    /// Without a tree, each line is a statement.
    pub fn new(text: &Text, tree: Option<&Tree>) -> Self {
        Self::with(text, tree, None)
    }

    /// Quicker, for when all that will be asked about is known.
    pub fn only_for<'a>(
        text: &Text,
        tree: Option<&Tree>,
        flagged: impl Iterator<Item = &'a Range<usize>>,
    ) -> Self {
        let mut offsets: Vec<usize> = flagged.map(|bytes| start_of_code(text, bytes)).collect();
        offsets.sort_unstable();
        Self::with(text, tree, Some(&offsets))
    }

    fn with(text: &Text, tree: Option<&Tree>, only: Option<&[usize]>) -> Self {
        let statements = tree.map_or_else(
            || Statements::by_line(text),
            |tree| Statements::of_tree(tree, text, only),
        );
        Self { text: text.clone(), statements, sample: Scene::sample_of(text) }
    }

    pub fn of(&self, path: &str, claim: &Claim) -> Fingerprint {
        if let Some(subject) = &claim.subject {
            return Fingerprint::new(path, digest::of_parts(&[&claim.class, subject]));
        }
        let mut fingerprint = self.of_code(path, &claim.class, &claim.bytes, claim.secret);
        // A rule may flag a whole block for its header, but a model may mean any line that it quotes.
        if claim.rule.is_none() {
            let mut seen = HashSet::new();
            let quoted = self.statements.within(self.code_of(&claim.bytes)).map(|it| it.statement);
            let quoted = quoted.filter(|it| seen.insert(*it)).take(MOST_QUOTED);
            fingerprint.scene.quoted = quoted.map(|it| self.statements.short_hash(it)).collect();
        }
        fingerprint
    }

    pub fn of_code(
        &self,
        path: &str,
        class: &str,
        bytes: &Range<usize>,
        is_secret: bool,
    ) -> Fingerprint {
        let code = self.code_of(bytes);
        let owner = self.statements.within(code.clone()).next();
        let owner = owner.unwrap_or_else(|| self.statements.at(code.start));
        // Dismissing one secret must not dismiss the next one in the same table.
        let secret = if is_secret { &self.text[bytes.clone()] } else { "" };
        let anchor = digest::of_parts(&[class, &self.statements.identity(owner), secret]);
        let scene = Scene { sample: self.sample.clone(), ..self.statements.scene(owner.statement) };
        Fingerprint { scene, ..Fingerprint::new(path, anchor) }
    }

    fn code_of(&self, bytes: &Range<usize>) -> Range<usize> {
        start_of_code(&self.text, bytes)..bytes.end
    }
}

fn start_of_code(text: &str, bytes: &Range<usize>) -> usize {
    bytes.start + text[bytes.clone()].find(|c: char| !c.is_whitespace()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fingerprint of the code between `«` and `»`.
    fn fingerprint(path: &str, marked: &str) -> String {
        let start = marked.find('«').unwrap();
        let bytes = start..marked.find('»').unwrap() - '«'.len_utf8();
        let text = Text::new(&marked.replace(['«', '»'], ""));
        let tree = Tree::of(path, &text);
        let of = |all: Fingerprinter| all.of_code(path, "logic-error", &bytes, false);
        let full = of(Fingerprinter::new(&text, tree.as_ref()));
        let quick = of(Fingerprinter::only_for(&text, tree.as_ref(), [&bytes].into_iter()));
        assert_eq!((&quick.whole, quick.scene), (&full.whole, full.scene));
        full.whole
    }

    #[test]
    fn it_survives_what_leaves_the_statement_alone() {
        let original = fingerprint("a.py", "def f(x):\n    if «g(x, 1)»:\n        a()\n");
        for same in [
            "import os\n\ndef f(x):\n    y = 1\n    if «g(x, 1)»:\n        a()\n",
            "def f(x):\n    «# why\n    if g(x, 1)»:\n        a()\n",
            "def f(x):\n    def h():\n        pass\n    if «g(\n        x,\n        1,\n    )»:\n        a()\n",
            "def f(x):\n«    if g(x, 1):»\n        a()\n",
            "def f(x, y):\n    if g(\n        x,  # why\n        «1»\n    ):\n        b()\n",
            "def e(x):\n    if g(x, 1):\n        a()\ndef f(x):\n    if «g(x, 1)»:\n        a()\n",
        ] {
            assert_eq!(fingerprint("a.py", same), original, "{same}");
        }
        assert_ne!(fingerprint("a.py", "def f(x):\n    if «g(x, 2)»:\n        a()\n"), original);
    }

    #[test]
    fn a_last_comma_counts_only_if_it_makes_a_tuple() {
        let of = |code: &str| fingerprint("a.py", &format!("«run»(q, {code})\n"));
        assert_eq!(of("(x,)"), of("(\n    x,\n),\n"));
        assert_ne!(of("(x,)"), of("(x)"));
        assert_ne!(of("'a{2,}'"), of("'a{2}'"));
    }

    #[test]
    fn an_entry_keeps_its_own_whatever_the_bodies_and_comments_before_it() {
        let of = |body: &str, other: &str| {
            let code =
                format!("t = {{ h: {{ a: x => {{ {body} }}, b: f() }}, c: «run(c)», {other} }};");
            fingerprint("a.js", &code)
        };
        let long = "d".repeat(100);
        assert_eq!(of("return x;", &long), of("return g(x); /* (e) */", &long));
        let short = "x = {'a': f(a), 'b': «f(b)»}\n";
        assert_eq!(
            fingerprint("a.py", short),
            fingerprint("a.py", "«x = {'a': f(a), 'b': f(b)}»\n")
        );
    }

    #[test]
    fn equal_statements_differ_by_function_and_ordinal() {
        for (path, code) in [
            ("a.py", "def f():\n    A\n    B\ndef g():\n    C\n"),
            ("a.ts", "const f = () => { A; B; };\nconst g = () => { C; };\n"),
            ("a.go", "package p\nfunc f() {\nA\nB\n}\nfunc g() {\nC\n}\n"),
            ("a.rs", "impl X { fn f() { A; B; } }\nimpl Y { fn f() { C; } }\n"),
            ("a.c", "int *f(void) { A; B; }\nint g(void) { C; }\n"),
            ("a.rb", "def f\n  A\n  B\nend\ndef g\n  C\nend\n"),
            ("a.py", "def f():\n    A\ndef g():\n    B\ndef f():\n    C\n"),
            ("a.jsx", "x = <p><i a={A} /><i a={B} /><b a={C}>c</b></p>;\n"),
            ("a.js", "x = { a: A, b: [B, C], LONG };\n"),
            ("a.txt", "A\nB\nC\n"),
        ] {
            let code = code.replace("LONG", &"d".repeat(100));
            let flagging = |slot| {
                fingerprint(path, &code.replace(slot, "«run()»").replace(['A', 'B', 'C'], "run()"))
            };
            let (a, b, c) = (flagging('A'), flagging('B'), flagging('C'));
            assert!(a != b && b != c && a != c, "{path}");
        }
    }
}
