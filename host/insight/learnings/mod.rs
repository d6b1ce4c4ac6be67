//! What recurs in the learnings of many projects: known patterns, and candidates for new ones.

mod cluster;
mod gather;
mod render;
mod wording;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use gather::{Gathered, Lesson, Tally};

use super::{Period, projects};
use crate::change::decode;
use crate::output::markdown_prose;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::Settings;
use crate::state::{Citation, Keywords, Pattern, PatternLibrary, events};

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

struct Survey<'a> {
    projects: &'a [Vec<String>],
    thresholds: Thresholds,
}

impl Survey<'_> {
    /// The lessons of each pattern, the ties, and the rest.
    fn sort_out<'a>(
        &self,
        lessons: &'a [Lesson],
        patterns: &[Pattern],
    ) -> (Vec<Vec<&'a Lesson>>, Vec<Tie>, Vec<&'a Lesson>) {
        let mut keywords = Keywords::of(patterns);
        let (mut matched, mut ties, mut rest) = (vec![Vec::new(); patterns.len()], vec![], vec![]);
        for lesson in lessons {
            match keywords.closest(&format!("{} and {}", lesson.text, lesson.kind))[..] {
                [] => rest.push(lesson),
                [only] => matched[only].push(lesson),
                ref several => ties.push(Tie {
                    project: self.projects[lesson.project][0].clone(),
                    learning: wording::summary(&lesson.text),
                    patterns: several.iter().map(|it| patterns[*it].title.clone()).collect(),
                }),
            }
        }
        (matched, ties, rest)
    }

    /// The lessons by project, or none if they are below the thresholds.
    fn recurring<'a>(&self, lessons: &[&'a Lesson]) -> BTreeMap<usize, Vec<&'a Lesson>> {
        let Thresholds { min_occurrences, min_projects } = self.thresholds;
        Some(by_project(lessons))
            .filter(|projects| lessons.len() >= min_occurrences && projects.len() >= min_projects)
            .unwrap_or_default()
    }

    fn additions(&self, pattern: &Pattern, lessons: &[&Lesson]) -> Vec<Citation> {
        let is_new = |project: usize| !self.projects[project].iter().any(|it| pattern.cites(it));
        let new = self.recurring(lessons).into_iter().filter(|(project, _)| is_new(*project));
        new.map(|(_, lessons)| {
            let best = lessons.iter().max_by_key(|lesson| (lesson.is_severe, lesson.day));
            self.citation(best.expect("a project is listed for its lessons"), &lessons)
        })
        .collect()
    }

    fn citation(&self, quoted: &Lesson, all: &[&Lesson]) -> Citation {
        Citation {
            project: self.projects[quoted.project][0].clone(),
            dates: wording::dates(all.iter().filter_map(|lesson| lesson.day)),
            summary: wording::summary(&quoted.text),
        }
    }

    fn candidates(&self, lessons: &[&Lesson]) -> Vec<Candidate> {
        let texts: Vec<_> = lessons.iter().map(|it| wording::first_sentence(&it.text)).collect();
        let candidate = |cluster: cluster::Cluster| {
            let members: Vec<&Lesson> = cluster.members.iter().map(|it| lessons[*it]).collect();
            let projects = self.recurring(&members).into_values();
            let citations: Vec<_> = projects.map(|all| self.citation(all[0], &all)).collect();
            let severe = members.iter().filter(|lesson| lesson.is_severe).count();
            (!citations.is_empty()).then(|| Candidate {
                title: wording::title(&members[0].text),
                terms: cluster.terms,
                projects: projects_of(&citations),
                occurrences: members.len(),
                classification: if 2 * severe >= members.len() { "BLOCKER" } else { "REVISE" },
                citations,
            })
        };
        let clusters = cluster::clusters(&texts, self.thresholds.min_occurrences);
        let mut candidates: Vec<_> = clusters.into_iter().filter_map(candidate).collect();
        candidates.sort_by_key(|it| Reverse((it.projects.len(), it.occurrences)));
        candidates
    }
}

fn by_project<'a>(lessons: &[&'a Lesson]) -> BTreeMap<usize, Vec<&'a Lesson>> {
    let mut projects: BTreeMap<usize, Vec<&Lesson>> = BTreeMap::new();
    lessons.iter().for_each(|lesson| projects.entry(lesson.project).or_default().push(lesson));
    projects
}

fn projects_of(citations: &[Citation]) -> Vec<String> {
    citations.iter().map(|citation| citation.project.clone()).collect()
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
