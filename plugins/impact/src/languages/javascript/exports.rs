//! What a module imports, and what it offers under which name.

use std::collections::BTreeMap;

use super::signatures::definitions;
use super::{commonjs, is_typed};
use crate::model::{Definition, Import, Kind, KnownIn, Outline};
use crate::text::unquoted;
use crate::tree::Node;

pub struct Module<'a> {
    pub outline: Outline,
    /// The name and the value of each declaration at the top.
    declared: BTreeMap<&'a str, Vec<(Node<'a>, Node<'a>)>>,
    /// The first import of each name, as an index into those of the outline.
    imported: BTreeMap<String, usize>,
    pub is_typed: bool,
}

pub fn outline(root: Node, path: &str) -> Outline {
    let mut module = Module {
        outline: Outline::default(),
        declared: BTreeMap::new(),
        imported: BTreeMap::new(),
        is_typed: is_typed(path),
    };
    for statement in root.children() {
        if statement.is("import_statement") {
            module.outline.imports.extend(imports(statement));
        }
        for (name, value) in declared(statement.child("declaration").unwrap_or(statement)) {
            module.declared.entry(name.text()).or_default().push((name, value));
        }
    }
    module.outline.imports.extend(commonjs::imports(root));
    for (index, import) in module.outline.imports.iter().enumerate() {
        module.imported.entry(import.local.clone()).or_insert(index);
    }
    root.children()
        .filter(|statement| statement.is("export_statement"))
        .for_each(|statement| module.add_export(statement));
    // In an ES module, `exports` is a name like any other.
    if root.child_of_kind("export_statement").is_none() || root.text().contains("\nmodule.exports")
    {
        commonjs::add_exports(root, &mut module);
    }
    module.outline
}

fn declared(declaration: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let declaration = declaration
        .is("ambient_declaration")
        .then(|| declaration.first())
        .flatten()
        .unwrap_or(declaration);
    if !declaration.is("lexical_declaration variable_declaration") {
        return Vec::from_iter(declaration.child("name").map(|name| (name, declaration)));
    }
    let mut found = Vec::new();
    for declarator in declaration.children() {
        let Some(pattern) = declarator.child("name") else { continue };
        // An annotation, and not the function, says how it can be called.
        let value = declarator
            .child("value")
            .filter(|_| pattern.is("identifier") && declarator.child("type").is_none());
        let names = pattern
            .walk()
            .filter(|name| name.is("identifier shorthand_property_identifier_pattern"));
        found.extend(names.map(|name| (name, value.unwrap_or(name))));
    }
    found
}

fn imports(statement: Node) -> Vec<Import> {
    let source = unquoted(
        statement.child_of_kind("import_require_clause").unwrap_or(statement).text_of("source"),
    );
    let import = |node: Node| match (node.kind(), node.parent().kind()) {
        ("identifier", "import_clause") => {
            Some(Import::new(node, node.text(), source, &["default"]))
        }
        ("identifier", "namespace_import" | "import_require_clause") => {
            Some(Import::new(node, node.text(), source, &[]))
        }
        ("import_specifier", _) => {
            let name = node.child("name")?;
            Some(Import::new(
                name,
                node.child("alias").unwrap_or(name).text(),
                source,
                &[unquoted(name.text())],
            ))
        }
        _ => None,
    };
    statement.walk().filter_map(import).collect()
}

impl<'a> Module<'a> {
    fn add_export(&mut self, statement: Node<'a>) {
        let source = statement.child("source").map(|source| unquoted(source.text()));
        if statement.has_token("default") || statement.has_token("=") {
            self.outline.is_open |= statement.has_token("=");
            if let Some(value) = statement.children().last() {
                self.export("default", value.child("name").unwrap_or(value), value);
            }
        } else if let Some(declaration) = statement.child("declaration") {
            for (name, value) in declared(declaration) {
                self.outline.definitions.extend(definitions(&[], name, value, self.is_typed));
            }
        } else if let Some(clause) = statement.child_of_kind("export_clause") {
            for name in clause.children().filter_map(|specifier| specifier.child("name")) {
                let exported = unquoted(name.parent().child("alias").unwrap_or(name).text());
                match source {
                    Some(source) => {
                        self.pass_on(name, Import::new(name, exported, source, &[name.text()]))
                    }
                    None => self.export(exported, name, name),
                }
            }
        } else if let Some(source) = source {
            let name = statement.child_of_kind("namespace_export").and_then(Node::first);
            let at = name.unwrap_or(statement);
            self.pass_on(at, Import::new(at, name.map_or("", Node::text), source, &[]));
        }
    }

    /// Offers `value` under a name, looking behind it if it is only an identifier.
    pub fn export(&mut self, exported: &str, at: Node<'a>, value: Node<'a>) {
        let local = value.is("identifier shorthand_property_identifier").then(|| value.text());
        if let Some(&index) = local.and_then(|local| self.imported.get(local)) {
            let import = self.outline.imports[index].clone();
            return self.pass_on(at, Import { local: exported.to_owned(), ..import });
        }
        let declared = local.and_then(|local| self.declared.get(local)).cloned();
        for (name, value) in declared.unwrap_or(vec![(at, value)]) {
            let mut found = definitions(&[], name, value, self.is_typed);
            if exported == "default" && name.is_identifier() {
                found.push(Definition { known_in: KnownIn::OwnFile, ..found[0].clone() });
            } else {
                found[1..].iter_mut().for_each(|member| member.owners = vec![exported.to_owned()]);
            }
            found[0].name = exported.to_owned();
            if local != Some(exported) {
                found[0].known_in = KnownIn::OtherFiles;
            }
            self.outline.definitions.extend(found);
        }
    }

    pub fn pass_on(&mut self, at: Node, import: Import) {
        if !import.is_glob() {
            let name = import.local.clone();
            self.outline
                .definitions
                .push(Definition { name, ..Definition::new(&[], at, Kind::Value) });
        }
        self.outline.imports.push(Import {
            at: at.start(),
            scope: 0..0,
            is_exported: true,
            ..import
        });
    }
}
