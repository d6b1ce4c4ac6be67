//! The parameters of functions, and the members of classes.

use super::{CLASSES, FUNCTIONS, is_tested};
use crate::model::{Definition, Kind, Parameter, Signature};
use crate::text::{has_word, is_among};
use crate::tree::Node;

/// What `value` defines under the name `name`, and then its members.
pub fn definitions(owners: &[String], name: Node, value: Node, is_typed: bool) -> Vec<Definition> {
    if value.is(FUNCTIONS)
        || value.is("function_signature method_signature abstract_method_signature")
    {
        let is_accessor = value.has_token("get") || value.has_token("set");
        let is_decorated = value.before().next().is_some_and(|before| before.is("decorator"))
            || value.child("decorator").is_some();
        let signature =
            (!is_accessor && !is_decorated).then(|| signature(value, is_typed)).flatten();
        return vec![Definition::function(owners, name, signature)];
    }
    if !owners.is_empty() || !value.is(CLASSES) && !value.is("interface_declaration") {
        let is_silent = !owners.is_empty();
        return vec![Definition { is_silent, ..Definition::new(owners, name, Kind::Value) }];
    }
    let mut class = Definition::new(&[], name, Kind::Type);
    if let Some(heritage) = value.child_of_kind("class_heritage extends_type_clause") {
        let bases = heritage.child_of_kind("extends_clause").unwrap_or(heritage).children();
        bases
            .filter(|base| !base.is("type_arguments implements_clause"))
            .for_each(|base| class.inherit(base));
    }
    class.is_open |= value.child("decorator").or(value.parent().child("decorator")).is_some();
    let (owners, mut members) = ([class.name.clone()], Vec::new());
    for member in value.child("body").into_iter().flat_map(Node::children) {
        let Some(name) = member.child("name").or(member.child("property")) else { continue };
        match name.text() {
            "constructor" => {
                class.signatures.extend(signature(member, is_typed));
                let field = |name| Definition::new(&owners, name, Kind::Value).silent();
                members.extend(parameter_properties(member).map(field));
            }
            _ => members.extend(definitions(&owners, name, member, is_typed)),
        }
    }
    std::iter::once(class).chain(members).collect()
}

/// The names in `constructor(private a, readonly b)`, which are members too.
fn parameter_properties(constructor: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_property = |parameter: &Node| {
        parameter.child_of_kind("accessibility_modifier").is_some()
            || parameter.has_token("readonly")
    };
    let parameters = constructor.child("parameters").into_iter().flat_map(Node::children);
    parameters.filter(is_property).filter_map(|parameter| parameter.child("pattern"))
}

fn signature(function: Node, is_typed: bool) -> Option<Signature> {
    let body = function.child("body");
    if !is_typed && has_word(body?.text(), "arguments") {
        return None;
    }
    let mut signature = Signature { ignores_surplus: !is_typed, ..Signature::default() };
    let listed = function.child("parameters").into_iter().flat_map(Node::children);
    for parameter in listed.chain(function.child("parameter")) {
        let pattern = parameter.child("pattern").or(parameter.child("left")).unwrap_or(parameter);
        let is_required = if is_typed {
            let annotation = parameter.text_of("type");
            let may_be_void = has_word(annotation, "void") && !annotation.contains("=>");
            !parameter.is("optional_parameter")
                && parameter.child("value").is_none()
                && !may_be_void
        } else {
            parameter.is("object_pattern array_pattern")
                || parameter.is("identifier") && is_relied_on(parameter, body?)
        };
        match pattern.kind() {
            "this" => {}
            "rest_pattern" => signature.takes_more = true,
            _ => signature.parameters.push(Parameter::positional(pattern.text(), is_required)),
        }
    }
    Some(signature)
}

/// Whether the body computes with a parameter on every path, and never asks if it was given.
fn is_relied_on(parameter: Node, body: Node) -> bool {
    const BRANCHES: &str = "if_statement ternary_expression switch_statement try_statement \
        for_statement for_in_statement while_statement";
    let is_inside = |node: &Node| node.start() >= body.start();
    let may_be_skipped = |node: Node| {
        node.is(BRANCHES)
            || node.is(FUNCTIONS)
            || node.field() == "right" && is_among(node.parent().text_of("operator"), "&& || ??")
    };
    let first_return = body.walk().find(|node| {
        node.kind() == "return_statement" && node.enclosing(FUNCTIONS).filter(is_inside).is_none()
    });
    let is_computed_with = |node: Node| {
        (node.parent().is("binary_expression") || matches!(node.field(), "object" | "function"))
            && first_return.is_none_or(|first| node.start() < first.range().end)
            && !node.ancestors().take_while(is_inside).any(may_be_skipped)
    };
    let uses = || body.named(parameter.text()).filter(|node| node.is("identifier"));
    uses().any(is_computed_with) && !uses().any(is_tested)
}
