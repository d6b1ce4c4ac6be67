//! `require`, `exports` and prototypes.

use super::FUNCTIONS;
use super::exports::Module;
use super::signatures::definitions;
use crate::model::{Definition, Import, Kind};
use crate::text::{segments, unquoted};
use crate::tree::Node;

/// The source and the path of `require("a")`, `require("a").b` or `await import("a")`.
pub fn required(value: Node<'_>) -> Option<(&str, Vec<&str>)> {
    let (call, path) = match value.kind() {
        "member_expression" => (value.child("object")?, vec![value.text_of("property")]),
        "await_expression" => (value.first()?, Vec::new()),
        _ => (value, Vec::new()),
    };
    let callee = if value.is("await_expression") { "import" } else { "require" };
    let source = call.child("arguments")?.first().filter(|source| source.is("string"))?;
    (call.text_of("function") == callee).then(|| (unquoted(source.text()), path))
}

pub fn imports(root: Node) -> Vec<Import> {
    let mut imports = Vec::new();
    for declarator in root.walk().filter(|node| node.kind() == "variable_declarator") {
        let Some((pattern, (source, path))) =
            declarator.child("name").zip(declarator.child("value").and_then(required))
        else {
            continue;
        };
        let scope = declarator.enclosing(FUNCTIONS).map_or(0..usize::MAX, Node::range);
        let is_guarded = declarator.enclosing("try_statement").is_some();
        let mut add = |local: Node, key: Option<&str>, is_guarded| {
            let path: Vec<_> = path.iter().copied().chain(key).collect();
            imports.push(Import {
                scope: scope.clone(),
                is_guarded,
                ..Import::new(local, local.text(), source, &path)
            });
        };
        if pattern.is("identifier") {
            add(pattern, None, is_guarded);
        }
        for property in pattern.children() {
            match property.kind() {
                "shorthand_property_identifier_pattern" => {
                    add(property, Some(property.text()), is_guarded)
                }
                "pair_pattern" => {
                    let value = property.child("value").unwrap_or(property);
                    let has_default = value.is("assignment_pattern");
                    add(value, Some(property.text_of("key")), is_guarded || has_default)
                }
                _ => add(property.first().unwrap_or(property), None, true),
            }
        }
    }
    imports
}

pub fn add_exports<'a>(root: Node<'a>, module: &mut Module<'a>) {
    // The variables that hold the object that is exported.
    let mut aliases = Vec::new();
    for word in root.named("exports") {
        let whole = if word.parent().text() == "module.exports" { word.parent() } else { word };
        if !whole.is("identifier member_expression")
            || whole.field() == "object" && whole.parent().is("member_expression")
        {
            add_property(whole, module);
        } else if let Some(value) = assigned(whole) {
            add_whole(whole, value, module);
            let holders = whole.ancestors().take(4).filter(|node| node.is("variable_declarator"));
            aliases.extend(
                holders
                    .map(|holder| holder.text_of("name"))
                    .chain(value.is("identifier").then(|| value.text())),
            );
        } else {
            module.outline.is_open = true;
        }
    }
    // Whatever `exports` holds is the default export.
    let is_default = |definition: &Definition| definition.name == "default";
    if let Some(word) =
        root.named("exports").next().filter(|_| !module.outline.definitions.iter().any(is_default))
    {
        module.outline.definitions.push(Definition {
            name: "default".to_owned(),
            ..Definition::new(&[], word, Kind::Value).silent()
        });
    }
    aliases.sort_unstable();
    aliases.dedup();
    for mention in aliases.into_iter().flat_map(|alias| root.named(alias)) {
        add_property(mention, module);
        module.outline.is_open |= mention.parent().is("arguments subscript_expression");
    }
    for left in root.children().filter_map(|statement| statement.first()?.child("left")) {
        let path = segments(left.text()).unwrap_or_default();
        if let ([owner, "prototype", _], Some(name), Some(value)) =
            (&path[..], left.child("property"), assigned(left))
        {
            module.outline.definitions.extend(definitions(
                &[(*owner).to_owned()],
                name,
                value,
                module.is_typed,
            ));
        }
    }
}

/// What is assigned to a node, at the end of any chain of assignments.
fn assigned(left: Node<'_>) -> Option<Node<'_>> {
    let onwards = |node: &Node<'_>| node.is("assignment_expression");
    let start = Some(left.parent()).filter(|parent| left.field() == "left" && onwards(parent))?;
    std::iter::successors(Some(start), |node| node.child("right").filter(|_| onwards(node)))
        .take(100)
        .last()
}

fn add_property<'a>(object: Node<'a>, module: &mut Module<'a>) {
    let member = object.parent();
    if let (Some(name), Some(value), "object") =
        (member.child("property"), assigned(member), object.field())
    {
        module.export(name.text(), name, value);
    }
}

fn add_whole<'a>(at: Node<'a>, value: Node<'a>, module: &mut Module<'a>) {
    if let Some((source, path)) = required(value) {
        module.outline.is_open |= !path.is_empty();
        module.pass_on(at, Import::new(at, "default", source, &[&path[..], &["default"]].concat()));
        return module.pass_on(at, Import::new(at, "", source, &path));
    }
    if !value.is("object") {
        let known = module.outline.definitions.len();
        module.export("default", value.child("name").unwrap_or(at), value);
        // An instance, or the result of a call, can have any property.
        let exported = module.outline.definitions.get(known);
        module.outline.is_open |= exported.is_none_or(|exported| exported.kind != Kind::Function);
        return;
    }
    for property in value.children() {
        match (property.child("key").or(property.child("name")), property.kind()) {
            (_, "shorthand_property_identifier") => {
                module.export(property.text(), property, property)
            }
            (Some(key), _) if key.is("property_identifier string") => {
                module.export(
                    unquoted(key.text()),
                    key,
                    property.child("value").unwrap_or(property),
                );
            }
            _ => module.outline.is_open = true,
        }
    }
}
