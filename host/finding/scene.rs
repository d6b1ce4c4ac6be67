//! What a fingerprint leaves out, and yet tells whether a dismissal was meant for this code.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::digest;

const SAMPLED_LINES: usize = 16;

/// The default is a scene that is not known, and so rules nothing out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    /// How many equal statements its function has.
    pub copies: usize,
    /// A hash of the few statements before it there.
    pub lead: String,
    /// Short hashes of some lines of its file, by which that is known under another name.
    pub sample: String,
    /// A hash of each statement that a model quoted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quoted: Vec<String>,
}

impl Scene {
    /// The lines with the lowest hashes, so that like files give like samples.
    pub fn sample_of(text: &str) -> String {
        let lines = text.lines().map(str::trim).filter(|it| it.contains(char::is_alphanumeric));
        let mut hashes = Vec::from_iter(lines.map(|line| digest::quick(line.as_bytes())));
        hashes.sort_unstable();
        hashes.dedup();
        let short = hashes.iter().take(SAMPLED_LINES).map(|hash| format!("{:04x}", *hash as u16));
        Vec::from_iter(short).join(" ")
    }

    /// A new copy may have taken the ordinal, and a quoted body may have changed under its header.
    pub fn still_holds(&self, now: &Self) -> bool {
        (now.copies <= self.copies || self.lead == now.lead || self.lead.is_empty())
            && self.quoted.iter().zip(&now.quoted).all(|(then, now)| then == now)
    }

    /// As git judges a rename: by most of the lines.
    pub fn has_file_of(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|it| BTreeSet::from_iter(it.sample.split_whitespace()));
        own.is_empty() || 2 * own.intersection(&theirs).count() > own.len().max(theirs.len())
    }

    /// The same quoted code, in other surroundings.
    pub fn move_to(&mut self, now: Self) {
        *self = Self { quoted: std::mem::take(&mut self.quoted), ..now };
    }
}
