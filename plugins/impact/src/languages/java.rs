//! Java: packages, nested types and overloads.

use super::{Language, Linking, Namespaces, declarations};
use crate::model::{
    Binding, Call, Definition, Import, Kind, Mention, Outline, Parameter, Qualifier, Signature,
};
use crate::text::{has_word, is_among, segments, type_path};
use crate::tree::Node;

pub static JAVA: Language = Language {
    endings: &[".java"],
    foreign_endings: &[".kt", ".scala", ".groovy", ".proto"],
    bodies: |_| &["block", "constructor_body"],
    may_define: declarations::is_header,
    outline,
    mention,
    binding,
    declares_member: |node| {
        node.field() == "name"
            && node.parent().is("method_declaration annotation_type_element_declaration")
    },
    enclosing_type: |node| {
        Some(node.enclosing("class_body interface_body enum_body")?.parent().text_of("name"))
    },
    builtins: "Character Class Enum Error Exception Iterable Math Module Number Object Package Process Record String System Thread Void",
    has_overloads: true,
    assigns_methods: false,
    reaches: |_, _, _| true,
    linking: Linking::Namespaces(Namespaces { are_nested: false }),
};

const TYPES: &str = "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration";

fn outline(root: Node, _: &str) -> Outline {
    let mut outline = Outline::default();
    // Lombok writes members that the source does not show.
    let is_generated = has_word(root.text(), "lombok");
    for node in root.children().filter(|node| node.is("package_declaration import_declaration")) {
        let Some(path) = node
            .child_of_kind("scoped_identifier identifier")
            .and_then(|name| segments(name.text()))
        else {
            continue;
        };
        if node.is("package_declaration") {
            outline.namespace = path.into_iter().map(str::to_owned).collect();
        } else {
            let local = path.last().filter(|_| node.child_of_kind("asterisk").is_none());
            outline.imports.push(Import::new(node, local.unwrap_or(&""), "", &path));
        }
    }
    for (owners, node) in declarations::members(root, TYPES, "enum_body_declarations") {
        let name = node.child("name");
        match name {
            Some(name) if node.is(TYPES) => {
                outline.definitions.extend(type_and_accessors(&owners, name, is_generated))
            }
            Some(name) if node.is("method_declaration") => {
                let overrides = node
                    .child_of_kind("modifiers")
                    .is_some_and(|modifiers| has_word(modifiers.text(), "Override"));
                let is_silent = overrides
                    || is_among(name.text(), "toString equals hashCode clone values valueOf");
                outline.definitions.push(Definition {
                    is_silent,
                    ..Definition::function(&owners, name, signature(node))
                });
            }
            _ => {
                let names = node
                    .children_as("declarator")
                    .filter_map(|declarator| declarator.child("name"));
                let is_silent = !node
                    .child_of_kind("modifiers")
                    .is_some_and(|modifiers| modifiers.has_token("static"));
                // A field does not stand in for a method of its name.
                outline.definitions.extend(
                    names
                        .filter(|_| !is_silent)
                        .map(|name| Definition::new(&owners, name, Kind::Value)),
                );
            }
        }
    }
    outline
}

fn type_and_accessors(owners: &[String], name: Node, is_generated: bool) -> Vec<Definition> {
    let node = name.parent();
    let mut definition =
        Definition { is_open: is_generated, ..Definition::new(owners, name, Kind::Type) };
    for clause in
        node.children().filter(|clause| clause.is("superclass super_interfaces extends_interfaces"))
    {
        clause
            .child_of_kind("type_list")
            .unwrap_or(clause)
            .children()
            .for_each(|base| definition.inherit(base));
    }
    if node.is("class_declaration record_declaration") && !is_generated {
        let members = node.child("body").into_iter().flat_map(Node::children);
        let constructors = members.filter(|member| member.is("constructor_declaration"));
        definition.signatures = constructors.chain([node]).filter_map(signature).collect();
        if definition.signatures.is_empty() {
            definition.signatures.push(Signature::default());
        }
    }
    let chain = definition.chain();
    let components = node
        .child("parameters")
        .into_iter()
        .flat_map(Node::children)
        .filter_map(|component| component.child("name"));
    let constants = node
        .child("body")
        .into_iter()
        .flat_map(Node::children)
        .filter(|member| member.is("enum_constant"));
    let implied = components.chain(constants.filter_map(|constant| constant.child("name")));
    implied
        .map(|name| Definition::new(&chain, name, Kind::Value).silent())
        .chain([definition])
        .collect()
}

fn signature(method: Node) -> Option<Signature> {
    let mut signature = Signature::default();
    for parameter in method.child("parameters")?.children() {
        match parameter.kind() {
            "formal_parameter" => signature.parameters.push(Parameter::positional("", true)),
            "spread_parameter" => signature.takes_more = true,
            _ => return None,
        }
    }
    Some(signature)
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let parent = node.parent();
    let (whole, qualifier) = match (parent.kind(), node.field()) {
        ("method_invocation", "name") | ("field_access", "field") => (
            node,
            parent.child("object").map_or(Qualifier::None, |object| Qualifier::of(object, type_of)),
        ),
        ("scoped_type_identifier" | "method_reference", _) if node.start() > parent.start() => {
            (parent, Qualifier::of(parent.first()?, type_of))
        }
        ("annotation" | "marker_annotation", _) => (node, Qualifier::None),
        ("scoped_identifier" | "type_parameter", _) | (_, "name" | "key") => return None,
        _ => (node, Qualifier::None),
    };
    let callee = if whole.parent().is("generic_type") { whole.parent() } else { whole };
    let arguments =
        callee.parent().child("arguments").filter(|_| matches!(callee.field(), "name" | "type"));
    Some(Mention { qualifier, call: arguments.map(Call::positional) })
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    let value = expression.without_parentheses();
    type_path(
        value.is("object_creation_expression cast_expression").then(|| value.text_of("type"))?,
    )
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    const SCOPES: &str = "block method_declaration constructor_declaration lambda_expression class_body enum_body record_declaration";
    let parent = node.parent();
    let declaration = match (parent.kind(), node.field()) {
        ("variable_declarator", "name") => parent.parent(),
        (
            "formal_parameter"
            | "catch_formal_parameter"
            | "enhanced_for_statement"
            | "resource"
            | "instanceof_expression",
            "name",
        ) => parent,
        ("inferred_parameters" | "type_pattern", _) | ("lambda_expression", "parameters")
            if node.is("identifier") =>
        {
            node
        }
        ("type_parameter", _) => {
            return Some(Binding { scope: parent.parent().parent().range(), type_path: None });
        }
        ("class_declaration" | "record_declaration", "name") if parent.parent().is("block") => {
            return Some(Binding { scope: parent.parent().range(), type_path: None });
        }
        _ => return None,
    };
    let type_path = match declaration.text_of("type") {
        "var" => parent.child("value").and_then(type_of),
        declared => type_path(declared),
    };
    Some(Binding::around(node, SCOPES, type_path))
}
