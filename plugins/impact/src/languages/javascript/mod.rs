//! JavaScript and TypeScript, with ES modules and CommonJS.

mod commonjs;
mod exports;
mod signatures;
mod specifiers;

use super::{Language, Linking, Modules};
use crate::model::{Binding, Call, Mention, Qualifier};
use crate::text::{has_any_word, segments, type_path};
use crate::tree::Node;

pub static JAVASCRIPT: Language = Language {
    endings: &[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"],
    foreign_endings: &[],
    // Without types, only its body tells whether a function needs an argument.
    bodies: |path| if is_typed(path) { &["statement_block"] } else { &[] },
    may_define,
    outline: exports::outline,
    mention,
    binding,
    declares_member,
    enclosing_type,
    builtins: "",
    has_overloads: false,
    assigns_methods: true,
    reaches: |_, _, _| true,
    linking: Linking::Modules(Modules {
        locate: specifiers::locate,
        submodule: |_, _, _| None,
        keeps_its_name: |_, _| false,
        needs_no_import: false,
    }),
};

const FUNCTIONS: &str = "function_declaration function_expression arrow_function method_definition \
    generator_function generator_function_declaration";
const CLASSES: &str = "class_declaration abstract_class_declaration class";

fn is_typed(path: &str) -> bool {
    path.ends_with("ts") || path.ends_with(".tsx")
}

fn may_define(line: &str) -> bool {
    let trimmed = line.trim();
    let head = trimmed.split(['(', '<']).next().unwrap_or_default();
    let is_method = head.len() < trimmed.len()
        && !head.contains(['.', '=', ':'])
        && !has_any_word(head, "if for while switch catch return await expect it test describe")
        && (!trimmed.ends_with([';', ',']) || trimmed.contains("): "));
    let is_top_level = !line.starts_with([' ', '\t']);
    is_method
        || has_any_word(line, "export exports function class prototype")
        || is_top_level && line.contains('=')
}

/// Whether the code asks if a value is there, and so can do without it.
fn is_tested(node: Node) -> bool {
    let parent = node.parent();
    match parent.kind() {
        "binary_expression" => matches!(
            parent.text_of("operator"),
            "||" | "??" | "&&" | "==" | "===" | "!=" | "!==" | "instanceof"
        ),
        "unary_expression" => matches!(parent.text_of("operator"), "!" | "typeof"),
        "parenthesized_expression" => parent.field() == "condition",
        "assignment_expression" | "augmented_assignment_expression" => node.field() == "left",
        _ => node.field() == "condition" || node.next().is_some_and(|next| next.text() == "?."),
    }
}

fn mention<'a>(node: Node<'a>, path: &str) -> Option<Mention<'a>> {
    let parent = node.parent();
    let (whole, qualifier) = match (parent.kind(), node.field()) {
        ("member_expression", "property") => {
            (parent, Qualifier::of(parent.child("object")?, type_of))
        }
        ("nested_type_identifier", "name") => {
            (parent, Qualifier::of(parent.child("module")?, type_of))
        }
        ("generic_type" | "jsx_opening_element" | "jsx_self_closing_element", _) => {
            (node, Qualifier::None)
        }
        (_, "name" | "alias" | "pattern") => return None,
        _ if parent.is("import_clause namespace_import") => return None,
        _ if node.is("identifier type_identifier shorthand_property_identifier") => {
            (node, Qualifier::None)
        }
        _ => return None,
    };
    let arguments = whole
        .parent()
        .child("arguments")
        .filter(|_| matches!(whole.field(), "function" | "constructor"));
    let is_guarded = is_tested(whole) || arguments.is_some() && is_tested_above(whole);
    let call = arguments.map(|arguments| Call {
        is_open: !arguments.is("arguments")
            || arguments.child_of_kind("spread_element ERROR").is_some(),
        is_untyped: !is_typed(path),
        ..Call::positional(arguments)
    });
    (!is_guarded).then_some(Mention { qualifier, call })
}

/// As in `if (api.flush) api.flush()`.
fn is_tested_above(callee: Node) -> bool {
    let tests = callee.ancestors().filter_map(|node| match node.kind() {
        "if_statement" | "ternary_expression" => node.child("condition"),
        "binary_expression" => node.child("left"),
        _ => None,
    });
    let is_test = |node: Node| node.text() == callee.text() && is_tested(node);
    tests.take(8).any(|test| test.walk().take(100).any(is_test))
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    segments(expression.without_parentheses().child("constructor")?.text())
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    let parent = node.parent();
    let is_at_top = |declaration: Node| declaration.parent().is("program export_statement");
    let is_bound = match (parent.kind(), node.field()) {
        // The outline knows the functions and other declarations at the top.
        ("variable_declarator", "name") if is_at_top(parent.parent()) => {
            !parent.child("value").is_some_and(|value| value.is(FUNCTIONS))
        }
        ("variable_declarator" | "type_parameter", "name") | (_, "pattern" | "parameter") => true,
        ("pair_pattern", "value") | ("assignment_pattern" | "for_in_statement", "left") => true,
        ("formal_parameters" | "array_pattern" | "rest_pattern", _) => true,
        (kind, "name") if kind.ends_with("_declaration") && !is_at_top(parent) => {
            return Some(Binding::around(parent, "statement_block", None));
        }
        _ => node.is("shorthand_property_identifier_pattern"),
    };
    let declarator = node.ancestors().take(4).find(|node| node.is("variable_declarator"));
    let declarator = declarator.filter(|found| {
        found.child("name").is_some_and(|name| name.range().contains(&node.start()))
    });
    if !is_bound || declarator.and_then(|found| commonjs::required(found.child("value")?)).is_some()
    {
        return None;
    }
    let type_path = match parent.child("type") {
        Some(annotation) => type_path(annotation.text()),
        None => parent.child("value").and_then(type_of),
    };
    let type_path = type_path.filter(|path| path != &["any"]);
    let is_generic = parent.is("type_parameter");
    let scope = if is_generic {
        parent.parent().parent()
    } else {
        node.enclosing(FUNCTIONS).unwrap_or(node.ancestors().last()?)
    };
    Some(Binding { scope: scope.range(), type_path })
}

fn declares_member(node: Node) -> bool {
    let parent = node.parent();
    match parent.kind() {
        "member_expression" => {
            node.field() == "property"
                && parent.field() == "left"
                && parent.parent().is("assignment_expression")
        }
        "pair_pattern" | "jsx_attribute" => false,
        _ => node.is("property_identifier shorthand_property_identifier"),
    }
}

/// `this` belongs to the class only as far as the first function that is no arrow or method of it.
fn enclosing_type(node: Node<'_>) -> Option<&str> {
    let holder = node.ancestors().find(|node| {
        node.is("class_body object")
            || node.is(FUNCTIONS) && !node.is("arrow_function method_definition")
    })?;
    holder.is("class_body").then(|| holder.parent().text_of("name"))
}
