//! C#: nested namespaces, overloads and named arguments.

use super::{Language, Linking, Namespaces, declarations};
use crate::model::{
    ANY_TYPE, Binding, Call, Definition, Import, Kind, Mention, Outline, Parameter, Qualifier,
    Signature,
};
use crate::text::{is_among, segments, type_path};
use crate::tree::Node;

pub static CSHARP: Language = Language {
    endings: &[".cs"],
    foreign_endings: &[".fs", ".vb", ".razor", ".xaml", ".proto", ".tt"],
    bodies: |_| &["block", "arrow_expression_clause"],
    may_define: declarations::is_header,
    outline,
    mention,
    binding,
    declares_member: |node| {
        node.field() == "name" && node.parent().is("method_declaration property_declaration")
    },
    enclosing_type: |node| Some(node.enclosing(TYPES)?.text_of("name")),
    builtins: "Action Func Index Lock Range Task TimeProvider DateOnly TimeOnly HashCode",
    has_overloads: true,
    assigns_methods: false,
    reaches: |_, _, _| true,
    linking: Linking::Namespaces(Namespaces { are_nested: true }),
};

const TYPES: &str = "class_declaration interface_declaration struct_declaration record_declaration enum_declaration";
const NAMESPACES: &str = "namespace_declaration file_scoped_namespace_declaration";
const CONDITIONALS: &str = "preproc_if preproc_else preproc_elif";

fn outline(root: Node, _: &str) -> Outline {
    let mut outline = Outline::default();
    let members = declarations::members(
        root,
        TYPES,
        &format!("{NAMESPACES} {CONDITIONALS} declaration_list"),
    );
    let namespaces: Vec<_> = members.iter().filter(|(_, node)| node.is(NAMESPACES)).collect();
    match namespaces[..] {
        [] => {}
        [(_, only)] => {
            outline.namespace = only.text_of("name").split('.').map(str::to_owned).collect()
        }
        // An outline has room for one. This one matches no other.
        _ => outline.namespace = vec![String::new()],
    }
    // A type in `System` stands in for one that some runtimes have.
    let is_judged =
        outline.namespace.first().is_none_or(|first| !matches!(first.as_str(), "" | "System"));
    for (owners, node) in &members {
        if node.is("using_directive") {
            let path =
                node.children().last().and_then(|name| segments(name.text())).unwrap_or_default();
            outline.imports.push(Import::new(*node, node.text_of("name"), "", &path));
        }
        let Some(name) = node
            .child("name")
            .filter(|_| node.kind().ends_with("_declaration") && !node.is(NAMESPACES))
        else {
            continue;
        };
        let mut definition = match node.kind() {
            "constructor_declaration" | "destructor_declaration" => continue,
            "method_declaration" => Definition::function(owners, name, signature(*node)),
            _ if node.is(TYPES) => type_definition(owners, name),
            _ => Definition::new(owners, name, Kind::Value).silent(),
        };
        definition.is_silent |= !is_judged
            || has_modifier(*node, "override partial")
            || is_among(name.text(), "Equals ToString GetHashCode Deconstruct")
            || node.enclosing(CONDITIONALS).is_some();
        if definition.signatures.iter().any(|signature| signature.takes_receiver) {
            outline
                .definitions
                .push(Definition::new(&[ANY_TYPE.to_owned()], name, Kind::Function).silent());
        }
        outline.definitions.push(definition);
    }
    outline
}

fn has_modifier(node: Node, modifiers: &str) -> bool {
    node.children().any(|child| child.is("modifier") && is_among(child.text(), modifiers))
}

fn type_definition(owners: &[String], name: Node) -> Definition {
    let node = name.parent();
    let mut definition = Definition {
        is_open: has_modifier(node, "partial"),
        ..Definition::new(owners, name, Kind::Type)
    };
    node.child_of_kind("base_list")
        .into_iter()
        .flat_map(Node::children)
        .for_each(|base| definition.inherit(base));
    let members = || node.child("body").into_iter().flat_map(Node::children);
    // Structs, records and primary constructors bring constructors that are not listed.
    let lists_all = node.is("class_declaration")
        && node.child_of_kind("parameter_list").is_none()
        && !members().any(|member| member.is(CONDITIONALS));
    if lists_all {
        definition.signatures = members()
            .filter(|member| member.is("constructor_declaration"))
            .filter_map(signature)
            .collect();
    }
    definition
}

fn signature(method: Node) -> Option<Signature> {
    let list = method.child("parameters")?;
    let mut signature = Signature::default();
    if list.has_token("params") || list.child_of_kind("ERROR").is_some() {
        (signature.takes_more, signature.takes_any_keyword) = (true, true);
    }
    for parameter in list.children().filter(|parameter| parameter.is("parameter")) {
        if has_modifier(parameter, "this") {
            signature.takes_receiver = true;
        } else {
            let is_required =
                !parameter.has_token("=") && parameter.child_of_kind("attribute_list").is_none();
            signature.parameters.push(Parameter::named(parameter.text_of("name"), is_required));
        }
    }
    Some(signature)
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let name = if node.parent().is("generic_name") { node.parent() } else { node };
    let parent = name.parent();
    let (whole, qualifier) = match (parent.kind(), name.field()) {
        _ if node.enclosing("using_directive").or(node.enclosing(CONDITIONALS)).is_some() => {
            return None;
        }
        ("member_access_expression", "name") => {
            (parent, Qualifier::of(parent.child("expression")?, type_of))
        }
        ("qualified_name", "name") => (parent, Qualifier::of(parent.child("qualifier")?, type_of)),
        (_, "function") if is_local_function(node) => return None,
        // Here a capitalised name is as likely to be a property as a type.
        (_, "type" | "returns" | "function") => (name, Qualifier::None),
        ("base_list" | "type_argument_list", _) => (name, Qualifier::None),
        _ => return None,
    };
    let arguments =
        whole.parent().child("arguments").filter(|_| matches!(whole.field(), "function" | "type"));
    Some(Mention { qualifier, call: arguments.map(call) })
}

fn is_local_function(name: Node) -> bool {
    let mut statements = name.ancestors().filter(|node| node.is("block")).flat_map(Node::children);
    statements
        .any(|node| node.is("local_function_statement") && node.text_of("name") == name.text())
}

fn call(arguments: Node<'_>) -> Call<'_> {
    let keywords: Vec<_> =
        arguments.children().filter_map(|argument| Some(argument.child("name")?.text())).collect();
    let all = Call::positional(arguments);
    // A named argument may stand before a positional one.
    let is_mixed = arguments
        .children()
        .skip(all.positional - keywords.len())
        .any(|argument| argument.child("name").is_none());
    Call {
        positional: all.positional - keywords.len(),
        keywords,
        is_open: all.is_open || is_mixed,
        ..all
    }
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    type_path(expression.is("object_creation_expression").then(|| expression.text_of("type"))?)
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    const SCOPES: &str =
        "block method_declaration constructor_declaration lambda_expression declaration_list";
    let parent = node.parent();
    let declaration = match (parent.kind(), node.field()) {
        ("variable_declarator", "name") => parent.parent(),
        (
            "parameter" | "property_declaration" | "declaration_expression" | "declaration_pattern",
            "name",
        )
        | ("foreach_statement", "left") => parent,
        ("type_parameter" | "local_function_statement", "name") => node,
        _ => return None,
    };
    let type_path = match declaration.text_of("type") {
        "var" => parent.children().last().and_then(type_of),
        declared => type_path(declared),
    };
    Some(Binding::around(node, SCOPES, type_path))
}
