//! Go: a package is a folder, known by its import path.

use super::{Language, Linking, Namespaces};
use crate::files;
use crate::model::{
    Binding, Call, Definition, Import, Kind, Mention, Outline, Parameter, Qualifier, Signature,
};
use crate::text::{identifiers, is_capitalised, is_name, segments, type_path, unquoted};
use crate::tree::Node;

pub static GO: Language = Language {
    endings: &[".go"],
    foreign_endings: &[],
    bodies: |_| &["block"],
    may_define,
    outline,
    mention,
    binding,
    declares_member: |node| node.is("field_identifier") && node.field() == "name",
    enclosing_type: |_| None,
    builtins: "any append cap clear close comparable copy delete error len max min new print println",
    has_overloads: false,
    assigns_methods: false,
    reaches,
    linking: Linking::Namespaces(Namespaces { are_nested: false }),
};

const FUNCTIONS: &str = "function_declaration method_declaration func_literal";

fn may_define(line: &str) -> bool {
    ["func ", "type ", "var ", "const "].iter().any(|start| line.starts_with(start))
}

/// Another module builds against a published version, unless it is pointed at this copy.
fn reaches(caller: &str, _: &str, changed: &str) -> bool {
    let modules = files::nearest(caller, "go.mod").zip(files::nearest(changed, "go.mod"));
    let Some(((own, manifest), (wanted, _))) = modules else { return true };
    let points_at = |folder: &str, line: &str, module: &str| {
        let code = line.split("//").next().unwrap_or_default();
        let last = code.split_whitespace().next_back();
        last.is_some_and(|last| files::join(folder, unquoted(last)) == module)
    };
    own == wanted
        || manifest.lines().any(|line| line.contains("=>") && points_at(own, line, wanted))
        || files::nearest(caller, "go.work").is_some_and(|(folder, work)| {
            let lists = |module| work.lines().any(|line| points_at(folder, line, module));
            lists(own) && lists(wanted)
        })
}

/// The import path of the file's package.
fn package(root: Node, path: &str) -> String {
    let clause = root.child_of_kind("package_clause");
    // Such a file is a program of its own.
    if clause.is_some_and(|clause| root.text_until(clause).contains("build ignore")) {
        return path.to_owned();
    }
    let folder = files::folder(path);
    let import_path = files::nearest(path, "go.mod").and_then(|(top, text)| {
        let module = text.lines().find_map(|line| line.strip_prefix("module "))?;
        Some(files::join(unquoted(module.split_whitespace().next()?), files::below(top, folder)?))
    });
    let is_external_test = clause.is_some_and(|clause| clause.text().ends_with("_test"));
    import_path.unwrap_or(folder.to_owned()) + if is_external_test { "_test" } else { "" }
}

fn outline(root: Node, path: &str) -> Outline {
    let mut outline = Outline { namespace: vec![package(root, path)], ..Outline::default() };
    let declarations = root
        .children()
        .flat_map(|node| node.walk().take(if node.is(FUNCTIONS) { 1 } else { usize::MAX }));
    for node in declarations {
        let is_outermost = || node.enclosing(FUNCTIONS).is_none();
        match node.kind() {
            "import_spec" => outline.imports.push(import(node)),
            "function_declaration" | "method_declaration" => {
                outline.definitions.extend(function(node))
            }
            "type_spec" | "type_alias" if is_outermost() => add_type(node, &mut outline),
            "const_spec" | "var_spec" if is_outermost() => {
                let names = node.children_as("name").filter(|name| name.text() != "_");
                outline
                    .definitions
                    .extend(names.map(|name| Definition::new(&[], name, Kind::Value)));
            }
            _ => {}
        }
    }
    outline
}

fn import(spec: Node) -> Import {
    let path = unquoted(spec.text_of("path"));
    let is_version = |segment: &&str| {
        segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = path.rsplit('/').find(|segment| !is_version(segment)).unwrap_or(path);
    let local = spec.child("name").map_or(last.trim_start_matches("go-"), Node::text);
    Import::new(spec, if local == "." { "" } else { local }, "", &[path])
}

fn function(node: Node) -> Option<Definition> {
    let name = node.child("name").filter(|name| !matches!(name.text(), "init" | "main" | "_"))?;
    let owners = match node.child("receiver") {
        Some(receiver) => vec![type_path(receiver.first()?.text_of("type"))?.concat()],
        None => Vec::new(),
    };
    Some(Definition::function(&owners, name, signature(node, !owners.is_empty())))
}

fn signature(function: Node, takes_receiver: bool) -> Option<Signature> {
    let mut signature = Signature { takes_receiver, ..Signature::default() };
    for group in function.child("parameters")?.children() {
        if group.is("variadic_parameter_declaration") {
            signature.takes_more = true;
        } else {
            let count = group.children_as("name").count().max(1);
            signature.parameters.extend(vec![Parameter::positional("", true); count]);
        }
    }
    Some(signature)
}

fn add_type(spec: Node, outline: &mut Outline) {
    let Some((name, shape)) = spec.child("name").zip(spec.child("type")) else { return };
    let mut definition =
        Definition { is_open: spec.is("type_alias"), ..Definition::new(&[], name, Kind::Type) };
    let owners = [definition.name.clone()];
    let members = shape.child_of_kind("field_declaration_list").unwrap_or(shape).children();
    for member in members.filter(|member| member.is("field_declaration method_elem type_elem")) {
        if member.child("name").is_none() {
            let embedded = member.child("type").unwrap_or(member);
            definition.inherit(embedded);
            definition.is_open |= embedded.text().contains('.');
        }
        outline.definitions.extend(member.children_as("name").map(|name| match member.kind() {
            "method_elem" => Definition::function(&owners, name, signature(member, true)),
            _ => Definition::new(&owners, name, Kind::Value).silent(),
        }));
    }
    outline.definitions.push(definition);
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let parent = node.parent();
    let (whole, qualifier) = match (parent.kind(), node.field()) {
        ("selector_expression", "field") => {
            (parent, Qualifier::of(parent.child("operand")?, type_of))
        }
        ("qualified_type", "name") => (parent, Qualifier::Scope(vec![parent.text_of("package")])),
        (_, "name" | "package") => return None,
        // A key is usually the name of a field.
        ("literal_element", _) if parent.field() == "key" => return None,
        _ if node.is("identifier type_identifier") => (node, Qualifier::None),
        _ => return None,
    };
    let arguments = whole.parent().child("arguments").filter(|_| whole.field() == "function");
    let call = arguments.map(|arguments| {
        let call = Call::positional(arguments);
        let inner = arguments.child_of_kind("call_expression").filter(|_| call.positional == 1);
        let forwards = inner.and_then(|inner| identifiers(inner.text_of("function")).last());
        let is_spread = arguments.child_of_kind("variadic_argument").is_some();
        Call { is_open: call.is_open || is_spread, forwards, ..call }
    });
    Some(Mention { qualifier, call })
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    let value = expression
        .child("operand")
        .filter(|_| expression.text().starts_with('&'))
        .unwrap_or(expression);
    match (value.kind(), value.text_of("function")) {
        ("composite_literal" | "type_assertion_expression", _) => type_path(value.text_of("type")),
        ("call_expression", "new") => type_path(value.child("arguments")?.first()?.text()),
        ("call_expression", callee) => {
            let mut path = segments(callee)?;
            let made = path
                .pop()?
                .strip_prefix("New")
                .filter(|made| is_name(made) && is_capitalised(made))?;
            Some([path, vec![made]].concat())
        }
        _ => None,
    }
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    let (parent, statement) = (node.parent(), node.parent().parent());
    let type_path = match (parent.kind(), node.field()) {
        ("parameter_declaration" | "var_spec", "name") => match parent.child("type") {
            Some(declared) => type_path(declared.text()),
            None => parent.child("value").and_then(|values| type_of(values.first()?)),
        },
        (
            "variadic_parameter_declaration"
            | "const_spec"
            | "type_spec"
            | "type_parameter_declaration",
            "name",
        ) => None,
        ("expression_list", _)
            if matches!(parent.field(), "left" | "alias") && statement.has_token(":=") =>
        {
            let values = statement.child("right").filter(|_| statement.is("short_var_declaration"));
            values
                .filter(|_| node.start() == parent.start())
                .and_then(|values| type_of(values.first()?))
        }
        _ => return None,
    };
    let holder =
        parent.enclosing("function_type method_elem type_spec").or(node.enclosing(FUNCTIONS));
    match holder {
        Some(holder) => Some(Binding { scope: holder.range(), type_path }),
        None => parent.is("var_spec").then(|| Binding::around(node, FUNCTIONS, type_path)),
    }
}
