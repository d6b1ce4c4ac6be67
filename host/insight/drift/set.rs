//! The agents and references of one folder, and their way through the plugin.

use anyhow::{Context, Result, ensure};

use super::folder::{Folder, SHARED};
use super::{AgentDrift, Drift, Problem, Section};
use crate::agents::{self, FILE_LIMIT};
use crate::sandbox::{DriftDocument, Plugins};

const MOST_FILES: usize = 2000;
const MOST_BYTES: usize = 32 << 20;

pub(super) struct Set {
    /// Nothing for the built-in set.
    folder: Option<Folder>,
    pub agents: Vec<Prompt>,
    pub references: Vec<Prompt>,
}

pub(super) struct Prompt {
    pub name: String,
    /// As reports name it.
    pub file: String,
    /// Nothing if it is built in.
    file_name: Option<String>,
    /// Or why it cannot be read.
    bytes: Result<Vec<u8>, String>,
}

impl Set {
    pub fn built_in() -> Self {
        let (agents, references) = (built_in(&agents::BUILT_IN), built_in(&agents::REFERENCES));
        Self { folder: None, agents, references }
    }

    /// Nothing for a folder with no reference, whose other files are then not read.
    pub fn read(folder: Folder) -> Result<Option<Self>> {
        Self::with_agents(folder, |folder| read_all(folder, ""))
    }

    pub fn of_one(folder: Folder, file_name: &str, bytes: &[u8]) -> Result<Option<Self>> {
        Self::with_agents(folder, |folder| {
            ensure!(bytes.len() <= FILE_LIMIT, "it is larger than {} MiB", FILE_LIMIT >> 20);
            Ok(vec![Prompt::new(folder, file_name, Ok(bytes.to_vec()))])
        })
    }

    fn with_agents(
        folder: Folder,
        agents: impl FnOnce(&Folder) -> Result<Vec<Prompt>>,
    ) -> Result<Option<Self>> {
        let mut references = read_all(&folder, SHARED).context("`_shared/`")?;
        if folder.holds_overrides() {
            references.extend(built_in(&agents::REFERENCES));
        }
        if references.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { agents: agents(&folder)?, references, folder: Some(folder) }))
    }

    pub fn compare(&self, plugins: &Plugins, threshold: u8) -> Result<Drift> {
        let [agents, references] = [&self.agents, &self.references]
            .map(|prompts| prompts.iter().map(Prompt::document).collect::<Vec<_>>());
        let outcome = plugins.drift.compare(&agents, &references, threshold)?;
        let folder = self.folder.as_ref();
        let mut drift = Drift {
            threshold,
            agents_folder: folder.map(|it| it.shown.clone()),
            ..Drift::default()
        };

        let mut unread: Vec<_> = self.agents.iter().map(Prompt::fault).collect();
        drift.problems.extend(self.references.iter().filter_map(Prompt::fault));
        for comparison in outcome.ranking {
            let agent = &self.agents[comparison.agent as usize];
            let reference = &self.references[comparison.reference as usize];
            drift.problems.extend(unread[comparison.agent as usize].take());
            let Ok(saved) = &agent.bytes else { continue };
            if comparison.sections.is_empty() && reference.bytes.is_ok() {
                let (from, to) = (&reference.file, &agent.name);
                drift.notices.push(format!("`{from}` has no `##` section to compare `{to}` with"));
            }
            let section = |compared| Section::new(compared, &reference.file, &agent.file);
            drift.per_agent.push(AgentDrift {
                agent: agent.name.clone(),
                canonical: reference.name.clone(),
                file: agent.file.clone(),
                canonical_file: reference.file.clone(),
                drift_score: (comparison.score * 100.0).round() / 100.0,
                sections: comparison.sections.into_iter().map(section).collect(),
                path: folder.zip(agent.file_name.as_ref()).map(|(it, name)| it.path().join(name)),
                saved: saved.clone(),
            });
        }
        drift.problems.extend(outcome.problems.into_iter().map(|problem| Problem {
            file: self.agents[problem.agent as usize].file.clone(),
            line: Some(problem.line),
            message: problem.message,
        }));
        // By their names, these belong to no reference.
        drift.notices.extend(unread.iter().flatten().map(Problem::to_string));
        Ok(drift)
    }
}

impl Prompt {
    /// `file_name` is relative to the folder.
    fn new(folder: &Folder, file_name: &str, bytes: Result<Vec<u8>, String>) -> Self {
        let last = file_name.rsplit('/').next().unwrap_or(file_name);
        Self {
            name: agents::name_of(last).unwrap_or(last).to_owned(),
            file: format!("{}/{file_name}", folder.shown),
            file_name: Some(file_name.to_owned()),
            bytes,
        }
    }

    fn document(&self) -> DriftDocument {
        DriftDocument {
            name: self.name.clone(),
            text: self.bytes.as_deref().map(agents::text_of).unwrap_or_default(),
            built_in: self.file_name.is_none(),
        }
    }

    fn fault(&self) -> Option<Problem> {
        self.bytes.as_ref().err().map(|cause| Problem::unreadable(&self.file, cause))
    }
}

fn built_in(all: &[(&str, &str)]) -> Vec<Prompt> {
    let prompt = |&(name, text): &(&str, &str)| Prompt {
        name: name.to_owned(),
        file: format!("built-in {name}.md"),
        file_name: None,
        bytes: Ok(text.into()),
    };
    all.iter().map(prompt).collect()
}

fn read_all(folder: &Folder, below: &str) -> Result<Vec<Prompt>> {
    let names = folder.list(below)?;
    ensure!(names.len() <= MOST_FILES, "it has more than {MOST_FILES} Markdown files");
    let mut total = 0;
    let read = |name: String| {
        let file_name = if below.is_empty() { name } else { format!("{below}/{name}") };
        let bytes = folder.read(&file_name).map_err(|error| error.to_string());
        total += bytes.as_ref().map_or(0, Vec::len);
        ensure!(total <= MOST_BYTES, "it has more than {} MiB of Markdown", MOST_BYTES >> 20);
        // No text holds NUL, but UTF-16 that lacks its byte-order mark seems to.
        let bytes = bytes.and_then(|bytes| match agents::text_of(&bytes).contains('\0') {
            true => Err("it is not text. Save it as UTF-8".to_owned()),
            false => Ok(bytes),
        });
        Ok(Prompt::new(folder, &file_name, bytes))
    };
    names.into_iter().map(read).collect()
}
