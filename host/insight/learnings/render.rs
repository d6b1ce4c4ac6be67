//! The outcome as Markdown, or as aligned text for a terminal.

use super::{Candidate, Known, Outcome, Tally, Thresholds, Tie};
use crate::insight::Period;
use crate::output::{Layout, Page, code_span, markdown_prose, one_line};
use crate::state::Citation;
use crate::wording::{count, some_of};

const MOST_ROWS: usize = 25;
const MOST_PROJECTS: usize = 8;

impl Outcome {
    pub fn render(&self, layout: Layout) -> String {
        let mut parts = vec![self.overview().render(layout)];
        let mut section = |title: &str, body: String| {
            parts.push(if layout != Layout::Markdown {
                format!("{title}\n{}", textwrap::indent(&body, "  "))
            } else {
                format!("## {title}\n\n{body}")
            });
        };
        if !self.known_pattern_updates.is_empty() {
            let title = if self.dry_run { "Citations to add" } else { "Citations added" };
            section(title, self.changes(layout));
        }
        section("Candidates for promotion", self.proposals(layout));
        parts.join("\n")
    }

    fn overview(&self) -> Page {
        let mut page = Page::default();
        let Tally { projects_scanned, learnings_total, .. } = self.tally;
        page.line(&if projects_scanned == 0 {
            "No project has learnings yet. Reviews with a model record them in \
             `.review-squad/<project>/learnings.jsonl`."
                .into()
        } else {
            let (learnings, projects) =
                (count(learnings_total, "learning"), count(projects_scanned, "project"));
            format!("{learnings} in {projects}, over {}.", self.period.words())
        });
        let left_out = self.left_out();
        if !left_out.is_empty() {
            page.line(&format!("Left out: {}.", left_out.join(", ")));
        }
        self.tally.unreadable_files.iter().for_each(|file| page.line(&format!("In {file}.")));
        if self.ties.len() > MOST_ROWS {
            let ties = self.ties.len();
            page.line(&format!("{MOST_ROWS} of {ties} ties are shown; `--json` has all."));
        }
        let known = |Known { pattern, occurrences, projects }: &Known| {
            [pattern.clone(), occurrences.to_string(), some_of(projects, MOST_PROJECTS)]
        };
        let patterns = self.known_patterns.iter().filter(|_| learnings_total > 0);
        page.table("Known patterns", ["Pattern", "Occurrences", "Projects"], patterns.map(known));
        let tie = |Tie { project, learning, patterns }: &Tie| {
            [project.clone(), patterns.join("; "), learning.clone()]
        };
        page.table(
            "Ties, which count for no pattern",
            ["Project", "Fits equally", "Learning"],
            self.ties.iter().take(MOST_ROWS).map(tie),
        );
        page
    }

    fn left_out(&self) -> Vec<String> {
        let tally = &self.tally;
        let undated = if self.period == Period::All { 0 } else { tally.undated_records };
        let kinds = [
            (tally.unreadable_files.len(), "unreadable file"),
            (tally.unreadable_records, "unreadable record"),
            (tally.duplicate_records, "duplicate record"),
            (tally.outside_period, "older record"),
            (undated, "undated record"),
        ];
        kinds
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(n, kind)| count(n, kind))
            .collect()
    }

    fn changes(&self, layout: Layout) -> String {
        let mut page = Page::default();
        if let Some(diff) = &self.diff {
            page.line(&format!("A real run would write this to `{}`:", self.library));
            page.code(diff.replace("\r\n", "\n").trim_end_matches('\n'));
            return page.render(layout);
        }
        page.line(&format!("In `{}`:", self.library));
        let updates = self.known_pattern_updates.iter();
        let entries = updates.map(|it| entry(&it.pattern, None, &it.citations, layout));
        page.render(layout) + &entries.collect::<String>()
    }

    fn proposals(&self, layout: Layout) -> String {
        let Thresholds { min_occurrences, min_projects } = self.thresholds;
        let mut page = Page::default();
        page.line(&match self.candidates.len() {
            0 => format!(
                "None: no other subject has {} in {}.",
                count(min_occurrences, "occurrence"),
                count(min_projects, "project")
            ),
            _ => format!("To promote one, write it as a pattern in `{}`.", self.library),
        });
        if self.candidates.len() > MOST_ROWS {
            let all = self.candidates.len();
            page.line(&format!(
                "The {MOST_ROWS} most widespread of {all} follow; `--json` has all."
            ));
        }
        let proposal = |candidate: &Candidate| {
            let facts = format!(
                "{} in {}. Suggested classification: {}. Keywords: {}.",
                count(candidate.occurrences, "occurrence"),
                count(candidate.projects.len(), "project"),
                candidate.classification,
                candidate.terms.join(", ")
            );
            entry(&candidate.title, Some(&facts), &candidate.citations, layout)
        };
        let proposals = self.candidates.iter().take(MOST_ROWS).map(proposal);
        page.render(layout) + &proposals.collect::<String>()
    }
}

/// A title with its citations.
fn entry(title: &str, facts: Option<&str>, citations: &[Citation], layout: Layout) -> String {
    let (shown, others) = citations.split_at(citations.len().min(MOST_PROJECTS));
    let others = (!others.is_empty()).then(|| format!("and {} more", others.len()));
    if layout == Layout::Markdown {
        let item = |Citation { project, dates, summary }: &Citation| {
            format!("{} ({dates}) — {}", code_span(project), markdown_prose(summary))
        };
        let list: String =
            shown.iter().map(item).chain(others).map(|it| format!("- {it}\n")).collect();
        let facts = facts.map(|facts| markdown_prose(facts) + "\n\n").unwrap_or_default();
        return format!("\n### {}\n\n{facts}{list}", markdown_prose(title));
    }
    let names = shown.iter().map(|it| it.project.chars().count()).max().unwrap_or(0);
    let spans = shown.iter().map(|it| it.dates.len()).max().unwrap_or(0);
    let row = |Citation { project, dates, summary }: &Citation| {
        format!("{project:names$}  {dates:spans$}  {summary}")
    };
    let rows = facts.map(str::to_owned).into_iter().chain(shown.iter().map(row)).chain(others);
    let rows: String = rows.map(|row| format!("  {}\n", one_line(&row))).collect();
    format!("\n{}\n{rows}", one_line(title))
}
