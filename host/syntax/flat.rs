//! A tree as lists of numbers, which cross into a plugin in one copy each.

use super::Tree;
use super::tree::Next;

/// `wit/reviewer.wit` describes it.
#[derive(Default)]
pub struct FlatTree {
    pub kinds: Vec<u16>,
    pub fields: Vec<u16>,
    pub starts: Vec<u32>,
    pub ends: Vec<u32>,
    pub descendants: Vec<u32>,
    pub kind_names: Vec<String>,
    pub field_names: Vec<String>,
    pub has_error: bool,
}

impl Tree {
    /// Nodes that `folded` names, as `KIND` or `PARENT KIND`, come without their children.
    pub fn flatten(&self, folded: &[String]) -> FlatTree {
        let root = self.root();
        let grammar = root.language();
        let field_names = (0..=grammar.field_count() as u16)
            .map(|id| grammar.field_name_for_id(id).unwrap_or_default().to_owned())
            .collect();
        let mut flat = FlatTree { field_names, has_error: root.has_error(), ..FlatTree::default() };
        let folded: Vec<(&str, &str)> =
            folded.iter().map(|entry| entry.split_once(' ').unwrap_or(("", entry))).collect();
        // By the grammar's id; the last is for errors, whose id is out of its range.
        let mut known: Vec<Option<(u16, bool)>> = vec![None; grammar.node_kind_count() + 1];
        let mut open: Vec<usize> = Vec::new();
        self.walk_cursor(|cursor, depth| {
            let node = cursor.node();
            let slot = usize::from(node.kind_id()).min(known.len() - 1);
            let (kind, may_fold) = *known[slot].get_or_insert_with(|| {
                let name = node.kind();
                let name = if node.is_named() { name.to_owned() } else { format!("\"{name}\"") };
                let may_fold = folded.iter().any(|(_, kind)| *kind == name);
                flat.kind_names.push(name);
                (flat.kind_names.len() as u16 - 1, may_fold)
            });
            flat.close(open.drain(depth..));
            let name = |kind: u16| flat.kind_names[usize::from(kind)].as_str();
            let is_folded = may_fold && {
                let parent = open.last().map_or("", |index| name(flat.kinds[*index]));
                folded.contains(&("", name(kind))) || folded.contains(&(parent, name(kind)))
            };
            open.push(flat.kinds.len());
            flat.kinds.push(kind);
            flat.fields.push(cursor.field_id().map_or(0, u16::from));
            flat.starts.push(node.start_byte() as u32);
            flat.ends.push(node.end_byte() as u32);
            flat.descendants.push(0);
            if is_folded { Next::Sibling } else { Next::Children }
        });
        flat.close(open.into_iter());
        flat
    }
}

impl FlatTree {
    fn close(&mut self, finished: impl Iterator<Item = usize>) {
        finished.for_each(|index| self.descendants[index] = (self.kinds.len() - index - 1) as u32);
    }
}
