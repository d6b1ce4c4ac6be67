//! The committed dismissals of each repository, which is how a teammate's overturns arrive.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Log;
use crate::disk::Stamp;
use crate::state::{Case, Dismissals};

#[derive(Default)]
pub struct Dismissed(BTreeMap<PathBuf, OfRepository>);

struct OfRepository {
    projects: Vec<String>,
    stamp: Stamp,
    dismissals: Dismissals,
}

impl Dismissed {
    /// Reads those of the logs' repositories that have changed. Gives whether any has.
    pub fn catch_up(&mut self, logs: &[Log]) -> bool {
        let mut repositories: BTreeMap<&PathBuf, Vec<String>> = BTreeMap::new();
        for log in logs {
            let root = log.repository.iter();
            root.for_each(|root| repositories.entry(root).or_default().push(log.project.clone()));
        }
        let (mut old, mut has_changed) = (std::mem::take(&mut self.0), false);
        for (root, projects) in repositories {
            let stamp = Stamp::of(Dismissals::paths(root));
            let kept = old.remove(root).filter(|it| it.stamp == stamp && it.projects == projects);
            has_changed |= kept.is_none();
            let read = || OfRepository { projects, stamp, dismissals: Dismissals::load(root) };
            self.0.insert(root.clone(), kept.unwrap_or_else(read));
        }
        has_changed || !old.is_empty()
    }

    /// Each with the projects of its repository, of which there is at least one.
    pub(super) fn cases(&self) -> impl Iterator<Item = (&[String], &Case)> {
        self.0.values().flat_map(|it| it.dismissals.all().map(|case| (&*it.projects, case)))
    }

    pub(super) fn unreadable(&self) -> usize {
        self.0.values().map(|it| it.dismissals.notices.len()).sum()
    }
}
