//! The model reviewers: who is asked what, and what becomes of their answers.

mod budget;
mod emily;
mod ground;
mod merge;
mod nando;
mod part;
mod replies;
mod run;
mod session;
mod specialists;
mod triage;

pub(super) use run::{Outcome, run};

use crate::agents::Agents;
use crate::models::{Chooser, Client};
use crate::review::context::Patterns;
use crate::settings::Settings;
use crate::state::{Cache, Directives, History, Memory};

/// All that a review with models needs.
pub struct Squad<'a> {
    pub agents: Agents,
    pub chooser: &'a Chooser,
    pub client: Client<'a>,
    pub settings: &'a Settings,
    pub cache: Cache,
    pub memory: Memory,
    pub patterns: Patterns,
    pub directives: Directives,
    pub history: History,
    /// The text of `--intent`, or the title and description of a pull request.
    pub plan: Option<String>,
    /// How a cost over the budget is accepted, if not by a flag.
    pub approval: Option<String>,
    pub is_ci: bool,
}
