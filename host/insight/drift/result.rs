//! What a check found. `drift --json` prints this.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

pub use crate::sandbox::SectionStatus as Status;
use crate::sandbox::{ComparedSection, SectionEdit};

#[derive(Default, Serialize)]
pub struct Drift {
    pub threshold: u8,
    /// Nothing for the built-in set.
    pub agents_folder: Option<String>,
    /// The worst first.
    pub per_agent: Vec<AgentDrift>,
    pub problems: Vec<Problem>,
    /// What was passed over, and needs no action.
    pub notices: Vec<String>,
    pub fixed: Vec<Fixed>,
    /// The system refused a write, as a full disk does.
    #[serde(skip)]
    pub has_failed: bool,
}

#[derive(Serialize)]
pub struct AgentDrift {
    pub agent: String,
    pub canonical: String,
    pub file: String,
    pub canonical_file: String,
    pub drift_score: f64,
    pub sections: Vec<Section>,
    /// Nothing if it is built in.
    #[serde(skip)]
    pub(super) path: Option<PathBuf>,
    /// What was compared.
    #[serde(skip)]
    pub(super) saved: Vec<u8>,
}

#[derive(Serialize)]
pub struct Section {
    pub section: String,
    #[serde(serialize_with = "by_name")]
    pub status: Status,
    pub similarity: u8,
    /// Of its heading in the agent.
    pub line: Option<u32>,
    pub canonical_line: u32,
    /// What to copy from where to where, if it is drifted or missing.
    pub fix: Option<String>,
    #[serde(skip)]
    pub edit: Option<SectionEdit>,
}

/// Why a file could not be compared, or could not be fixed.
#[derive(Serialize)]
pub struct Problem {
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Fixed {
    pub file: String,
    pub sections: Vec<String>,
    /// Nothing if it would be very long.
    pub diff: Option<String>,
    /// Nothing if git can restore the file.
    pub backup: Option<String>,
}

impl Drift {
    pub fn needs_action(&self) -> bool {
        !self.problems.is_empty() || self.drifted().next().is_some()
    }

    /// The agents with a section to copy, the worst first.
    pub fn drifted(&self) -> impl Iterator<Item = &AgentDrift> {
        self.per_agent.iter().filter(|agent| agent.to_copy().next().is_some())
    }

    /// Where the agents were found, for a sentence.
    pub fn place(&self) -> String {
        self.agents_folder.as_ref().map_or("the built-in set".into(), |it| format!("`{it}`"))
    }

    pub(super) fn has_subject(&self) -> bool {
        !self.per_agent.is_empty() || !self.problems.is_empty()
    }
}

impl AgentDrift {
    /// The sections that are drifted or missing.
    pub fn to_copy(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.status.needs_copy())
    }
}

impl Section {
    pub(super) fn new(compared: ComparedSection, reference: &str, agent: &str) -> Self {
        let ComparedSection { heading, status, similarity, reference_line, agent_line, fix } =
            compared;
        let mut section = Self {
            section: heading,
            status,
            similarity,
            line: agent_line,
            canonical_line: reference_line,
            fix: None,
            edit: fix.filter(|_| status.needs_copy()),
        };
        section.fix = status.needs_copy().then(|| {
            let (heading, place) = (&section.section, section.destination());
            format!("Copy \"## {heading}\" from {reference}:{reference_line} to {agent}, {place}")
        });
        section
    }

    /// Where in the agent its copy goes.
    pub fn destination(&self) -> String {
        match (&self.edit, self.line) {
            (Some(SectionEdit { start: 1, count: 0, .. }), _) => "at the top".into(),
            (Some(SectionEdit { start, count: 0, .. }), _) => format!("after line {}", start - 1),
            (Some(SectionEdit { start, count: 1, .. }), _) => format!("over line {start}"),
            (Some(SectionEdit { start, count, .. }), _) => {
                format!("over lines {start}-{}", start + count - 1)
            }
            (None, Some(line)) => format!("over the section on line {line}"),
            (None, None) => "as a new section".into(),
        }
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Synced => "SYNCED",
            Self::Modified => "MODIFIED",
            Self::Drifted => "DRIFTED",
            Self::Missing => "MISSING",
        }
    }
}

fn by_name<S: Serializer>(status: &Status, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(status.name())
}

impl Problem {
    pub(super) fn unreadable(file: &str, cause: &str) -> Self {
        Self { file: file.to_owned(), line: None, message: format!("cannot be read: {cause}") }
    }

    /// The file, with the line if there is one.
    pub fn place(&self) -> String {
        self.line.map_or(self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.message)
    }
}
