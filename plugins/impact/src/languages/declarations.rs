//! What the languages that look like C have in common.

use crate::text::{has_any_word, is_capitalised};
use crate::tree::Node;

/// Whether a line declares a type, a function or a constant.
pub fn is_header(line: &str) -> bool {
    let head = line.split(['(', '=']).next().unwrap_or_default().trim();
    let is_signature =
        line.trim_start().get(head.len()..).is_some_and(|rest| rest.trim_start().starts_with('('))
            && !has_any_word(
                head,
                "return new throw else if while for foreach switch catch await using assert",
            )
            && (head.contains([' ', '*'])
                || is_capitalised(head) && !head.contains('.') && !line.ends_with(';'));
    is_signature
        || has_any_word(head, "class interface enum record struct trait static const define")
}

/// All that stands at the top of a file or in the body of one of its `types`, with its owners.
/// Nodes of the `wrappers` kinds are looked through.
pub fn members<'a>(root: Node<'a>, types: &str, wrappers: &str) -> Vec<(Vec<String>, Node<'a>)> {
    const DEEPEST: usize = 8;
    let mut found = Vec::new();
    let mut pending = vec![(Vec::new(), root)];
    while let Some((owners, holder)) = pending.pop() {
        for node in holder.children() {
            if node.is(wrappers) {
                pending.push((owners.clone(), node));
            } else if let Some(body) =
                node.child("body").filter(|_| node.is(types) && owners.len() < DEEPEST)
            {
                pending.push(([&owners[..], &[node.text_of("name").to_owned()]].concat(), body));
            }
            found.push((owners.clone(), node));
        }
    }
    found
}
