//! The items of a file, and its `use` declarations.

use super::from_file;
use crate::model::{ANY_TYPE, Definition, Import, Kind, Outline, Parameter, Signature};
use crate::text::{has_word, identifiers, is_among, segments, type_path, without_spaces};
use crate::tree::Node;

/// Attributes that leave a function's parameters as they are.
const PLAIN_ATTRIBUTES: &str = "allow cfg cfg_attr cold deny deprecated doc expect inline \
    instrument must_use no_mangle rustfmt test tracing track_caller warn";

const STANDARD_DERIVES: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";

pub fn outline(root: Node, _: &str) -> Outline {
    let mut outline = Outline::default();
    for declaration in root.walk().filter(|node| node.kind() == "use_declaration") {
        add_imports(declaration, &mut outline);
    }
    let may_dereference = has_word(root.text(), "Deref");
    for item in root.children() {
        add_item(item, &[], may_dereference, &mut outline);
        if !item.is("impl_item trait_item foreign_mod_item") {
            continue;
        }
        let owners = Vec::from_iter(owner(item).map(str::to_owned));
        let first = outline.definitions.len();
        for member in item.child("body").into_iter().flat_map(Node::children) {
            add_item(member, &owners, may_dereference, &mut outline);
            if let Some(name) =
                member.child("name").filter(|_| item.is("trait_item") && member.is("function_item"))
            {
                outline
                    .definitions
                    .push(Definition::new(&[ANY_TYPE.to_owned()], name, Kind::Function).silent());
            }
        }
        if let Some(body) = item.child("body").filter(|_| item.child("trait").is_some()) {
            outline.member_generators.push(without_spaces(item.text_until(body)));
        }
        // The trait, and not each of its implementations, says what its methods are.
        if item.child("trait").is_some() || item.is("impl_item") && owners.is_empty() {
            outline.definitions[first..].iter_mut().for_each(|member| member.is_silent = true);
        }
    }
    outline
}

pub fn owner(item: Node<'_>) -> Option<&str> {
    let name = item.child("name").or(item.child("type"))?;
    type_path(name.text())?.pop()
}

fn add_item(item: Node, owners: &[String], may_dereference: bool, outline: &mut Outline) {
    let inner = if item.is("expression_statement") { item.first().unwrap_or(item) } else { item };
    if inner.is("macro_invocation") || item.is("attribute_item") && !is_plain(item) {
        outline.is_open |= inner.text_of("macro") == "include";
        // A derive of the standard library adds no item.
        let is_derive = item.text().starts_with("#[derive")
            && identifiers(item.text()).skip(1).all(|name| is_among(name, STANDARD_DERIVES));
        let generators =
            if is_derive { &mut outline.member_generators } else { &mut outline.generators };
        generators.push(without_spaces(item.text()));
    }
    let Some(name) = item.child("name") else { return };
    if item.is("extern_crate_declaration") {
        let import =
            Import::new(item, item.child("alias").unwrap_or(name).text(), name.text(), &[]);
        return outline.imports.push(Import { is_exported: true, ..import });
    }
    outline.definitions.push(match item.kind() {
        "function_item" | "function_signature_item" => {
            // `Display` or a derive may give the same method.
            let is_silent = !owners.is_empty() && is_among(name.text(), "clone default to_string");
            Definition { is_silent, ..Definition::function(owners, name, signature(item)) }
        }
        "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" => {
            let is_open = may_dereference
                || item.is("type_item")
                || item.is("trait_item") && item.child("bounds").is_some();
            Definition { is_open, ..Definition::new(owners, name, Kind::Type) }
        }
        "const_item" | "static_item" => Definition::new(owners, name, Kind::Value),
        _ => Definition::new(owners, name, Kind::Value).silent(),
    });
}

fn is_plain(attribute: Node) -> bool {
    identifiers(attribute.text()).next().is_some_and(|name| is_among(name, PLAIN_ATTRIBUTES))
}

fn signature(function: Node) -> Option<Signature> {
    let preamble =
        function.before().take_while(|node| node.is("attribute_item line_comment block_comment"));
    if !preamble.filter(|node| node.is("attribute_item")).all(is_plain) {
        return None;
    }
    let mut signature = Signature::default();
    for parameter in function.child("parameters")?.children() {
        match parameter.kind() {
            "self_parameter" => signature.takes_receiver = true,
            "parameter" if parameter.text_of("pattern") == "self" => {
                signature.takes_receiver = true
            }
            "parameter" => signature.parameters.push(Parameter::positional("", true)),
            _ => return None,
        }
    }
    Some(signature)
}

fn add_imports(declaration: Node, outline: &mut Outline) {
    const LONGEST_PATH: usize = 20;
    let holder = declaration.parent();
    let is_public = declaration.child_of_kind("visibility_modifier").is_some();
    let mut pending =
        Vec::from_iter(declaration.child("argument").map(|argument| (argument, Vec::new())));
    while let Some((node, prefix)) = pending.pop() {
        let written = match node.kind() {
            "use_list" => None,
            "scoped_use_list" | "use_as_clause" => node.child("path"),
            "use_wildcard" => node.first(),
            _ => Some(node),
        };
        let own = written
            .map_or(Some(Vec::new()), |written| segments(written.text().trim_start_matches(':')));
        let Some(mut path) =
            own.map(|own| [prefix, own].concat()).filter(|path| path.len() < LONGEST_PATH)
        else {
            continue;
        };
        if node.is("use_list scoped_use_list") {
            pending.extend(
                node.child("list").unwrap_or(node).children().map(|child| (child, path.clone())),
            );
            continue;
        }
        path.pop_if(|last| *last == "self");
        let local = match node.kind() {
            "use_wildcard" => "",
            _ => node.child("alias").map_or(path.last().copied().unwrap_or("_"), Node::text),
        };
        let path = from_file(node, path).unwrap_or(vec!["_"]);
        // A module in place that imports all of its parent sees what the file sees.
        let Some((source, path)) = path.split_first().filter(|_| path != ["self"]) else {
            continue;
        };
        let is_standard = is_among(source, "std core alloc");
        if local.is_empty() && is_standard && !is_public {
            continue;
        }
        if is_public && holder.is_root() && !matches!(local, "" | "_") {
            outline.definitions.push(Definition {
                name: local.to_owned(),
                ..Definition::new(&[], node, Kind::Value)
            });
        }
        let scope = if holder.is_root() { 0..usize::MAX } else { holder.range() };
        outline.imports.push(Import {
            scope,
            is_exported: holder.is_root(),
            ..Import::new(node, local, source, path)
        });
    }
}
