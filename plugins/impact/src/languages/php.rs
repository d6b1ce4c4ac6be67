//! PHP: namespaces, `use`, and calls that may pass more than is asked for.

use super::{Language, Linking, Namespaces, declarations};
use crate::model::{
    Binding, Call, Definition, Import, Kind, Mention, Outline, Parameter, Qualifier, Signature,
};
use crate::text::{has_any_word, has_word, segments};
use crate::tree::Node;

pub static PHP: Language = Language {
    endings: &[".php"],
    foreign_endings: &[],
    // A namespace in braces is the same kind of node as the body of a function.
    bodies: |_| {
        &["method_declaration compound_statement", "function_definition compound_statement"]
    },
    may_define: |line| has_any_word(line, "function class interface trait enum"),
    outline,
    mention,
    binding,
    declares_member: |node| node.field() == "name" && node.parent().is("method_declaration"),
    enclosing_type: |node| {
        Some(node.enclosing("declaration_list enum_declaration_list")?.parent().text_of("name"))
    },
    builtins: "",
    has_overloads: false,
    assigns_methods: false,
    reaches: |_, _, _| true,
    linking: Linking::Namespaces(Namespaces { are_nested: false }),
};

const TYPES: &str = "class_declaration interface_declaration trait_declaration enum_declaration";
/// The name of an import that stands for the root, for paths that start with `\`.
const ROOT: &str = "\\";

fn path(text: &str) -> Option<Vec<&str>> {
    match text.strip_prefix('\\') {
        Some(rest) => Some([vec![ROOT], segments(rest)?].concat()),
        None if matches!(text, "self" | "static") => Some(vec!["Self"]),
        None => segments(text),
    }
}

fn outline(root: Node, _: &str) -> Outline {
    let imports_of_root = vec![Import::new(root, ROOT, "", &[])];
    let mut outline =
        Outline { imports: imports_of_root, ignores_case: true, ..Outline::default() };
    let mut namespaces = root.children().filter(|node| node.is("namespace_definition"));
    if let Some(first) = namespaces.next() {
        let name = if namespaces.next().is_none() { first.text_of("name") } else { "" };
        outline.namespace = name.split('\\').map(str::to_owned).collect();
    }
    // A function or class outside any namespace may stand in for one that PHP has.
    let is_judged = outline.namespace.first().is_some_and(|first| !first.is_empty());
    let may_alias = has_word(root.text(), "class_alias");
    outline.generators.extend(may_alias.then(|| root.text().to_owned()));
    for (owners, node) in
        declarations::members(root, TYPES, "namespace_definition if_statement compound_statement")
    {
        if node.is("namespace_use_declaration") {
            outline.imports.extend(imports(node));
        }
        let Some(name) = node.child("name") else { continue };
        let mut definition = match node.kind() {
            "function_definition" | "method_declaration" => {
                Definition::function(&owners, name, signature(node))
            }
            _ if node.is(TYPES) => type_definition(name),
            _ => continue,
        };
        definition.is_silent = !is_judged && owners.is_empty() || name.text().starts_with("__");
        outline.definitions.push(definition);
    }
    outline
}

fn imports(declaration: Node) -> Vec<Import> {
    let prefix = declaration
        .child_of_kind("namespace_name")
        .and_then(|name| segments(name.text()))
        .unwrap_or_default();
    let import = |clause: Node| {
        let path =
            [prefix.clone(), segments(clause.first()?.text().trim_start_matches('\\'))?].concat();
        let local = clause.child("alias").map_or(*path.last()?, Node::text);
        // An import that nothing uses is no error.
        Some(Import { is_guarded: true, ..Import::new(clause, local, "", &path) })
    };
    declaration.walk().filter(|node| node.is("namespace_use_clause")).filter_map(import).collect()
}

fn type_definition(name: Node) -> Definition {
    let node = name.parent();
    let mut definition = Definition::new(&[], name, Kind::Type);
    let members = || node.child("body").into_iter().flat_map(Node::children);
    // An abstract class may leave a method to its interfaces.
    let is_abstract = node.child_of_kind("abstract_modifier").is_some();
    let clauses = node
        .children()
        .filter(|clause| {
            clause.is("base_clause") || is_abstract && clause.is("class_interface_clause")
        })
        .chain(members().filter(|member| member.is("use_declaration")));
    clauses.flat_map(Node::children).for_each(|base| definition.inherit(base));
    definition.is_open |= members().any(|member| member.text_of("name").starts_with("__call"));
    definition.signatures.extend(
        members().find(|member| member.text_of("name") == "__construct").and_then(signature),
    );
    definition
}

fn signature(function: Node) -> Option<Signature> {
    let mut signature = Signature { ignores_surplus: true, ..Signature::default() };
    for parameter in function.child("parameters")?.children() {
        if parameter.is("variadic_parameter") {
            (signature.takes_more, signature.takes_any_keyword) = (true, true);
        } else {
            let name = parameter.text_of("name").trim_start_matches(['&', '$']);
            signature
                .parameters
                .push(Parameter::named(name, parameter.child("default_value").is_none()));
        }
    }
    Some(signature)
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let parent = node.parent();
    let (whole, qualifier) = match (parent.kind(), node.field()) {
        ("member_call_expression" | "nullsafe_member_call_expression", "name") => {
            (node, Qualifier::of(parent.child("object")?, type_of))
        }
        ("scoped_call_expression", "name") => {
            (node, Qualifier::Scope(path(parent.text_of("scope"))?))
        }
        ("qualified_name", _) => {
            (parent, Qualifier::Scope(path(parent.text())?.split_last()?.1.to_vec()))
        }
        _ => (node, Qualifier::None),
    };
    let user = whole.parent();
    let is_called = user.kind().ends_with("call_expression")
        && matches!(whole.field(), "name" | "function")
        || user.is("object_creation_expression");
    let is_needed = whole.field() == "scope"
        || user.is("named_type base_clause class_interface_clause use_declaration");
    let call = user.child_of_kind("arguments").filter(|_| is_called).map(call);
    (is_called || is_needed).then_some(Mention { qualifier, call })
}

fn call(arguments: Node<'_>) -> Call<'_> {
    let mut call = Call::default();
    for argument in arguments.children() {
        call.is_open |= argument.text().starts_with("...") || argument.is("ERROR");
        match argument.child("name") {
            Some(keyword) => call.keywords.push(keyword.text()),
            None => call.positional += 1,
        }
    }
    call
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    let value = expression.without_parentheses();
    path(
        value
            .first()
            .filter(|class| {
                value.is("object_creation_expression") && class.is("name qualified_name")
            })?
            .text(),
    )
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    let parent = node.parent();
    let type_path = match (parent.kind(), node.field()) {
        ("assignment_expression", "left") => parent.child("right").and_then(type_of),
        ("simple_parameter" | "property_promotion_parameter", "name") => {
            path(parent.text_of("type").trim_start_matches('?'))
        }
        ("foreach_statement" | "pair" | "list_literal", _) if node.is("variable_name") => None,
        _ => return None,
    };
    Some(Binding::around(node, "function_definition method_declaration", type_path))
}
