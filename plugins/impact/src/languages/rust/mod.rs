//! Rust: uses in code and in the arguments of well-known macros.

mod crates;
mod items;

use super::{Language, Linking, Modules};
use crate::model::{Binding, Call, Mention, Qualifier};
use crate::text::{identifiers, is_among, is_capitalised, segments, type_path, type_path_inside};
use crate::tree::Node;

pub static RUST: Language = Language {
    endings: &[".rs"],
    foreign_endings: &[],
    bodies: |_| &["block"],
    may_define,
    outline: items::outline,
    mention,
    binding,
    declares_member: |node| node.before().next().is_some_and(|before| before.text() == "fn"),
    enclosing_type: |node| items::owner(node.enclosing("impl_item trait_item")?),
    builtins: "Box Default From Into Iterator Option Result String TryFrom TryInto Vec Future drop \
        size_of size_of_val align_of",
    has_overloads: false,
    assigns_methods: false,
    reaches: |caller, _, _| crates::is_compiled(caller),
    linking: Linking::Modules(Modules {
        locate: crates::locate,
        submodule: crates::submodule,
        keeps_its_name: crates::keeps_its_name,
        needs_no_import: true,
    }),
};

const POINTERS: &str = "Arc Box Rc";
/// Their arguments are ordinary expressions.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq dbg eprint \
    eprintln format panic print println vec write writeln";

fn may_define(line: &str) -> bool {
    let keyword = identifiers(line)
        .find(|word| !is_among(word, "pub crate super in async unsafe extern C default"));
    match keyword.unwrap_or_default() {
        "fn" | "struct" | "enum" | "union" | "trait" | "type" | "const" | "static" => true,
        "use" => line.starts_with("pub"),
        _ => false,
    }
}

/// A path as seen from the file's own module. Nothing if it leads into a module written in place.
fn from_file<'a>(node: Node, mut path: Vec<&'a str>) -> Option<Vec<&'a str>> {
    let depth = node.ancestors().filter(|around| around.is("mod_item")).count();
    let supers = path.iter().take_while(|segment| **segment == "super").count();
    if depth > 0 && matches!(path.first(), Some(&("super" | "self"))) {
        path.drain(..(supers >= depth).then_some(depth)?);
        path.insert(0, "self");
    }
    Some(path)
}

fn scope<'a>(node: Node, text: &'a str) -> Qualifier<'a> {
    let path = type_path(text).and_then(|path| from_file(node, path));
    path.map_or(Qualifier::Scope(vec!["_"]), Qualifier::Scope)
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let parent = node.parent();
    let (whole, qualifier) = match (parent.kind(), node.field()) {
        ("token_tree", _) => return mention_in_macro(node),
        _ if node.enclosing("use_declaration attribute").is_some() => return None,
        ("scoped_identifier" | "scoped_type_identifier", "name") => {
            (parent, scope(node, parent.text_of("path")))
        }
        ("field_expression", "field") => (parent, Qualifier::of(parent.child("value")?, type_of)),
        ("struct_expression", _) => (node, Qualifier::None),
        (_, "name" | "macro" | "pattern") => return None,
        _ if node.is("identifier type_identifier") => (node, Qualifier::None),
        _ => return None,
    };
    // The head of a path may be a module or a crate of the same name.
    if whole.field() == "macro" || whole.field() == "path" && !is_capitalised(node.text()) {
        return None;
    }
    let callee = if whole.parent().is("generic_function") { whole.parent() } else { whole };
    let arguments = callee.parent().child("arguments").filter(|_| callee.field() == "function");
    let call = arguments.map(|arguments| Call {
        is_open: arguments.child_of_kind("attribute_item ERROR").is_some(),
        ..Call::positional(arguments)
    });
    Some(Mention { qualifier, call })
}

fn mention_in_macro(node: Node<'_>) -> Option<Mention<'_>> {
    let arguments =
        node.next().filter(|next| next.is("token_tree") && next.text().starts_with('('))?;
    let invocation = node.ancestors().find(|around| !around.is("token_tree"))?;
    if !is_among(invocation.text_of("macro"), PLAIN_MACROS) {
        return None;
    }
    let mut before = node.before();
    let qualifier = match before.next()?.text() {
        separator @ ("." | "::") => {
            let is_part =
                |token: &Node| token.is("identifier self super crate") || token.text() == separator;
            let first = before.take(20).take_while(is_part).last().unwrap_or(node);
            let text = first.text_until(node).trim_end().trim_end_matches(separator);
            match separator {
                "::" if text.starts_with(':') => return None,
                "::" => scope(node, text),
                _ => segments(text).map_or(Qualifier::Value(None), Qualifier::Path),
            }
        }
        _ => Qualifier::None,
    };
    let tokens: Vec<_> = arguments.children_and_tokens().map(Node::text).collect();
    let inner = tokens.get(1..tokens.len().saturating_sub(1))?;
    let positional =
        inner.split(|token| *token == ",").filter(|argument| !argument.is_empty()).count();
    // Closures and generics have commas of their own.
    let is_open = inner.iter().any(|token| matches!(*token, "|" | "<"));
    Some(Mention { qualifier, call: Some(Call { positional, is_open, ..Call::default() }) })
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    if expression.is("struct_expression") {
        return type_path(expression.text_of("name"));
    }
    let callee = expression
        .child("function")
        .filter(|callee| matches!(callee.text_of("name"), "new" | "default"))?;
    type_path(callee.text_of("path"))
        .filter(|path| !path.iter().any(|name| is_among(name, POINTERS) || *name == "Default"))
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    let parent = node.parent();
    let type_path = match (parent.kind(), node.field()) {
        (_, "pattern") => match parent.child("type") {
            Some(declared) => type_path_inside(declared.text(), POINTERS),
            None => {
                parent.child("value").filter(|_| parent.is("let_declaration")).and_then(type_of)
            }
        },
        ("type_parameter" | "const_parameter", "name") => {
            return Some(Binding { scope: parent.parent().parent().range(), type_path: None });
        }
        // The outline knows the items at the top.
        (kind, "name") if kind.ends_with("_item") => {
            let holder = parent.parent();
            let is_local = holder.is("block") || holder.parent().is("mod_item");
            return is_local.then(|| Binding { scope: holder.range(), type_path: None });
        }
        ("closure_parameters", _) => None,
        (kind, field) if kind.ends_with("_pattern") && field != "type" => None,
        _ => return None,
    };
    let mut binding = Binding::around(
        node,
        "function_item function_signature_item closure_expression",
        type_path,
    );
    if parent.is("let_declaration") {
        binding.scope = parent.range().end..parent.parent().range().end;
    }
    Some(binding)
}
