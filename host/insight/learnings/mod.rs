//! What recurs in the learnings of many projects: known patterns, and candidates for new ones.

mod cluster;
mod gather;
mod render;
mod survey;
mod wording;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use gather::{Gathered, Lesson, Tally};
use survey::{Survey, by_project, projects_of};

use super::{Period, projects};
use crate::change::decode;
use crate::output::markdown_prose;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::Settings;
use crate::state::{Citation, Pattern, PatternLibrary, events};

pub struct Request<'a> {
    pub roots: &'a [PathBuf],
    pub period: Period,
    pub thresholds: Thresholds,
    pub dry_run: bool,
}

#[derive(Clone, Copy, Serialize)]
pub struct Thresholds {
    pub min_occurrences: usize,
    pub min_projects: usize,
}

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    tally: Tally,
    period: Period,
    #[serde(flatten)]
    thresholds: Thresholds,
    dry_run: bool,
    /// The library's file, which the first citation makes.
    library: String,
    known_patterns: Vec<Known>,
    known_pattern_updates: Vec<Update>,
    ties: Vec<Tie>,
    candidates: Vec<Candidate>,
    /// What a dry run would change.
    diff: Option<String>,
}

#[derive(Serialize)]
struct Known {
    pattern: String,
    occurrences: usize,
    projects: Vec<String>,
}

#[derive(Serialize)]
struct Update {
    pattern: String,
    new_projects: Vec<String>,
    citations: Vec<Citation>,
    applied: bool,
}

/// A learning that fits several patterns equally, and counts for none.
#[derive(Serialize)]
struct Tie {
    project: String,
    learning: String,
    patterns: Vec<String>,
}

#[derive(Serialize)]
struct Candidate {
    title: String,
    terms: Vec<String>,
    projects: Vec<String>,
    occurrences: usize,
    classification: &'static str,
    citations: Vec<Citation>,
}

pub fn run(session: &Session, request: &Request) -> Result<Outcome> {
    let Request { roots, period, thresholds, dry_run } = *request;
    let library = session.pattern_library()?;
    // No repository's settings may switch the masking off.
    let plugins = Plugins::built_in(&Settings::default(), session.cache("plugins"));
    let found = projects::below_or_at_home(session, roots)?;
    let Gathered { tally, projects, lessons } = gather::gather(&found, period, plugins.secrets())?;
    let (library, log) =
        if dry_run { (library, None) } else { library.lock().map(|(it, log)| (it, Some(log)))? };

    let survey = Survey { projects: &projects, thresholds };
    let (matched, ties, rest) = survey.sort_out(&lessons, &library.patterns);
    let with_lessons = || library.patterns.iter().zip(&matched);
    let additions: Vec<_> = with_lessons().map(|(it, all)| survey.additions(it, all)).collect();
    let added: usize = additions.iter().map(Vec::len).sum();
    let mut diff = None;
    if added > 0 {
        let bytes =
            library.citing(&additions.iter().map(|it| in_markdown(it)).collect::<Vec<_>>())?;
        if dry_run {
            diff = Some(plugins.secrets().masked(&patch(&library, &bytes))?);
        } else {
            library.replace(&bytes)?;
        }
    }
    let candidates = survey.candidates(&rest);
    if let Some(log) = log {
        let line = json!({
            "ts": events::now(), "period": period, "projects_scanned": tally.projects_scanned,
            "learnings_total": tally.learnings_total, "citations_added": added,
            "candidates": candidates.len(),
        });
        log.append([line.to_string()])?;
    }

    let known = |(pattern, lessons): (&Pattern, &Vec<&Lesson>)| Known {
        pattern: pattern.title.clone(),
        occurrences: lessons.len(),
        projects: by_project(lessons).into_keys().map(|it| projects[it][0].clone()).collect(),
    };
    let update = |(pattern, citations): (&Pattern, Vec<Citation>)| Update {
        pattern: pattern.title.clone(),
        new_projects: projects_of(&citations),
        citations,
        applied: !dry_run,
    };
    let updates = library.patterns.iter().zip(additions).filter(|(_, new)| !new.is_empty());
    Ok(Outcome {
        tally,
        period,
        thresholds,
        dry_run,
        library: library.destination().display().to_string(),
        known_patterns: with_lessons().map(known).collect(),
        known_pattern_updates: updates.map(update).collect(),
        ties,
        candidates,
        diff,
    })
}

fn in_markdown(citations: &[Citation]) -> Vec<Citation> {
    let escaped = |it: &Citation| Citation { summary: markdown_prose(&it.summary), ..it.clone() };
    citations.iter().map(escaped).collect()
}

fn patch(library: &PatternLibrary, new: &[u8]) -> String {
    let path = library.destination().display().to_string();
    let old_path = library.bytes().map_or("/dev/null".into(), |_| path.clone());
    let (old, new) = (decode(library.bytes().unwrap_or_default()), decode(new));
    let mut options = diffy::DiffOptions::new();
    options.set_original_filename(old_path).set_modified_filename(path);
    options.create_patch(&old, &new).to_string()
}
