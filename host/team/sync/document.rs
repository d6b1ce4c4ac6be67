//! Works out what one Markdown file and the team's versions of it owe each other. It does no I/O.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::merge::{self, conflicts};
use super::versions::{Heads, Version, Versions};
use crate::digest;
use crate::state::HISTORY_FILE;
use crate::team::codebase_map::is_draft;

/// What a clone remembers of a file between syncs. It is saved before each step that it tells of,
/// and the next sync looks whether that step happened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Memo {
    /// The versions that its text builds on, unless one of the steps has happened.
    heads: Heads,
    write: Option<Write>,
    /// The id of a version that was sent.
    sent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Write {
    digest: String,
    heads: Heads,
    /// With a conflict, the text that it replaced. While nobody edits the file, the merge is done
    /// again from that, so a teammate's resolution arrives by itself.
    replaced: Option<String>,
}

pub(super) struct Plan {
    /// What the file is to hold.
    pub merged: String,
    /// The lines of `merged` that a person must settle. Nothing is sent until then.
    pub conflicts: Vec<[usize; 2]>,
    /// To be saved before the file is written.
    pub memo: Memo,
    /// The text to share, with the versions that it builds on.
    unsent: Option<(String, Heads)>,
}

impl Memo {
    /// The digest of the text that was about to be written.
    pub fn written(&self) -> Option<&str> {
        self.write.as_ref().map(|write| write.digest.as_str())
    }

    /// For when that write turns out not to have happened.
    pub fn unwritten(self) -> Self {
        Self { write: None, ..self }
    }
}

impl Plan {
    /// `local` is empty for a missing file, which deletes nothing for anyone.
    pub fn new(file: &str, local: &str, memo: &Memo, versions: &mut Versions, pulls: bool) -> Self {
        let (own, mut base) = match (&memo.write, &memo.sent) {
            (_, Some(sent)) if versions.has(sent) => (local, Heads::from([sent.clone()])),
            (Some(Write { replaced: Some(replaced), digest, .. }), _)
                if pulls && *digest == digest::of(local.as_bytes()) =>
            {
                (replaced.as_str(), memo.heads.clone())
            }
            (Some(write), _) => (local, write.heads.clone()),
            (None, _) => (local, memo.heads.clone()),
        };
        let mut unsettled = conflicts(own);
        if let Some(Write { replaced: Some(replaced), heads, .. }) = &memo.write
            && unsettled.is_empty()
            && heads.iter().all(|id| versions.has(id))
        {
            unsettled = merge::dividers_left(own, [replaced, &versions.text(heads)]);
        }
        if !unsettled.is_empty() {
            let memo = memo.clone();
            return Self { merged: local.into(), conflicts: unsettled, memo, unsent: None };
        }

        let heads = versions.heads();
        let theirs = versions.text(&heads);
        if !base.iter().all(|id| versions.has(id))
            || is_begun_anew(file, own, &versions.text(&base), &theirs)
        {
            base.clear();
        }
        let merged = merge::merge(&versions.text(&base), [&theirs, own], ["the team's", "yours"]);
        let conflicts = conflicts(&merged);
        let unsent = (conflicts.is_empty() && merged != *theirs).then(|| match pulls {
            true => (merged.clone(), heads.clone()),
            false => (own.to_owned(), base.clone()),
        });
        let replaced = (!conflicts.is_empty()).then(|| own.to_owned());
        let write = Write { digest: digest::of(merged.as_bytes()), heads, replaced };
        let memo = Memo { heads: base, write: Some(write), sent: None };
        Self { memo, merged, conflicts, unsent }
    }

    /// The version to send, if there is one, and what to save before it goes.
    pub fn to_send(&self, versions: &mut Versions) -> Option<(Version, Memo)> {
        let (text, parents) = self.unsent.as_ref()?;
        let version = versions.next(parents, text);
        let memo = Memo { heads: parents.clone(), write: None, sent: Some(version.id.clone()) };
        Some((version, memo))
    }

    /// The lines that sending would add to the team's text.
    pub fn added(&self, versions: &mut Versions) -> String {
        let edits = self
            .unsent
            .iter()
            .flat_map(|(text, parents)| merge::edits(&versions.text(parents), text));
        edits.map(|(_, new)| new).collect()
    }
}

/// Whether the file was deleted, and at most made again by `init` or a review. What it then lacks
/// is not something that anyone took out.
fn is_begun_anew(file: &str, own: &str, before: &str, theirs: &str) -> bool {
    let shares_no_line = || {
        let known: HashSet<&str> = before.lines().filter(|line| !line.trim().is_empty()).collect();
        !own.lines().any(|line| known.contains(line))
    };
    own.is_empty() || is_draft(own) && !is_draft(theirs) || file == HISTORY_FILE && shares_no_line()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PEOPLE: usize = 4;
    const START: &str = "- a\n- b\n- c\n- d\n";

    #[derive(Clone, Default)]
    struct Person {
        text: String,
        memo: Memo,
        /// What the remote held when they last looked.
        seen: usize,
    }

    #[derive(Default)]
    struct Team {
        people: [Person; PEOPLE],
        remote: Vec<Version>,
    }

    impl Team {
        fn start() -> Self {
            let mut team = Self::default();
            team.people[0].text = START.into();
            team.settle();
            team
        }

        /// With `is_stale`, others have pushed since they listed. It is killed after `steps` steps.
        fn sync(&mut self, who: usize, is_stale: bool, pulls: bool, steps: usize) {
            let person = &mut self.people[who];
            person.seen = if is_stale { person.seen } else { self.remote.len() };
            let mut versions = Versions::new(self.remote[..person.seen].to_vec());
            let plan = Plan::new("patterns.md", &person.text, &person.memo, &mut versions, pulls);
            for step in (if pulls { 0 } else { 2 })..steps {
                match (step, plan.to_send(&mut versions)) {
                    (0, _) => person.memo = plan.memo.clone().unwritten(),
                    (1, _) => (person.text, person.memo) = (plan.merged.clone(), plan.memo.clone()),
                    (2, Some((_, memo))) => person.memo = memo,
                    (3, Some((version, _))) => {
                        self.remote.push(version);
                        person.seen = self.remote.len();
                    }
                    _ => {}
                }
            }
        }

        /// Each in turn keeps both sides of any conflict. Gives whether there was one.
        fn settle(&mut self) -> bool {
            let mut had_conflict = false;
            for who in (0..3 * PEOPLE).map(|turn| turn % PEOPLE) {
                self.sync(who, false, true, 4);
                let text = &mut self.people[who].text;
                had_conflict |= !conflicts(text).is_empty();
                *text = text.split_inclusive('\n').filter(|line| line.starts_with('-')).collect();
                self.sync(who, false, true, 4);
            }
            had_conflict
        }
    }

    /// Who acts, at which line, and how their sync goes.
    fn turns() -> impl Strategy<Value = Vec<(usize, usize, bool, bool, usize)>> {
        let pulls = prop::bool::weighted(0.8);
        prop::collection::vec((0..PEOPLE, 0..40usize, any::<bool>(), pulls, 0..8usize), 1..25)
    }

    #[test]
    fn nothing_is_sent_while_any_part_of_a_marker_is_left() {
        let mut team = Team::start();
        team.people[0].text += "\nHeading\n=======\n";
        team.sync(0, false, true, 4);
        team.sync(1, false, true, 4);
        for who in [0, 1] {
            team.people[who].text = team.people[who].text.replace("- b", &format!("- b{who}"));
            team.sync(who, false, true, 4);
        }
        let (marked, sent) = (team.people[1].text.clone(), team.remote.len());
        let divided: String =
            marked.split_inclusive('\n').filter(|it| !it.contains("squad")).collect();
        let formatted = marked.replace("<<<<<<<", "# <<<<<<<").replace(">>>>>>>", "> > > > > > >");
        for (text, more) in
            [(formatted, 0), (divided.clone(), 0), (divided.replacen("=======\n", "", 1), 1)]
        {
            team.people[1].text = text.clone();
            team.sync(1, false, true, 4);
            team.sync(1, false, false, 4);
            assert_eq!((team.remote.len(), &team.people[1].text), (sent + more, &text));
        }
    }

    proptest! {
        #![proptest_config(mangle::seeded(256))]

        #[test]
        fn additions_converge_with_none_lost_or_doubled(turns in turns()) {
            let mut team = Team::start();
            for (number, &(who, _, is_stale, pulls, steps)) in turns.iter().enumerate() {
                team.people[who].text += &format!("- new {number}\n");
                team.sync(who, is_stale, pulls, steps);
            }
            prop_assert!(!team.settle());
            let text = &team.people[0].text;
            prop_assert!(team.people.iter().all(|person| person.text == *text));
            for number in 0..turns.len() {
                prop_assert_eq!(text.matches(&format!("- new {number}\n")).count(), 1, "{}", text);
            }
        }

        #[test]
        fn rewritten_lines_converge_with_no_word_lost(turns in turns()) {
            let mut team = Team::start();
            for (number, &(who, line, is_stale, pulls, steps)) in turns.iter().enumerate() {
                let text = &mut team.people[who].text;
                let ends: Vec<usize> = (text.match_indices('\n').map(|(end, _)| end))
                    .filter(|end| text[..*end].rsplit('\n').next().unwrap().starts_with('-'))
                    .collect();
                text.insert_str(ends[line % ends.len()], &format!(" [{number}]"));
                team.sync(who, is_stale, pulls, steps);
            }
            team.settle();
            let text = &team.people[0].text;
            prop_assert!(team.people.iter().all(|person| person.text == *text));
            for number in 0..turns.len() {
                prop_assert!(text.contains(&format!("[{number}]")), "{} is not in {}", number, text);
            }
        }
    }
}
