use std::collections::HashMap;
use std::ops::Range;

use super::Tree;
use super::statements::Statements;
use crate::change::Text;
use crate::digest;
use crate::finding::Claim;

/// 128 bits, so that nobody can craft code that matches somebody's dismissal.
const HEX_DIGITS: usize = 32;

/// `docs/output.md` states what this hashes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub whole: String,
    /// All but the path.
    pub anchor: String,
}

impl Fingerprint {
    pub fn new(path: &str, mut anchor: String) -> Self {
        anchor.truncate(HEX_DIGITS);
        Self { whole: digest::of_parts(&[path, &anchor])[..HEX_DIGITS].to_owned(), anchor }
    }
}

/// Gives the findings of one file their fingerprints.
pub struct Fingerprinter {
    text: Text,
    statements: Statements,
    /// A long statement with many findings is hashed once.
    identities: HashMap<usize, String>,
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
        Self { text: text.clone(), statements, identities: HashMap::new() }
    }

    pub fn of(&mut self, path: &str, claim: &Claim) -> Fingerprint {
        match &claim.subject {
            Some(subject) => Fingerprint::new(path, digest::of_parts(&[&claim.class, subject])),
            None => self.of_code(path, &claim.class, &claim.bytes, claim.secret),
        }
    }

    pub fn of_code(
        &mut self,
        path: &str,
        class: &str,
        bytes: &Range<usize>,
        is_secret: bool,
    ) -> Fingerprint {
        let index = self.statements.at(start_of_code(&self.text, bytes));
        let statement =
            self.identities.entry(index).or_insert_with(|| self.statements.identity(index));
        // Dismissing one secret must not dismiss the next one in the same table.
        let secret = if is_secret { &self.text[bytes.clone()] } else { "" };
        Fingerprint::new(path, digest::of_parts(&[class, statement, secret]))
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
        let of = |mut all: Fingerprinter| all.of_code(path, "logic-error", &bytes, false).whole;
        let whole = of(Fingerprinter::new(&text, tree.as_ref()));
        assert_eq!(of(Fingerprinter::only_for(&text, tree.as_ref(), [&bytes].into_iter())), whole);
        whole
    }

    #[test]
    fn it_survives_what_leaves_the_statement_alone() {
        let original = fingerprint("a.py", "def f(x):\n    if «g(x, 1)»:\n        a()\n");
        for same in [
            "import os\n\ndef f(x):\n    y = 1\n    if «g(x, 1)»:\n        a()\n",
            "def f(x):\n«    if g(x, 1):»\n        a()\n",
            "def f(x, y):\n    if g(\n        x,  # why\n        «1»\n    ):\n        b()\n",
            "def e(x):\n    if g(x, 1):\n        a()\ndef f(x):\n    if «g(x, 1)»:\n        a()\n",
        ] {
            assert_eq!(fingerprint("a.py", same), original, "{same}");
        }
        assert_ne!(fingerprint("a.py", "def f(x):\n    if «g(x, 2)»:\n        a()\n"), original);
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
            ("a.txt", "A\nB\nC\n"),
        ] {
            let flagging = |slot| {
                fingerprint(path, &code.replace(slot, "«run()»").replace(['A', 'B', 'C'], "run()"))
            };
            let (a, b, c) = (flagging('A'), flagging('B'), flagging('C'));
            assert!(a != b && b != c && a != c, "{path}");
        }
    }
}
