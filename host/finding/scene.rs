//! What a fingerprint leaves out, and yet tells whether a dismissal was meant for this code.

use serde::{Deserialize, Serialize};

/// The default is a scene that is not known, and so rules nothing out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    /// How many equal statements its function has.
    pub copies: usize,
    /// A hash of the few statements before it there.
    pub lead: String,
    /// A hash of each statement that a model quoted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quoted: Vec<String>,
}

impl Scene {
    /// A new copy may have taken the ordinal, and a quoted body may have changed under its header.
    pub fn still_holds(&self, now: &Self) -> bool {
        (now.copies <= self.copies || self.has_lead_of(now))
            && self.quoted.iter().zip(&now.quoted).all(|(then, now)| then == now)
    }

    pub fn has_lead_of(&self, other: &Self) -> bool {
        self.lead == other.lead || self.lead.is_empty() || other.lead.is_empty()
    }

    /// The same quoted code, in other surroundings.
    pub fn move_to(&mut self, now: Self) {
        (self.copies, self.lead) = (now.copies, now.lead);
    }
}
