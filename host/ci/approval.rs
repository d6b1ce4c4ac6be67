//! The label that approves a cost over the budget, for one head commit.
//!
//! A label outlives a push. So it counts only if it came after the summary asked about that commit,
//! and the summary then remembers the approval in its place.

use anyhow::Result;

use super::marker::{Marker, SUMMARY};
use crate::forge::{Comment, Current, Forge};

pub(super) const LABEL: &str = "squad:approve-budget";

pub(super) fn is_label(name: &str) -> bool {
    name.eq_ignore_ascii_case(LABEL)
}

pub(super) fn is_given(forge: &dyn Forge, comments: &[Comment], head: &str) -> Result<bool> {
    let Some((summary, _)) = Marker::all(SUMMARY, comments).next() else { return Ok(false) };
    Ok(summary.get("approved") == head
        || summary.get("asked") == head && forge.current()?.labels.iter().any(|it| is_label(it)))
}

/// Takes the label off, so that it can be given again, and gives the summary's marker.
pub(super) fn settle(
    forge: &dyn Forge,
    current: &Current,
    earlier: Option<&Marker>,
    head: &str,
    is_approved: bool,
    asks: bool,
) -> Marker {
    let remove_label = || {
        let mut labels = current.labels.iter().filter(|label| is_label(label));
        labels.all(|label| forge.remove_label(label).is_ok())
    };
    let marker = Marker::new(SUMMARY);
    if is_approved {
        remove_label();
        return marker.with("approved", head);
    }
    // A label that came while this job ran answers the earlier question, and must stay.
    let has_asked = earlier.is_some_and(|earlier| earlier.get("asked") == head);
    if asks && (has_asked || remove_label()) { marker.with("asked", head) } else { marker }
}
