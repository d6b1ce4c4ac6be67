//! Brings groups within the limits on the size and number of chunks.

use std::collections::BTreeMap;

use squad_sdk::paths::folders;

use crate::{CHUNK_FILES, MOST_CHUNKS};

pub struct Group<'a> {
    /// Of the groups that it was made from, the largest first.
    names: Vec<String>,
    pub files: Vec<&'a str>,
}

impl<'a> Group<'a> {
    pub fn new(label: String, mut files: Vec<&'a str>) -> Self {
        // A folder's own files come together, before those of its subfolders.
        files.sort_by(|a, b| folders(a).cmp(folders(b)).then(a.cmp(b)));
        Self { names: vec![label], files }
    }

    pub fn label(&self) -> String {
        match &self.names[..] {
            [first, rest @ ..] if rest.len() > 1 => format!("{first}+{}-more", rest.len()),
            names => names.join("+"),
        }
    }

    fn absorb(&mut self, other: Self) {
        self.names.extend(other.names);
        self.files.extend(other.files);
    }
}

/// While the files fit, no chunk has more than `CHUNK_FILES`. There are never more than `MOST_CHUNKS`.
pub fn balance(groups: Vec<Group>) -> Vec<Group> {
    let total: usize = groups.iter().map(|group| group.files.len()).sum();
    let capacity = CHUNK_FILES.max(total.div_ceil(MOST_CHUNKS));
    // Smallest first. The index breaks ties, and follows the order of the labels.
    let mut queue: BTreeMap<(usize, usize), Group> =
        (groups.into_iter().flat_map(|group| split(group, capacity)))
            .enumerate()
            .map(|(index, group)| ((group.files.len(), index), group))
            .collect();

    while queue.len() > MOST_CHUNKS {
        let (_, mut smallest) = queue.pop_first().expect("there are more than the most");
        while !smallest.files.is_empty() {
            let ((size, index), mut receiver) = queue.pop_first().expect("the most are left");
            // Once the size limit is lost anyway, a group is better kept whole.
            let room = if capacity > CHUNK_FILES { usize::MAX } else { capacity - size };
            let moved = smallest.files.split_off(smallest.files.len().saturating_sub(room));
            receiver.absorb(Group { names: smallest.names.clone(), files: moved });
            queue.insert((receiver.files.len(), index), receiver);
        }
    }
    queue.into_values().collect()
}

fn split(group: Group, capacity: usize) -> Vec<Group> {
    if group.files.len() <= capacity {
        return vec![group];
    }
    let mut parts: Vec<Vec<&str>> = Vec::new();
    for piece in pieces(&group.files, capacity) {
        match parts.last_mut() {
            Some(last) if last.len() + piece.len() <= capacity => last.extend(piece),
            _ => parts.push(piece.to_vec()),
        }
    }
    let label = group.label();
    parts
        .into_iter()
        .zip(1..)
        .map(|(files, number)| Group { names: vec![format!("{label}-{number}")], files })
        .collect()
}

/// Cuts between folders where that is enough, and a flat folder into equal slices.
fn pieces<'f, 'a>(files: &'f [&'a str], capacity: usize) -> Vec<&'f [&'a str]> {
    let mut pieces = Vec::new();
    let mut pending = vec![(files, 0)];
    while let Some((files, depth)) = pending.pop() {
        let folder = |path| folders(path).nth(depth);
        if files.len() <= capacity {
            pieces.push(files);
        } else if files.iter().all(|path| folder(path).is_none()) {
            pieces.extend(files.chunks(files.len().div_ceil(files.len().div_ceil(capacity))));
        } else {
            pending.extend(
                files.chunk_by(|a, b| folder(a) == folder(b)).rev().map(|files| (files, depth + 1)),
            );
        }
    }
    pieces
}
