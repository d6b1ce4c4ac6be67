use std::collections::HashMap;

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
        let statements =
            tree.map_or_else(|| Statements::by_line(text), |tree| Statements::of_tree(tree, text));
        Self { text: text.clone(), statements, identities: HashMap::new() }
    }

    pub fn of(&mut self, path: &str, claim: &Claim) -> Fingerprint {
        let flagged = &self.text[claim.bytes.clone()];
        let indent = flagged.find(|c: char| !c.is_whitespace()).unwrap_or(0);
        let index = self.statements.at(claim.bytes.start + indent);
        let statement =
            self.identities.entry(index).or_insert_with(|| self.statements.identity(index));
        // Dismissing one secret must not dismiss the next one in the same table.
        let secret = if claim.secret { flagged } else { "" };
        Fingerprint::new(path, digest::of_parts(&[&claim.class, statement, secret]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Severity;

    /// The fingerprint of the code between `«` and `»`.
    fn fingerprint(path: &str, marked: &str) -> String {
        let start = marked.find('«').unwrap();
        let bytes = start..marked.find('»').unwrap() - '«'.len_utf8();
        let text = Text::new(&marked.replace(['«', '»'], ""));
        let tree = Tree::of(path, &text);
        let claim = Claim {
            raised_by: String::new(),
            rule: None,
            class: "logic-error".into(),
            severity: Severity::Nit,
            bytes,
            title: String::new(),
            detail: String::new(),
            fix: None,
            secret: false,
            caused_by_change: false,
        };
        Fingerprinter::new(&text, tree.as_ref()).of(path, &claim).whole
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
