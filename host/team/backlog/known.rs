//! Finds the issues that belong to an item or a proposal. A number in a file proves nothing, and
//! anyone can copy a marker, so a marker counts with that number or from a teammate.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::subject::{BACKLOG, PROPOSAL, Subject, key_of};
use crate::forge::{Issue, Issues};

pub(super) struct Known<'a> {
    issues: &'a Issues,
    /// The keys of all that the files hold.
    in_use: HashSet<String>,
    by_key: HashMap<String, BTreeMap<u32, Issue>>,
    has_own: bool,
    teammates: HashMap<String, bool>,
}

impl<'a> Known<'a> {
    /// Goes by label, since a repository may have far more issues than ours.
    pub fn fetch(issues: &'a Issues, in_use: HashSet<String>) -> Result<Self> {
        let (by_key, teammates) = Default::default();
        let mut known = Self { issues, in_use, by_key, has_own: false, teammates };
        for label in [BACKLOG, PROPOSAL] {
            if known.in_use.iter().any(|key| key.starts_with(label)) {
                known.learn(issues.labelled(label)?);
            }
        }
        Ok(known)
    }

    /// Labels can be taken off, and are dropped for a token that cannot push.
    pub fn fetch_own(&mut self) -> Result<()> {
        self.has_own = true;
        self.issues.own().map(|own| self.learn(own))
    }

    fn learn(&mut self, issues: Vec<Issue>) {
        for issue in issues {
            if let Some(key) = key_of(&issue) {
                self.by_key.entry(key.into()).or_default().insert(issue.number, issue);
            }
        }
    }

    /// Oldest first. There are several if two people pushed at the same moment.
    pub fn of(&mut self, subject: &Subject) -> Result<Vec<Issue>> {
        let listed = self.by_key.get(&subject.key);
        match subject.recorded {
            Some(number) if listed.is_some_and(|all| all.contains_key(&number)) => {}
            Some(number) => {
                let issue = self.issues.get(number)?;
                if let Some(issue) = issue.filter(|issue| self.fits(subject, issue)) {
                    self.by_key.entry(subject.key.clone()).or_default().insert(number, issue);
                }
            }
            None if self.has_own => {}
            None => self.fetch_own()?,
        }
        let mut found = Vec::new();
        for issue in self.by_key.get(&subject.key).cloned().unwrap_or_default().into_values() {
            if subject.recorded == Some(issue.number) || self.is_teammate(issue.author())? {
                found.push(issue);
            }
        }
        Ok(found)
    }

    /// A proposal goes by its path. After a rename, it is known by its number and its title.
    fn fits(&self, subject: &Subject, issue: &Issue) -> bool {
        let was_renamed = |key: &str| {
            subject.kind == PROPOSAL
                && key.starts_with(PROPOSAL)
                && !self.in_use.contains(key)
                && issue.title == subject.title
        };
        key_of(issue).is_some_and(|key| key == subject.key || was_renamed(key))
    }

    fn is_teammate(&mut self, login: &str) -> Result<bool> {
        if !self.teammates.contains_key(login) {
            self.teammates.insert(login.into(), self.issues.is_teammate(login)?);
        }
        Ok(self.teammates[login])
    }
}
