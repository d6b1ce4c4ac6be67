use std::ops::{ControlFlow, Range};
use std::time::Instant;

use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_language::SupportLang;
use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, TreeCursor};

use super::{Language, Overrun, source};
use crate::change::{Shift, limits};

/// As tree-sitter reports its progress.
const STEPS_A_CALLBACK: usize = 100;

#[derive(Clone)]
pub struct Tree {
    pub(super) language: Language,
    pub(super) ast: AstGrep<StrDoc<SupportLang>>,
}

pub struct SyntaxError {
    pub bytes: Range<usize>,
    /// The token that the parser missed, when it can tell.
    pub expected: Option<String>,
}

/// What a walk does after a node.
pub(super) enum Next {
    Children,
    Sibling,
    Stop,
}

impl Tree {
    /// Nothing if there is no grammar for the file, or it is too large or takes too long.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        Self::parse(Language::of(path)?, text, None, Instant::now() + super::PARSE_TIME).ok()?
    }

    /// Nothing if the text is too large. What `similar` shares with the text is not parsed again.
    pub fn parse(
        language: Language,
        text: &str,
        similar: Option<&Self>,
        deadline: Instant,
    ) -> Result<Option<Self>, Overrun> {
        let parse = || Self::parse_within(language, text, similar, (deadline, limits::PARSE_STEPS));
        (text.len() <= limits::CODE_BYTES).then(parse).transpose()
    }

    fn parse_within(
        language: Language,
        text: &str,
        similar: Option<&Self>,
        (deadline, most_steps): (Instant, usize),
    ) -> Result<Self, Overrun> {
        let src = source::for_grammar(text, language);
        let mut parser = Parser::new();
        parser
            .set_language(&language.grammar.get_ts_language())
            .expect("the grammar is compiled in");
        let mut parse = |reused: Option<tree_sitter::Tree>| {
            let mut steps = 0;
            let mut watch = |_: &ParseState| {
                steps += STEPS_A_CALLBACK;
                if steps <= most_steps && Instant::now() < deadline {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let options = ParseOptions::new().progress_callback(&mut watch);
            let mut read = |offset: usize, _| src.as_bytes().get(offset..).unwrap_or_default();
            let tree = parser.parse_with_options(&mut read, reused.as_ref(), Some(options));
            tree.ok_or(if steps > most_steps { Overrun::Steps } else { Overrun::Time })
        };
        let reused = similar.filter(|similar| similar.language == language);
        let mut tree = parse(reused.map(|similar| similar.edited_to(&src)))?;
        // Recovery from an error depends on what was reused, and fingerprints must not.
        if tree.root_node().has_error() && reused.is_some_and(|similar| similar.source() != src) {
            tree = parse(None)?;
        }
        Ok(Self { language, ast: AstGrep::doc(StrDoc { src, lang: language.grammar, tree }) })
    }

    fn edited_to(&self, new: &str) -> tree_sitter::Tree {
        let (old, mut tree) = (self.source(), self.ast.root().get_doc().tree.clone());
        let (mut offset, mut point) = (0, Point::default());
        for edit in Shift::between(old, new).edits() {
            // From the token before it. Python's grammar reuses nothing after an edit that starts
            // between two blocks.
            let start = offset
                + new[offset..edit.new.start].rfind(|c: char| !c.is_whitespace()).unwrap_or(0);
            let start_position = after(point, &new[offset..start]);
            let old_bytes = edit.old.start - (edit.new.start - start)..edit.old.end;
            (offset, point) = (edit.new.end, after(start_position, &new[start..edit.new.end]));
            tree.edit(&InputEdit {
                start_byte: start,
                old_end_byte: start + old_bytes.len(),
                new_end_byte: offset,
                start_position,
                old_end_position: after(start_position, &old[old_bytes]),
                new_end_position: point,
            });
        }
        tree
    }

    fn source(&self) -> &str {
        &self.ast.root().get_doc().src
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.ast.root().get_inner_node()
    }

    pub fn first_error(&self) -> Option<SyntaxError> {
        let mut innermost: Option<Node> = None;
        self.walk(|node, _| match innermost {
            Some(error)
                if node.start_byte() >= error.end_byte() && !error.byte_range().is_empty() =>
            {
                Next::Stop
            }
            _ if node.is_missing() => {
                innermost = Some(node);
                Next::Stop
            }
            _ if node.has_error() => {
                innermost = Some(node);
                Next::Children
            }
            _ => Next::Sibling,
        });
        let expected =
            |node: Node| (node.is_missing() && !node.is_named()).then(|| node.kind().to_owned());
        innermost.map(|node| SyntaxError { bytes: node.byte_range(), expected: expected(node) })
    }

    /// Visits nodes in source order, each with its depth. It does not recurse, so any depth is safe.
    pub(super) fn walk<'t>(&'t self, mut visit: impl FnMut(Node<'t>, usize) -> Next) {
        self.walk_cursor(|cursor, depth| visit(cursor.node(), depth));
    }

    pub(super) fn walk_cursor<'t>(&'t self, mut visit: impl FnMut(&TreeCursor<'t>, usize) -> Next) {
        let mut cursor = self.root().walk();
        let mut depth = 0;
        loop {
            match visit(&cursor, depth) {
                Next::Stop => return,
                Next::Children if cursor.goto_first_child() => depth += 1,
                Next::Children | Next::Sibling => {
                    while !cursor.goto_next_sibling() {
                        if !cursor.goto_parent() {
                            return;
                        }
                        depth -= 1;
                    }
                }
            }
        }
    }
}

fn after(point: Point, text: &str) -> Point {
    match text.rfind('\n') {
        Some(last) => Point::new(
            point.row + memchr::memchr_iter(b'\n', text.as_bytes()).count(),
            text.len() - last - 1,
        ),
        None => Point::new(point.row, point.column + text.len()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn python() -> impl Strategy<Value = String> {
        let lines = [
            "def f(x):\n",
            "    a = 'é'\n",
            "    if a:\n",
            "        g(a,\n",
            "  1)\n",
            "b = 2\n",
            "\n",
        ];
        prop::collection::vec(prop::sample::select(lines.to_vec()), 0..12)
            .prop_map(|lines| lines.concat())
    }

    #[test]
    fn ambiguous_text_runs_out_of_steps_where_as_much_plain_code_does_not() {
        let outcome = |line: &str| {
            let text = line.repeat(10_000 / line.len());
            let bounds = (Instant::now() + crate::syntax::PARSE_TIME, 2 * text.len());
            Tree::parse_within(Language::of("a.cpp").unwrap(), &text, None, bounds).err()
        };
        assert_eq!(outcome("a<b<c, (*\n"), Some(Overrun::Steps));
        assert_eq!(outcome("int total = price(cart) + shipping;\n"), None);
    }

    proptest! {
        #[test]
        fn reuse_does_not_change_the_tree(old in python(), new in python()) {
            let deadline = Instant::now() + crate::syntax::PARSE_TIME;
            let (old, fresh) = (Tree::of("a.py", &old).unwrap(), Tree::of("a.py", &new).unwrap());
            let reused = Tree::parse(old.language, &new, Some(&old), deadline).unwrap().unwrap();
            prop_assert_eq!(reused.root().to_sexp(), fresh.root().to_sexp());
        }
    }
}
