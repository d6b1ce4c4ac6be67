//! A tree as a list, for a plugin to walk.

use super::Tree;
use super::tree::Next;

pub struct FlatNode {
    pub kind: u16,
    pub field: u16,
    pub start: u32,
    pub end: u32,
    pub descendants: u32,
}

/// `wit/reviewer.wit` describes it.
pub struct FlatTree {
    pub nodes: Vec<FlatNode>,
    pub kinds: Vec<String>,
    pub fields: Vec<String>,
    pub has_error: bool,
}

impl Tree {
    /// Nodes of the kinds in `folded` come without their children.
    pub fn flatten(&self, folded: &[String]) -> FlatTree {
        let root = self.root();
        let grammar = root.language();
        let fields = (0..=grammar.field_count() as u16)
            .map(|id| grammar.field_name_for_id(id).unwrap_or_default().to_owned())
            .collect();
        let mut flat =
            FlatTree { nodes: Vec::new(), kinds: Vec::new(), fields, has_error: root.has_error() };
        // By the grammar's id; the last is for errors, whose id is out of its range.
        let mut known: Vec<Option<(u16, bool)>> = vec![None; grammar.node_kind_count() + 1];
        let mut open: Vec<usize> = Vec::new();
        let close = |nodes: &mut Vec<FlatNode>, open: &mut Vec<usize>, depth: usize| {
            for index in open.drain(depth..) {
                nodes[index].descendants = (nodes.len() - index - 1) as u32;
            }
        };
        self.walk_cursor(|cursor, depth| {
            let node = cursor.node();
            let slot = usize::from(node.kind_id()).min(known.len() - 1);
            let (kind, is_folded) = *known[slot].get_or_insert_with(|| {
                let name = node.kind();
                let name = if node.is_named() { name.to_owned() } else { format!("\"{name}\"") };
                let is_folded = folded.contains(&name);
                flat.kinds.push(name);
                (flat.kinds.len() as u16 - 1, is_folded)
            });
            close(&mut flat.nodes, &mut open, depth);
            open.push(flat.nodes.len());
            flat.nodes.push(FlatNode {
                kind,
                field: cursor.field_id().map_or(0, u16::from),
                start: node.start_byte() as u32,
                end: node.end_byte() as u32,
                descendants: 0,
            });
            if is_folded { Next::Sibling } else { Next::Children }
        });
        close(&mut flat.nodes, &mut open, 0);
        flat
    }
}
