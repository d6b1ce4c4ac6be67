//! The agents: prompts in Markdown, built in or from `.squad/agents/`.

mod file;
pub mod parts;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use globset::GlobSet;
use serde::Deserialize;

use crate::change::{Text, decode};
use crate::disk::Files;
use crate::finding::Mode;

pub const FOLDER: &str = ".squad/agents";
pub const FILE_LIMIT: usize = 1 << 20;

macro_rules! built_in {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../../", $folder, "/", $name, ".md")))),*]
    };
}

// After the macro, which it uses.
mod profiles;
#[cfg(test)]
mod properties;
pub use profiles::Profiles;

/// Each name, with its text.
pub const BUILT_IN: [(&str, &str); 9] = built_in!(
    "agents":
    "father-christmas-review",
    "jared-review",
    "jared-audit",
    "stevey-boy-choi-review",
    "pm-cory-review",
    "nando-review",
    "emily-review",
    "classifier",
    "note-splitter"
);
pub const REFERENCES: [(&str, &str); 4] = built_in!(
    "agents/_shared":
    "father-christmas-craft",
    "jared-security-intelligence",
    "nando-intelligence",
    "stevey-design-principles"
);

#[derive(Clone, Debug, Default)]
pub struct Agent {
    /// Its file's name, without `.md`.
    pub name: String,
    /// Whom its findings are credited to.
    pub reviewer: String,
    pub title: String,
    pub emoji: String,
    pub description: String,
    /// Words that make a work request its own. With none, those of the description do.
    pub topics: Vec<String>,
    pub role: Option<Role>,
    /// A model's id, or the name of a tier.
    pub model: Option<String>,
    pub modes: Vec<Mode>,
    /// It reads only these files. Nothing means all.
    pub paths: Option<GlobSet>,
    /// It reads only the files that would make a change deep, if there are any.
    pub high_risk_only: bool,
    pub body: String,
    /// Its file in the repository, unless it is built in as it is.
    pub source: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Lead,
    Designer,
    #[serde(alias = "reviewer")]
    Specialist,
    Tester,
    Scribe,
}

pub struct Agents {
    /// Those who raise findings chunk by chunk, the built-in ones first.
    pub specialists: Vec<Agent>,
    pub nando: Agent,
    pub emily: Agent,
    pub classifier: Agent,
    pub note_splitter: Agent,
    pub notices: Vec<String>,
}

impl Agents {
    /// A file in the repository replaces the text of the built-in agent of its name, and whichever
    /// keys it sets. Any other is a new specialist.
    pub fn load(repository: &dyn Files) -> Result<Self> {
        let mut notices = Vec::new();
        let mut agents = Vec::new();
        for (name, text) in BUILT_IN {
            agents.push(file::read(Agent::named(name), text, &mut notices)?);
        }
        for file_name in repository.list(Path::new(FOLDER)).context(FOLDER)? {
            let Some(name) = name_of(&file_name) else { continue };
            let source = format!("{FOLDER}/{file_name}");
            // The name goes into a header and a variable.
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
            ensure!(
                is_plain && !name.is_empty(),
                "{source}: name the file with ASCII letters, digits and `-`"
            );
            let bytes = repository
                .read(Path::new(&source), FILE_LIMIT)
                .context(source.clone())?
                .unwrap_or_default();

            let known =
                agents.iter().position(|agent: &Agent| agent.name.eq_ignore_ascii_case(name));
            let base = known.map_or_else(|| Agent::named(name), |index| agents[index].clone());
            let base = Agent { source: Some(source.clone()), ..base };
            let agent = file::read(base, &text_of(&bytes), &mut notices).context(source.clone())?;
            match known {
                Some(index) => agents[index] = agent,
                // A profile for `dispatch`.
                None if agent.modes.is_empty() && name.ends_with("-implement") => {}
                None if agent.modes.is_empty() => {
                    notices.push(format!("{source} declares no `modes`, so it reviews nothing"))
                }
                None => agents.push(agent),
            }
        }
        let mut take = |name| {
            agents
                .remove(agents.iter().position(|agent| agent.name == name).expect("it is built in"))
        };
        let (nando, emily, classifier) =
            (take("nando-review"), take("emily-review"), take("classifier"));
        let note_splitter = take("note-splitter");
        Ok(Self { specialists: agents, nando, emily, classifier, note_splitter, notices })
    }

    /// All who take part in a review, in the order in which they speak.
    pub fn reviewers(&self) -> impl Iterator<Item = &Agent> {
        self.specialists.iter().chain([&self.nando, &self.emily])
    }
}

/// Nothing for a file that holds no prompt.
pub fn name_of(file_name: &str) -> Option<&str> {
    let (name, extension) = file_name.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("md") && !name.eq_ignore_ascii_case("readme")).then_some(name)
}

/// With `\n` line ends, however the prompt was saved.
pub fn text_of(bytes: &[u8]) -> String {
    Text::new(&decode(bytes)).replace('\r', "\n")
}

/// The name and the whole file of a built-in agent.
pub fn built_in(name: &str) -> Result<(&'static str, &'static str)> {
    let found = BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.with_context(|| {
        format!("`{name}` is not one of {}", BUILT_IN.map(|(known, _)| known).join(", "))
    })
}

impl Agent {
    /// The agent that this text would make, in a file of that name without `.md`.
    pub fn from_prompt(name: &str, text: &str) -> Result<Self> {
        let mut base = Self::named(name);
        if let Ok((name, text)) = built_in(name) {
            base = file::read(Self::named(name), text, &mut Vec::new())?;
        }
        file::read(base, text, &mut Vec::new())
    }

    fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            reviewer: name.into(),
            title: name.into(),
            emoji: "🔎".into(),
            ..Self::default()
        }
    }
}
