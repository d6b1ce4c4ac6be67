//! Cuts a file into statements, each named in a way that survives moved lines.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use tree_sitter::Node;

use super::Tree;
use super::tree::Next;
use crate::change::Text;
use crate::digest;
use crate::finding::Scene;

/// Kinds of node whose children are statements or members, in any of the grammars.
const CONTAINERS: &str = "block body_statement block_body class_body compound_statement constructor_body \
    declaration_list do_group else enum_body field_declaration_list interface_body match_block \
    statement_block statement_list switch_block switch_body then";
/// Kinds of literal that may be a table of handlers, routes or cases.
const TABLES: &str = "array array_creation_expression array_expression array_initializer dictionary \
    field_initializer_list hash initializer_expression initializer_list list literal_value object \
    set tuple";
/// An entry is code of its own if the kind of it, or of its value, has one of these words.
const CODE: &str = "call closure func function invocation lambda method";
/// A shorter statement may be on one line, which a model may quote whole or in part.
const SHORTEST_TABLE_BYTES: usize = 100;
/// A named node whose kind has one of these words is a function, or holds functions.
const SCOPES: &str = "class function impl interface method mod module namespace struct trait";

const LEAD_STATEMENTS: usize = 5;
const SHORT_HASH_DIGITS: usize = 12;

pub(super) struct Statements {
    text: Text,
    all: Vec<Statement>,
    /// In order. Each has the text from its start to that of the next.
    owners: Vec<Owner>,
    /// Where each entry starts in the text of its statement.
    entry_offsets: HashMap<usize, usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Owner {
    start: usize,
    pub statement: usize,
    /// The offset of the entry of a table that it is in, or 0.
    entry: usize,
}

#[derive(Default)]
struct Statement {
    /// Stands for the names of the functions and types around it.
    scope: String,
    /// Without white space, comments and the statements nested in it, so that an edit to a body
    /// does not change its header.
    text: String,
    /// Among equal statements of its scope.
    ordinal: usize,
    copies: usize,
    is_comment: bool,
    /// The one before it in its scope, comments apart.
    previous: Option<usize>,
    /// Of its text. A long statement with many findings is hashed once.
    hash: OnceLock<String>,
}

/// A node on the way from the root to the one being visited.
struct Ancestor {
    end: usize,
    is_container: bool,
    is_table: bool,
    /// What its text belongs to.
    statement: usize,
    entry: usize,
    /// An index into the list of scopes.
    scope: usize,
    /// A statement that was asked for may be in this scope, or have its equal here.
    matters: bool,
}

/// What a kind of node is, looked up once for each kind.
#[derive(Clone, Copy)]
struct Kind {
    is_statement: bool,
    is_container: bool,
    may_name_scope: bool,
    is_table: bool,
    is_tuple: bool,
}

impl Kind {
    fn of(kind: &str) -> Self {
        Self {
            // A whole page of JSX is one expression, and one dismissal must not cover it all.
            is_statement: kind.ends_with("_statement")
                || matches!(kind, "jsx_element" | "jsx_self_closing_element"),
            is_container: CONTAINERS.split(' ').any(|listed| listed == kind),
            may_name_scope: kind == "variable_declarator" || is_scope(kind),
            is_table: TABLES.split(' ').any(|listed| listed == kind),
            is_tuple: kind.starts_with("tuple"),
        }
    }
}

impl Statements {
    /// For a file with no grammar.
    pub fn by_line(text: &Text) -> Self {
        let owners: Vec<_> = (1..=text.line_count().max(1))
            .map(|line| Owner {
                start: text.line_range(line).start,
                statement: line as usize - 1,
                entry: 0,
            })
            .collect();
        Self::new(text, owners.iter().map(|_| Statement::default()).collect(), owners, &[])
    }

    /// With `only`, which is sorted, just the statements at those offsets get a true identity.
    pub fn of_tree(tree: &Tree, text: &Text, only: Option<&[usize]>) -> Self {
        let names = only.map(|offsets| names_around(tree, text, offsets));
        let mut kinds = HashMap::new();
        let mut scopes = vec![String::new()];
        let mut all = vec![Statement::default()];
        let mut owners = vec![Owner::default()];
        let mut ancestors: Vec<Ancestor> = Vec::new();
        let mut commas = TrailingCommas::default();
        tree.walk(|node, depth| {
            close(&mut ancestors, depth, &mut owners);
            commas.pass(node, text);
            if !node.is_named() && node.child_count() == 0 {
                return Next::Sibling;
            }
            let parent = ancestors.last();
            let (mut statement, mut scope, mut matters) = parent
                .map_or((0, 0, true), |parent| (parent.statement, parent.scope, parent.matters));
            let mut entry = parent.map_or(0, |parent| parent.entry);
            let is_entry = parent.is_some_and(|parent| parent.is_table) && is_code(node);
            let in_container = parent.is_some_and(|parent| parent.is_container);
            let kind = *kinds.entry(node.kind_id()).or_insert_with(|| Kind::of(node.kind()));
            let is_statement =
                node.is_named() && (in_container || node.is_extra() || kind.is_statement);
            if is_statement {
                statement = all.len();
                let is_comment = node.is_extra() && !node.is_error();
                all.push(Statement {
                    scope: scopes[scope].clone(),
                    is_comment,
                    ..Statement::default()
                });
                entry = 0;
            } else if is_entry {
                entry = node.start_byte();
            }
            if is_statement || is_entry {
                owners.push(Owner { start: node.start_byte(), statement, entry });
            }
            // The comma that makes `(x,)` a tuple is folded away below.
            all[statement].text.extend(kind.is_tuple.then_some(','));
            let next = if is_statement && !matters { Next::Sibling } else { Next::Children };
            if let Some(name) = kind.may_name_scope.then(|| scope_name(node, text)).flatten() {
                scopes.push(digest::of_parts(&[&scopes[scope], name]));
                scope = scopes.len() - 1;
                matters &= names.as_ref().is_none_or(|names| names.contains(name));
            }
            // Text that does not parse has no statements, so each of its parts counts as one.
            let is_container = depth == 0 || node.is_error() || kind.is_container;
            let (end, is_table) = (node.end_byte(), kind.is_table);
            ancestors.push(Ancestor {
                end,
                is_container,
                is_table,
                statement,
                entry,
                scope,
                matters,
            });
            next
        });
        close(&mut ancestors, 0, &mut owners);
        Self::new(text, all, owners, &commas.found)
    }

    /// `dropped` holds the sorted offsets of commas that do not count.
    fn new(text: &Text, mut all: Vec<Statement>, owners: Vec<Owner>, dropped: &[usize]) -> Self {
        let ends = owners.iter().skip(1).map(|owner| owner.start).chain([text.len()]);
        let mut entry_offsets = HashMap::new();
        for (owner, end) in owners.iter().zip(ends) {
            let folded = &mut all[owner.statement].text;
            entry_offsets.entry(owner.entry).or_insert(folded.len());
            let own = text.get(owner.start..end).unwrap_or_default().char_indices();
            let counts = |&(at, c): &(usize, char)| {
                !c.is_whitespace()
                    && (c != ',' || dropped.binary_search(&(owner.start + at)).is_err())
            };
            folded.extend(own.filter(counts).map(|(_, c)| c));
        }
        let (mut equals, mut latest) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (index, statement) in all.iter_mut().enumerate() {
            let Statement { scope, text, ordinal, copies, is_comment, previous, .. } = statement;
            *previous = match *is_comment || text.is_empty() {
                true => latest.get(&**scope).copied(),
                false => latest.insert(&**scope, index),
            };
            let equals = equals.entry((&**scope, &**text)).or_default();
            *ordinal = equals.len();
            equals.push(copies);
        }
        for equals in equals.into_values() {
            let count = equals.len();
            equals.into_iter().for_each(|copies| *copies = count);
        }
        Self { text: text.clone(), all, owners, entry_offsets }
    }

    pub fn at(&self, offset: usize) -> Owner {
        self.owners[self.stretch_at(offset)]
    }

    /// The owner of each stretch of code in these bytes. Comments are not code.
    pub fn within(&self, bytes: Range<usize>) -> impl Iterator<Item = Owner> {
        let rest = &self.owners[self.stretch_at(bytes.start)..];
        let ends = rest.iter().skip(1).map(|owner| owner.start).chain([bytes.end]);
        let stretches = rest.iter().zip(ends).take_while(move |(it, _)| it.start < bytes.end);
        stretches.filter_map(move |(&owner, end)| {
            let code = self.text.get(owner.start.max(bytes.start)..end.min(bytes.end))?;
            (!self.all[owner.statement].is_comment && !code.trim_start().is_empty())
                .then_some(owner)
        })
    }

    fn stretch_at(&self, offset: usize) -> usize {
        self.owners.partition_point(|owner| owner.start <= offset) - 1
    }

    /// The same for as long as the statement's own code is.
    pub fn identity(&self, Owner { statement, entry, .. }: Owner) -> String {
        let Statement { scope, ordinal, text, .. } = &self.all[statement];
        let is_apart = entry > 0 && text.len() >= SHORTEST_TABLE_BYTES;
        let entry = if is_apart { self.entry_offsets[&entry] } else { 0 };
        digest::of_parts(&[scope, self.hash(statement), &format!("{ordinal} {entry}")])
    }

    pub fn scene(&self, index: usize) -> Scene {
        let before = std::iter::successors(self.all[index].previous, |it| self.all[*it].previous);
        let before = Vec::from_iter(before.take(LEAD_STATEMENTS).map(|it| self.hash(it)));
        let lead = digest::of_parts(&before)[..SHORT_HASH_DIGITS].to_owned();
        Scene { copies: self.all[index].copies, lead, ..Scene::default() }
    }

    pub fn short_hash(&self, index: usize) -> String {
        self.hash(index)[..SHORT_HASH_DIGITS].to_owned()
    }

    fn hash(&self, index: usize) -> &str {
        let Statement { text, hash, .. } = &self.all[index];
        hash.get_or_init(|| digest::of(text.as_bytes()))
    }
}

/// The names of the functions and types that hold any of these sorted offsets.
fn names_around<'a>(tree: &Tree, text: &'a str, mut offsets: &[usize]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    tree.walk(|node, _| {
        offsets = &offsets[offsets.partition_point(|offset| *offset < node.start_byte())..];
        match offsets.first() {
            None => Next::Stop,
            Some(offset) if *offset > node.end_byte() => Next::Sibling,
            Some(_) => {
                names.extend(scope_name(node, text));
                Next::Children
            }
        }
    });
    names
}

/// Whether an entry of a table is a call or a function, which may have a bug of its own.
fn is_code(entry: Node) -> bool {
    let last = || entry.named_children(&mut entry.walk()).filter(|it| !it.is_extra()).last();
    let has_word =
        |node: Node| node.kind().split('_').any(|word| CODE.split(' ').any(|it| it == word));
    has_word(entry) || last().is_some_and(has_word)
}

/// Formatters put a comma before a bracket that they move to its own line.
#[derive(Default)]
struct TrailingCommas {
    found: Vec<usize>,
    last: Option<usize>,
}

impl TrailingCommas {
    /// Takes the nodes in order.
    fn pass(&mut self, node: Node, text: &str) {
        let token = text.get(node.byte_range()).filter(|_| !node.is_named());
        match token {
            Some(",") => self.last = Some(node.start_byte()),
            Some(")" | "]" | "}") => self.found.extend(self.last.take()),
            _ if node.is_extra() => {}
            _ => self.last = None,
        }
    }
}

/// Leaves the nodes at `depth` and below. After a statement or an entry, text belongs to the one
/// around it.
fn close(ancestors: &mut Vec<Ancestor>, depth: usize, owners: &mut Vec<Owner>) {
    while ancestors.len() > depth {
        let closed = ancestors.pop().expect("the list is not empty");
        if let Some(&Ancestor { statement, entry, .. }) = ancestors.last()
            && (statement, entry) != (closed.statement, closed.entry)
        {
            owners.push(Owner { start: closed.end, statement, entry });
        }
    }
}

pub(super) fn is_scope(kind: &str) -> bool {
    kind.split('_').any(|word| SCOPES.split(' ').any(|listed| listed == word))
}

pub(super) fn scope_name<'a>(node: Node, text: &'a str) -> Option<&'a str> {
    let name = match node.kind() {
        _ if node.child_count() < 2 => return None,
        "variable_declarator" => {
            node.child_by_field_name("value").filter(|value| value.kind().contains("function"))?;
            node.child_by_field_name("name")?
        }
        kind if is_scope(kind) => {
            node.child_by_field_name("body")?;
            let mut name = ["name", "declarator", "type"]
                .into_iter()
                .find_map(|field| node.child_by_field_name(field))?;
            // C wraps a function's name in its parameters and pointers.
            while let Some(inner) = name.child_by_field_name("declarator") {
                name = inner;
            }
            name
        }
        _ => return None,
    };
    text.get(name.byte_range())
}
