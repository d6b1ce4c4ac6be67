//! Python's rules of indentation, which its grammar here does not enforce.

use tree_sitter::Node;

use super::tree::{Next, Tree};

const CLAUSES: [&str; 4] = ["elif_clause", "else_clause", "except_clause", "finally_clause"];

impl Tree {
    /// Whether Python would refuse it for its indentation. Never for another language.
    pub fn is_misindented(&self) -> bool {
        let mut found = false;
        self.walk(|node, _| {
            found = self.language.name == "python" && misaligns_children(node);
            if found { Next::Stop } else { Next::Children }
        });
        found
    }
}

fn misaligns_children(node: Node) -> bool {
    let column = |node: &Node| node.start_position().column;
    let mut cursor = node.walk();
    let children: Vec<Node> =
        node.named_children(&mut cursor).filter(|child| !child.is_extra()).collect();
    let is_ragged = || {
        children.windows(2).any(|pair| {
            pair[1].start_position().row > pair[0].end_position().row
                && column(&pair[1]) != column(&children[0])
        })
    };
    match node.kind() {
        "block" => children.is_empty() || is_ragged(),
        "decorated_definition" => is_ragged(),
        "module" => {
            children.first().is_some_and(|first| column(first) > 0)
                || children.iter().any(|child| child.kind() == "return_statement")
                || is_ragged()
        }
        _ => children.iter().any(|it| CLAUSES.contains(&it.kind()) && column(it) != column(&node)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_accepted(text: &str) -> bool {
        let tree = Tree::of("a.py", text).unwrap();
        tree.first_error().is_none() && !tree.is_misindented()
    }

    #[test]
    fn it_refuses_what_python_refuses() {
        for text in [
            "def f():\nx = 1\n",
            "def f():\n    x = 1\nreturn x\n",
            "def f():\n    x = 1\ny = 2\n    return x\n",
            "def f():\n    x = 1\n        y = 2\n",
            "def f():\n    x = 1\n  y = 2\n",
            "if a:\n    b\n  else:\n    c\n",
            "  x = 1\n",
        ] {
            assert!(!is_accepted(text), "{text}");
        }
    }

    #[test]
    fn comments_semicolons_and_continued_lines_may_stand_anywhere() {
        assert!(is_accepted(
            "  # a\n@d\ndef f():\n# b\n\tx = (1,\n2); y = \\\n3\n\tif x: y; x\n\telse: pass\n"
        ));
    }
}
