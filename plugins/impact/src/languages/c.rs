//! C: functions that other files link to. Whatever the preprocessor decides is left alone.

use squad_sdk::paths::{file_name, words};
use squad_sdk::reviewer::repo::{self, Side};

use super::{Language, Linking, Namespaces, declarations};
use crate::files;
use crate::model::{
    Binding, Call, Definition, Kind, Mention, Outline, Parameter, Qualifier, Signature,
};
use crate::text::{has_any_word, without_spaces};
use crate::tree::Node;

pub static C: Language = Language {
    endings: &[".c", ".h"],
    foreign_endings: &[".cc", ".cpp", ".cxx", ".m", ".S", ".s", ".asm", ".rs", ".y", ".l", ".inc"],
    bodies: |_| &["compound_statement"],
    may_define: |line| {
        !line.starts_with([' ', '\t']) && line.contains('(') || line.contains("define ")
    },
    outline,
    mention,
    binding,
    declares_member: |_| false,
    enclosing_type: |_| None,
    builtins: "",
    has_overloads: false,
    assigns_methods: false,
    reaches,
    linking: Linking::Namespaces(Namespaces { are_nested: false }),
};

const CONDITIONALS: &str = "preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef";

/// Files are taken to be linked together if they include the same header of the project. What a
/// deleted file defined may now come from a library.
fn reaches(caller: &str, text: &str, changed: &str) -> bool {
    let headers = |text: &str| -> Vec<String> {
        let includes = text.lines().filter(|line| line.starts_with("#include"));
        includes.filter_map(|line| Some(file_name(line.split('"').nth(1)?).to_owned())).collect()
    };
    let own = headers(&repo::read(changed, Side::New).unwrap_or_default());
    caller.ends_with(".c")
        && files::exists(changed)
        && (caller == changed || headers(text).iter().any(|header| own.contains(header)))
}

fn outline(root: Node, path: &str) -> Outline {
    let mut outline = Outline::default();
    let is_stand_in = words(path)
        .iter()
        .any(|word| has_any_word(word, "compat compatibility port missing replace"));
    for (_, node) in declarations::members(root, "", CONDITIONALS) {
        let declarator = node.walk().take(60).find(|inner| inner.is("function_declarator"));
        let name = declarator.and_then(|declarator| declarator.child("declarator"));
        match (node.kind(), name) {
            ("preproc_def" | "preproc_function_def", _) => {
                outline.definitions.extend(
                    node.child("name").map(|name| Definition::new(&[], name, Kind::Value).silent()),
                );
            }
            ("function_definition", Some(name)) if name.is("identifier") => {
                let is_static = has_any_word(node.text_until(name), "static inline");
                // A name of one word, such as `strlcpy`, is likely to be in some C library too.
                let is_silent = is_static
                    || is_stand_in
                    || !path.ends_with(".c")
                    || !node.parent().is_root()
                    || words(name.text()).len() < 2;
                outline.definitions.push(Definition {
                    is_silent,
                    ..Definition::function(&[], name, signature(name.parent()))
                });
            }
            ("expression_statement", _) => outline.generators.push(without_spaces(node.text())),
            _ => {}
        }
    }
    outline
}

fn signature(declarator: Node) -> Option<Signature> {
    let list = declarator.child("parameters").filter(|list| list.first().is_some())?;
    let mut signature = Signature::default();
    for parameter in list.children().filter(|parameter| parameter.text() != "void") {
        match parameter.kind() {
            "variadic_parameter" => signature.takes_more = true,
            // A lone word may be a macro for several parameters, or for none.
            "parameter_declaration" if parameter.child("declarator").is_some() => {
                signature.parameters.push(Parameter::positional("", true));
            }
            _ => return None,
        }
    }
    Some(signature)
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let arguments = node.parent().child("arguments").filter(|_| node.field() == "function")?;
    let is_certain =
        node.enclosing(CONDITIONALS).is_none() && node.enclosing("compound_statement").is_some();
    is_certain
        .then(|| Mention { qualifier: Qualifier::None, call: Some(Call::positional(arguments)) })
}

/// A variable or a parameter that points to a function.
fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    let is_variable = node.field() == "declarator" && !node.parent().is("function_declarator");
    is_variable.then(|| Binding::around(node, "function_definition", None))
}
