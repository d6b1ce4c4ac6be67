//! Walks the flat syntax trees that the host hands over.

use std::ops::Range;

use squad_sdk::reviewer::repo::Side;
use squad_sdk::reviewer::syntax;

use crate::text::{is_among, occurrences};

/// No walk towards the root goes further, so that absurd nesting costs no more than usual.
const DEEPEST: usize = 200;

pub struct Tree {
    pub text: String,
    flat: syntax::Tree,
    /// The parent of each node, and the sibling before it. The root stands in for a missing one.
    links: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl Tree {
    /// Nodes of the `folded` kinds come without their children.
    pub fn parse(path: &str, side: Side, text: String, folded: &[&str]) -> Option<Self> {
        let folded: Vec<_> = folded.iter().map(|&kind| kind.to_owned()).collect();
        let flat = syntax::parse(path, side, &folded).filter(|flat| !flat.kinds.is_empty())?;
        let mut links = Vec::with_capacity(flat.kinds.len());
        let mut open: Vec<u32> = Vec::new();
        for index in 0..flat.kinds.len() as u32 {
            let is_over = |node: &mut u32| *node + flat.descendants[*node as usize] < index;
            let previous = std::iter::from_fn(|| open.pop_if(is_over)).last();
            links.push((open.last().copied().unwrap_or(0), previous.unwrap_or(0)));
            open.push(index);
        }
        Some(Self { text, flat, links })
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    pub fn has_error(&self) -> bool {
        self.flat.has_error
    }

    /// The innermost node that holds an offset.
    pub fn at(&self, offset: usize) -> Node<'_> {
        let after = self.flat.starts.partition_point(|start| *start as usize <= offset);
        let last = Node { tree: self, index: after.saturating_sub(1) };
        let mut outwards = std::iter::once(last).chain(last.ancestors());
        outwards.find(|node| offset < node.range().end).unwrap_or(self.root())
    }

    /// Whether an offset is outside comments and strings.
    pub fn is_code(&self, offset: usize) -> bool {
        let kind = self.at(offset).kind();
        !["comment", "string", "heredoc", "text"].iter().any(|part| kind.contains(part))
    }
}

impl<'a> Node<'a> {
    /// A token's kind is its text in quotes.
    pub fn kind(self) -> &'a str {
        let flat = &self.tree.flat;
        &flat.kind_names[usize::from(flat.kinds[self.index])]
    }

    /// Whether its kind is in a list with white space between the kinds.
    pub fn is(self, kinds: &str) -> bool {
        is_among(self.kind(), kinds)
    }

    pub fn field(self) -> &'a str {
        let flat = &self.tree.flat;
        &flat.field_names[usize::from(flat.fields[self.index])]
    }

    pub fn range(self) -> Range<usize> {
        self.tree.flat.starts[self.index] as usize..self.tree.flat.ends[self.index] as usize
    }

    pub fn start(self) -> usize {
        self.range().start
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.range()).unwrap_or_default()
    }

    /// The text of the file from this node up to a later one.
    pub fn text_until(self, later: Self) -> &'a str {
        self.tree.text.get(self.start()..later.start()).unwrap_or_default()
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        Self { index: self.tree.links[self.index].0 as usize, ..self }
    }

    pub fn is_root(self) -> bool {
        self.index == 0
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        let outwards = |node: &Self| (!node.is_root()).then(|| node.parent());
        std::iter::successors(outwards(&self), outwards).take(DEEPEST)
    }

    pub fn enclosing(self, kinds: &str) -> Option<Self> {
        self.ancestors().find(|node| node.is(kinds))
    }

    /// Its earlier siblings, the nearest first, tokens and comments included.
    pub fn before(self) -> impl Iterator<Item = Self> {
        let back = |node: &Self| match node.tree.links[node.index].1 {
            0 => None,
            index => Some(Self { index: index as usize, ..*node }),
        };
        std::iter::successors(back(&self), back)
    }

    /// The sibling after it, which may be a token or a comment.
    pub fn next(self) -> Option<Self> {
        let index = self.end_index();
        (index < self.parent().end_index()).then_some(Self { index, ..self })
    }

    fn end_index(self) -> usize {
        self.index + 1 + self.tree.flat.descendants[self.index] as usize
    }

    pub fn children_and_tokens(self) -> impl Iterator<Item = Self> {
        let first =
            (self.index + 1 < self.end_index()).then_some(Self { index: self.index + 1, ..self });
        std::iter::successors(first, |child| child.next())
    }

    /// Without tokens and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.children_and_tokens()
            .filter(|child| !child.kind().starts_with('"') && !child.kind().ends_with("comment"))
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn without_parentheses(self) -> Self {
        self.first().filter(|_| self.is("parenthesized_expression")).unwrap_or(self)
    }

    pub fn child(self, field: &str) -> Option<Self> {
        self.children_and_tokens().find(|child| child.field() == field)
    }

    pub fn children_as(self, field: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.field() == field)
    }

    pub fn child_of_kind(self, kinds: &str) -> Option<Self> {
        self.children().find(|child| child.is(kinds))
    }

    /// The text of a field, or an empty one.
    pub fn text_of(self, field: &str) -> &'a str {
        self.child(field).map_or("", Self::text)
    }

    pub fn has_token(self, token: &str) -> bool {
        self.children_and_tokens()
            .any(|child| child.kind().starts_with('"') && child.text() == token)
    }

    /// Itself and all that is inside it, in source order.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        (self.index..self.end_index()).map(move |index| Self { index, ..self })
    }

    /// The identifiers inside it that spell `name`.
    pub fn named(self, name: &'a str) -> impl Iterator<Item = Self> {
        // PHP keeps the `$` of a variable in a token of its own.
        let widen = |node: Self| if node.kind() == "\"$\"" { node.parent() } else { node };
        let nodes =
            occurrences(self.text(), name).map(move |at| widen(self.tree.at(self.start() + at)));
        nodes.filter(move |node| node.text() == name && node.is_identifier())
    }

    pub fn is_identifier(self) -> bool {
        self.kind().contains("identifier") || self.is("name variable_name")
    }
}
