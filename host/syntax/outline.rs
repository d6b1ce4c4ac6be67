//! Where a file's functions, types and imports are.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::Tree;
use super::statements::{is_scope, scope_name};
use super::tree::Next;
use crate::change::Text;

/// Named things with no body of statements.
const DECLARATIONS: &str = "const_item const_spec enum_declaration enum_item enum_specifier macro_definition \
    record_declaration static_item struct_item type_alias_declaration type_item type_spec preproc_def \
    preproc_function_def function_signature_item";
const IMPORTS: &str = "import_statement import_from_statement import_declaration use_declaration \
    preproc_include using_directive namespace_use_declaration";
const BINDINGS: &str = "variable_declarator assignment assignment_expression pair";
/// A variable any deeper is a local one.
const TOP_LEVEL_DEPTH: usize = 3;

#[derive(Default)]
pub struct Outline {
    /// By first line, the outer before the inner.
    pub definitions: Vec<Definition>,
    /// Lines, from 1.
    pub imports: Vec<Range<u32>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Empty for a callback, and for a block that only adds to a type.
    pub name: String,
    pub lines: Range<u32>,
    pub is_function: bool,
    /// It is inside a named function, so no other code can mean it.
    pub is_local: bool,
    /// The lines of a Python docstring after its first.
    pub docstring: Range<u32>,
}

impl Outline {
    pub fn of(tree: &Tree, text: &Text) -> Self {
        let mut outline = Self::default();
        let mut end_of_named_function = 0;
        let mut matters = HashMap::new();
        tree.walk(|node, depth| {
            if node.child_count() < 2
                || !*matters.entry(node.kind_id()).or_insert_with(|| may_matter(node))
            {
                return Next::Children;
            }
            let lines = |node: Node| {
                let lines = text.lines_of(&node.byte_range());
                *lines.start()..lines.end() + 1
            };
            let is_local = node.start_byte() < end_of_named_function;
            if lists(IMPORTS, node.kind()) {
                outline.imports.extend((!is_local).then(|| lines(node)));
                return Next::Sibling;
            }
            if let Some((name, is_function)) = defined(node, depth, text) {
                // C++ and Rust qualify a name, and callers write only its end.
                let name = name
                    .split('<')
                    .next()
                    .unwrap_or(name)
                    .rsplit([':', '.'])
                    .next()
                    .unwrap_or(name);
                let first = node
                    .child_by_field_name("body")
                    .and_then(|body| body.named_child(0)?.named_child(0));
                let docstring = first
                    .filter(|first| first.kind() == "string" && tree.language.name == "python")
                    .map_or(0..0, lines);
                let docstring = (docstring.start + 1).min(docstring.end)..docstring.end;
                outline.definitions.push(Definition {
                    name: name.to_owned(),
                    lines: lines(node),
                    is_function,
                    is_local,
                    docstring,
                });
                if is_function && !is_local && !name.is_empty() {
                    end_of_named_function = node.end_byte();
                }
            }
            Next::Children
        });
        outline
    }

    /// For each of `lines`, which is sorted, the definitions around it from the outermost in.
    pub fn around(&self, lines: impl IntoIterator<Item = u32>) -> Vec<Vec<&Definition>> {
        let mut ahead = self.definitions.iter().peekable();
        let mut open: Vec<&Definition> = Vec::new();
        let enclosing = |line: u32| {
            open.extend(std::iter::from_fn(|| ahead.next_if(|next| next.lines.start <= line)));
            open.retain(|definition| definition.lines.contains(&line));
            open.clone()
        };
        lines.into_iter().map(enclosing).collect()
    }
}

/// By its kind alone, so that most nodes cost one look-up.
fn may_matter(node: Node) -> bool {
    let kind = node.kind();
    node.is_named()
        && ([IMPORTS, DECLARATIONS, BINDINGS].iter().any(|list| lists(list, kind))
            || is_scope(kind)
            || is_function(node))
}

fn is_function(node: Node) -> bool {
    ["function", "method", "constructor", "lambda", "func_literal"]
        .iter()
        .any(|word| node.kind().contains(word))
}

/// The name that the node defines, and whether that is a function's.
fn defined<'a>(node: Node, depth: usize, text: &'a str) -> Option<(&'a str, bool)> {
    let kind = node.kind();
    let field = |name| node.child_by_field_name(name);
    let spelled = |node: Node| text.get(node.byte_range());
    match kind {
        "impl_item" => Some(("", false)),
        _ if lists(BINDINGS, kind) => {
            let holds_function = field("value").or(field("right")).is_some_and(|value| {
                is_function(value) && value.child_by_field_name("body").is_some()
            });
            let name = field("name").or(field("left")).or(field("key")).and_then(spelled)?;
            (holds_function || depth <= TOP_LEVEL_DEPTH && kind != "pair")
                .then_some((name, holds_function))
        }
        _ if lists(DECLARATIONS, kind) => Some((spelled(field("name")?)?, false)),
        _ if is_function(node) && field("body").is_some() => Some((
            scope_name(node, text).or(field("name").and_then(spelled)).unwrap_or_default(),
            true,
        )),
        _ => Some((scope_name(node, text)?, false)),
    }
}

fn lists(list: &str, kind: &str) -> bool {
    list.split(' ').any(|listed| listed == kind)
}
