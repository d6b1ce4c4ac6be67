//! Python: modules found from the roots above the importer, and calls with keywords.

mod packages;

use squad_sdk::paths::file_name;

use self::packages::{keeps_its_name, locate, submodule};
use super::{Language, Linking, Modules};
use crate::model::{
    Binding, Call, Definition, Import, Kind, Mention, Outline, Parameter, Qualifier, Signature,
};
use crate::text::{
    has_any_word, has_word, holds, is_among, is_capitalised, segments, type_path_inside,
};
use crate::tree::Node;

pub static PYTHON: Language = Language {
    endings: &[".py"],
    foreign_endings: &[".pyx"],
    // The body of a class is the same kind of node as that of a function.
    bodies: |_| &[],
    may_define,
    outline,
    mention,
    binding,
    declares_member,
    enclosing_type: |node| Some(node.enclosing("class_definition")?.text_of("name")),
    builtins: "abs all any bool breakpoint bytes callable compile dict dir enumerate filter format \
        hash input int iter len list map max min next open print range reversed round set sorted \
        str sum type zip ConnectionError FileNotFoundError PermissionError TimeoutError",
    has_overloads: false,
    assigns_methods: true,
    reaches: |_, _, _| true,
    linking: Linking::Modules(Modules {
        locate,
        submodule,
        keeps_its_name,
        needs_no_import: false,
    }),
};

const SCOPES: &str = "function_definition lambda class_definition";
/// Decorators that leave the parameters as they are.
const PLAIN_DECORATORS: &str = "staticmethod classmethod abstractmethod cache lru_cache final \
    override contextmanager asynccontextmanager dataclass total_ordering";

fn may_define(line: &str) -> bool {
    let starts = ["def ", "async def ", "class ", "from "];
    starts.iter().any(|start| line.trim_start().starts_with(start))
        || !line.starts_with([' ', '\t']) && line.contains('=')
}

fn outline(root: Node, path: &str) -> Outline {
    let is_open =
        ["globals()", "exec(", "sys.modules[__name__]"].iter().any(|sign| holds(root.text(), sign));
    let mut outline = Outline { is_open, ..Outline::default() };
    for node in root.walk() {
        match node.kind() {
            "import_statement" | "import_from_statement" => add_imports(node, path, &mut outline),
            "function_definition" | "class_definition" => add_definition(node, &mut outline),
            "assignment" | "for_statement" | "type_alias_statement" => {
                add_values(node, node.child("left"), &mut outline);
            }
            "as_pattern_target" => add_values(node, Some(node), &mut outline),
            "global_statement" => {
                let names =
                    node.children().map(|name| Definition::new(&[], name, Kind::Value).silent());
                outline.definitions.extend(names);
            }
            _ => {}
        }
    }
    outline
}

/// Nothing for what other files cannot name.
fn owners(node: Node) -> Option<Vec<String>> {
    let Some(scope) = node.enclosing(SCOPES) else { return Some(Vec::new()) };
    let is_outer_class = scope.is("class_definition") && scope.enclosing(SCOPES).is_none();
    is_outer_class.then(|| vec![scope.text_of("name").to_owned()])
}

fn add_values(node: Node, left: Option<Node>, outline: &mut Outline) {
    let Some((owners, left)) =
        owners(node).zip(left.filter(|left| !left.is("attribute subscript")))
    else {
        return;
    };
    let is_silent = !owners.is_empty() || !node.is("assignment type_alias_statement");
    for name in left.walk().filter(|name| name.is("identifier")) {
        outline.is_open |= owners.is_empty() && name.text() == "__getattr__";
        let is_silent = is_silent || name.text().starts_with("__");
        outline
            .definitions
            .push(Definition { is_silent, ..Definition::new(&owners, name, Kind::Value) });
    }
}

fn decorators(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.before()
        .take_while(|node| node.is("decorator comment"))
        .filter(|node| node.is("decorator"))
        .map(|decorator| {
            let callee = decorator.text().split('(').next().unwrap_or_default();
            callee.rsplit(['.', '@']).next().unwrap_or_default().trim()
        })
}

fn add_definition(node: Node, outline: &mut Outline) {
    let Some((owners, name)) = owners(node).zip(node.child("name")) else { return };
    let is_plain = decorators(node).all(|decorator| is_among(decorator, PLAIN_DECORATORS));
    if node.is("function_definition") {
        if owners.is_empty() && name.text() == "__getattr__" {
            add_served_names(node, outline);
        }
        let signature = is_plain.then(|| signature(node, !owners.is_empty())).flatten();
        let is_silent = name.text().starts_with("__");
        outline
            .definitions
            .push(Definition { is_silent, ..Definition::function(&owners, name, signature) });
        return;
    }
    let mut class = Definition::new(&owners, name, Kind::Type);
    node.child("superclasses")
        .into_iter()
        .flat_map(Node::children)
        .for_each(|base| class.inherit(base));
    let is_made_plainly = is_plain && !class.is_open && !has_word(node.text(), "__new__");
    // Unpickling only puts back the attributes that the object had.
    let times = |sign| node.text().matches(sign).count();
    class.is_open |= !is_plain
        || times("def __getattr") > 0
        || times("setattr(self") > times("def __setstate__");
    let statements = node.child("body").into_iter().flat_map(Node::children);
    let mut constructors = statements.filter(|statement| statement.text_of("name") == "__init__");
    if let Some(constructor) =
        constructors.next().filter(|_| is_made_plainly && constructors.next().is_none())
    {
        let signature = signature(constructor, true);
        class
            .signatures
            .extend(signature.map(|signature| Signature { takes_receiver: false, ..signature }));
    }
    outline.definitions.push(class);
}

/// A module's `__getattr__` often serves only a few deprecated names, which it spells out.
fn add_served_names(function: Node, outline: &mut Outline) {
    let text = function.text();
    outline.is_open |= !text.contains("name == ")
        || !text.contains("raise AttributeError")
        || ["getattr(", "name in ", "[name]", "(name, "].iter().any(|sign| text.contains(sign));
    let strings = function.walk().filter(|node| node.is("string_content"));
    outline
        .definitions
        .extend(strings.map(|name| Definition::new(&[], name, Kind::Value).silent()));
}

fn signature(function: Node, is_method: bool) -> Option<Signature> {
    let has = |name| decorators(function).any(|decorator| decorator == name);
    let mut signature = Signature::default();
    let mut by_position = true;
    for parameter in function.child("parameters")?.children() {
        let inner = if parameter.is("typed_parameter") { parameter.first()? } else { parameter };
        match inner.kind() {
            "positional_separator" => {
                signature.parameters.iter_mut().for_each(|earlier| earlier.by_keyword = false)
            }
            "keyword_separator" => by_position = false,
            "list_splat_pattern" => (by_position, signature.takes_more) = (false, true),
            "dictionary_splat_pattern" => signature.takes_any_keyword = true,
            _ => {
                let name = inner.child("name").unwrap_or(inner).text();
                let parameter = Parameter::named(name, inner.is("identifier"));
                signature.parameters.push(Parameter { by_position, ..parameter });
            }
        }
    }
    if is_method && !has("staticmethod") {
        signature.parameters.first().filter(|receiver| receiver.by_position)?;
        signature.parameters.remove(0);
        signature.takes_receiver = !has("classmethod");
    }
    Some(signature)
}

fn add_imports(statement: Node, path: &str, outline: &mut Outline) {
    let scope = statement.enclosing(SCOPES).map(Node::range);
    let is_guarded = statement.ancestors().any(|node| {
        node.is("if_statement") && !node.text_of("condition").ends_with("TYPE_CHECKING")
    }) || expects_failure(statement, "ImportError ModuleNotFoundError Exception");
    let from = statement.child("module_name").map(Node::text);
    let names = statement.children().filter(|child| child.field() != "module_name");
    for item in names {
        let (name, alias) =
            (item.child("name").unwrap_or(item).text(), item.child("alias").map(Node::text));
        let import = match (from, alias) {
            (Some(from), _) if item.is("wildcard_import") => Import::new(item, "", from, &[]),
            (Some(from), _) => Import::new(item, alias.unwrap_or(name), from, &[name]),
            (None, Some(alias)) => Import::new(item, alias, name, &[]),
            (None, None) => {
                let package = name.split('.').next().unwrap_or(name);
                Import::new(item, package, package, &[])
            }
        };
        if scope.is_none()
            && from.is_some()
            && !import.is_glob()
            && file_name(path) == "__init__.py"
        {
            let name = import.local.clone();
            outline
                .definitions
                .push(Definition { name, ..Definition::new(&[], item, Kind::Value) });
        }
        let (is_exported, scope) = (scope.is_none(), scope.clone().unwrap_or(0..usize::MAX));
        outline.imports.push(Import { is_exported, scope, is_guarded, ..import });
    }
}

/// Whether a `try` or a `with` around a node is ready for one of these errors.
fn expects_failure(node: Node, errors: &str) -> bool {
    node.ancestors().any(|around| {
        let mut clauses = around.children().filter(|clause| clause.is("except_clause with_clause"));
        around.is("try_statement with_statement")
            && clauses.any(|clause| {
                let head = clause.text().lines().next().unwrap_or_default();
                has_any_word(head, errors) || head.starts_with("except:")
            })
    })
}

fn mention<'a>(node: Node<'a>, _: &str) -> Option<Mention<'a>> {
    let is_declared =
        matches!(node.field(), "name" | "alias" | "left") && !node.parent().is("binary_operator");
    if is_declared
        || node.parent().is("dotted_name")
        || expects_failure(node, "AttributeError TypeError")
    {
        return None;
    }
    let (whole, qualifier) = match node.field() {
        "attribute" => (node.parent(), Qualifier::of(node.parent().child("object")?, type_of)),
        _ => (node, Qualifier::None),
    };
    let arguments = whole.parent().child("arguments").filter(|_| whole.field() == "function");
    let is_assigned = whole.field() == "left" && whole.parent().is("assignment");
    (!is_assigned).then(|| Mention { qualifier, call: arguments.map(call) })
}

fn call(arguments: Node<'_>) -> Call<'_> {
    if arguments.is("generator_expression") {
        return Call { positional: 1, ..Call::default() };
    }
    let mut call = Call::default();
    for argument in arguments.children() {
        match argument.kind() {
            "keyword_argument" => call.keywords.push(argument.text_of("name")),
            "list_splat" | "dictionary_splat" | "ERROR" => call.is_open = true,
            _ => call.positional += 1,
        }
    }
    call
}

fn type_of(expression: Node<'_>) -> Option<Vec<&str>> {
    let callee = segments(expression.is("call").then(|| expression.text_of("function"))?)?;
    callee.last().is_some_and(|name| is_capitalised(name) || *name == "super").then_some(callee)
}

fn binding(node: Node<'_>) -> Option<Binding<'_>> {
    let parent = node.parent();
    let declared = || {
        parent.child("type").map(|annotation| {
            type_path_inside(annotation.text().trim_end_matches(" | None"), "Optional")
        })
    };
    let type_path = match (parent.kind(), node.field()) {
        ("assignment", "left") => declared().unwrap_or_else(|| type_of(parent.child("right")?)),
        ("typed_parameter", "") | ("typed_default_parameter", "name") => declared()?,
        ("default_parameter" | "named_expression", "name")
        | ("for_statement" | "for_in_clause", "left") => None,
        ("function_definition" | "class_definition", "name") => {
            let function =
                parent.enclosing(SCOPES).filter(|scope| !scope.is("class_definition"))?;
            return Some(Binding { scope: function.range(), type_path: None });
        }
        (kind, _)
            if kind.ends_with("parameters") || kind.contains("pattern") && kind != "as_pattern" =>
        {
            None
        }
        _ => return None,
    };
    Some(Binding::around(node, SCOPES, type_path))
}

fn declares_member(node: Node) -> bool {
    let is_in_class = || node.enclosing(SCOPES).is_some_and(|scope| scope.is("class_definition"));
    match node.field() {
        "name" => node.parent().is("function_definition keyword_argument"),
        "attribute" => node.parent().field() == "left" && node.parent().parent().is("assignment"),
        "left" => is_in_class(),
        _ => false,
    }
}
