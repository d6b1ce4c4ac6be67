//! Which lessons recur, and what that calls for: a citation of a known pattern, or a candidate.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::gather::Lesson;
use super::{Candidate, Thresholds, Tie, cluster, wording};
use crate::state::{Citation, Keywords, Pattern};

pub(super) struct Survey<'a> {
    pub projects: &'a [Vec<String>],
    pub thresholds: Thresholds,
}

impl Survey<'_> {
    /// The lessons of each pattern, the ties, and the rest.
    pub fn sort_out<'a>(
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

    pub fn additions(&self, pattern: &Pattern, lessons: &[&Lesson]) -> Vec<Citation> {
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

    pub fn candidates(&self, lessons: &[&Lesson]) -> Vec<Candidate> {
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

pub fn by_project<'a>(lessons: &[&'a Lesson]) -> BTreeMap<usize, Vec<&'a Lesson>> {
    let mut projects: BTreeMap<usize, Vec<&Lesson>> = BTreeMap::new();
    lessons.iter().for_each(|lesson| projects.entry(lesson.project).or_default().push(lesson));
    projects
}

pub fn projects_of(citations: &[Citation]) -> Vec<String> {
    citations.iter().map(|citation| citation.project.clone()).collect()
}
