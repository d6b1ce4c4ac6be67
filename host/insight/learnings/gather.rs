//! Reads the learnings of many projects, each once and with its secrets masked.

use std::collections::HashMap;

use anyhow::{Context, Result};
use jiff::civil::Date;
use serde::Serialize;

use crate::change::Text;
use crate::finding::KnownSecrets;
use crate::insight::Period;
use crate::insight::clones::{name, with_clones};
use crate::parallel;
use crate::sandbox::Reviewer;
use crate::state::{LEARNINGS_FILE, Learning, Project, day_of, parse_time};

/// One call of the scanner for each learning would take longer than all the rest.
const SCANNED_TOGETHER: usize = 500;

pub struct Gathered {
    pub tally: Tally,
    /// The names of each project. The first is the one that it is cited by.
    pub projects: Vec<Vec<String>>,
    pub lessons: Vec<Lesson>,
}

/// What became of the records.
#[derive(Default, Serialize)]
pub struct Tally {
    pub projects_scanned: usize,
    /// The readable records of the period, each counted once.
    pub learnings_total: usize,
    pub unreadable_records: usize,
    /// Copies in another clone.
    pub duplicate_records: usize,
    pub outside_period: usize,
    /// With no date that can be read. Any period but `all` leaves them out.
    pub undated_records: usize,
    pub unreadable_files: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Lesson {
    /// An index of `projects`.
    pub project: usize,
    pub day: Option<Date>,
    pub text: String,
    pub kind: String,
    pub is_severe: bool,
}

pub fn gather(found: &[Project], period: Period, secrets: &Reviewer) -> Result<Gathered> {
    let found = found.iter().filter(|it| it.path(LEARNINGS_FILE).symlink_metadata().is_ok());
    let projects = with_clones(found.collect());
    let mut tally = Tally { projects_scanned: projects.len(), ..Tally::default() };
    let first_day = period.start().map(day_of);
    let mut lessons = Vec::new();
    for (project, clones) in projects.iter().enumerate() {
        for learning in read_once(clones, &mut tally) {
            let day = parse_time(&learning.date).map(day_of);
            tally.undated_records += usize::from(day.is_none());
            if day < first_day {
                tally.outside_period += usize::from(day.is_some());
                continue;
            }
            let severity =
                learning.severity.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
            let is_severe = ["high", "critical", "blocker"].contains(&severity.as_str());
            let Learning { learning: text, kind, .. } = learning;
            lessons.push(Lesson { project, day, text, kind, is_severe });
        }
    }
    tally.learnings_total = lessons.len();
    // Syncing may order the records of a file in any way.
    lessons.sort();

    let names = |clones: &Vec<&Project>| clones.iter().map(|it| name(it)).collect();
    let mut projects: Vec<Vec<String>> = projects.iter().map(names).collect();
    let texts = lessons.iter_mut().map(|lesson| &mut lesson.text);
    mask(texts.chain(projects.iter_mut().flatten()).collect(), secrets)
        .context("cannot mask the secrets in the learnings")?;
    Ok(Gathered { tally, projects, lessons })
}

/// A record that one file repeats happened again. One that another clone repeats did not.
fn read_once(clones: &[&Project], tally: &mut Tally) -> Vec<Learning> {
    let mut learnings = Vec::new();
    let mut taken: HashMap<String, usize> = HashMap::new();
    for clone in clones {
        let log = clone.read(LEARNINGS_FILE).unwrap_or_else(|error| {
            tally.unreadable_files.push(format!("{}: {error:#}", clone.root.display()));
            Text::default()
        });
        let mut met: HashMap<String, usize> = HashMap::new();
        for record in Learning::all_in(&log) {
            let Some(learning) = record else {
                tally.unreadable_records += 1;
                continue;
            };
            let identity = learning.identity();
            let times = met.entry(identity.clone()).or_default();
            *times += 1;
            let taken = taken.entry(identity).or_default();
            if *times > *taken {
                *taken = *times;
                learnings.push(learning);
            } else {
                tally.duplicate_records += 1;
            }
        }
    }
    learnings
}

/// A secret that the scanner knows by its name in one text is masked in all.
fn mask(texts: Vec<&mut String>, secrets: &Reviewer) -> Result<()> {
    let batches = texts.chunks(SCANNED_TOGETHER);
    let joined = |batch: &[&mut String]| batch.iter().flat_map(|it| [it.as_str(), "\n"]).collect();
    let batches: Vec<Text> = batches.map(joined).map(Text::exact).collect();
    let places = parallel::map(&batches, |batch| secrets.secrets_in("text.txt", batch));
    let places = places.into_iter().collect::<Result<Vec<_>>>()?;
    let known = KnownSecrets::default();
    batches.iter().zip(&places).for_each(|(batch, places)| known.add(batch, places));
    let masker = known.masker();
    let masked: String =
        batches.iter().zip(places).map(|(batch, places)| masker.mask_with(batch, places)).collect();
    let mut start = 0;
    for text in texts {
        let end = start + text.len();
        text.replace_range(.., &masked[start..end]);
        start = end + 1;
    }
    Ok(())
}
