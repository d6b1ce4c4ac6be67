use std::ops::{ControlFlow, Range};
use std::time::Instant;

use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_language::SupportLang;
use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::{Language, OutOfTime};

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
    /// Nothing if there is no grammar for the file, or it takes too long.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        Self::parse(Language::of(path)?, text, Instant::now() + super::PARSE_TIME).ok()
    }

    pub(super) fn parse(
        language: Language,
        text: &str,
        deadline: Instant,
    ) -> Result<Self, OutOfTime> {
        // Grammars take NUL for the end of the file, which would hide the code after it.
        // To a compiler a lone CR ends a comment, so it must to the grammar too.
        let src = text.replace('\0', " ").replace('\r', "\n");
        let mut parser = Parser::new();
        parser
            .set_language(&language.grammar.get_ts_language())
            .expect("the grammar is compiled in");
        let mut watch_clock = |_: &ParseState| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut watch_clock);
        let mut read = |offset: usize, _| src.as_bytes().get(offset..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options)).ok_or(OutOfTime)?;
        Ok(Self { language, ast: AstGrep::doc(StrDoc { src, lang: language.grammar, tree }) })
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
        let mut cursor = self.ast.root().get_inner_node().walk();
        let mut depth = 0;
        loop {
            match visit(cursor.node(), depth) {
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
