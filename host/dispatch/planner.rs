//! Has a lead agent split a goal into tasks, or decline to.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Plan;
use super::plan::allows_forks;
use crate::agents::Agent;
use crate::models::{Cancel, schema};
use crate::review::{Progress, block, cut};
use crate::sandbox::Plugins;
use crate::session::{Consultant, Inquiry, Session};
use crate::settings::Settings;
use crate::team::codebase_map::MAP_FILE;

const OUTPUT_TOKENS: u32 = 16_000;
const LISTING_BYTES: usize = 60_000;
const MAP_BYTES: usize = 8_000;

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    reason: String,
    tasks: Vec<Value>,
}

pub struct Planner<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
}

impl Planner<'_> {
    /// A plan that would be refused goes back to the planner, with the reason.
    pub fn split(&self, goal: &str, progress: &dyn Progress) -> Result<Plan> {
        let Self { session, settings, plugins } = *self;
        ensure!(!goal.trim().is_empty(), "the goal is empty");
        ensure!(
            settings.names_models(),
            "nobody can plan this. Name a model with `--provider`, or give the tasks with `--plan`"
        );
        let (task, agent) = (self.question(goal)?, Agent::planner());
        let inquiry = Inquiry {
            agent: &agent,
            task: &task,
            schema: &reply_schema(),
            needed: "tasks",
            output_tokens: OUTPUT_TOKENS,
        };
        let accept = |Reply { reason, tasks }| match tasks.len() {
            0 | 1 => Ok(Err(reason)),
            _ => Plan::check(Some(goal.into()), tasks.into(), session, settings)
                .map(Ok)
                .map_err(|problem| format!("{problem:#}")),
        };
        progress.begin("Planning", 0);
        let answer =
            Consultant::new(session, settings, plugins, Cancel::default())?.ask(&inquiry, accept);
        match answer.map_err(|stop| anyhow!("the planner gave no plan: {}", stop.message))?.value {
            Ok(plan) => Ok(plan),
            Err(reason) => {
                bail!("{}", format!("this doesn't need squad — do it directly. {reason}").trim())
            }
        }
    }

    fn question(&self, goal: &str) -> Result<String> {
        let Self { session, settings, .. } = *self;
        let is_ignored = settings.ignorer()?;
        let mut paths = session.workspace.repository()?.tracked()?;
        paths.retain(|path| !is_ignored(path));
        let map = session.project(settings).map(|project| project.read(MAP_FILE)).transpose()?;
        Ok(format!(
            "{}{}\nProfiles: {}. Forks are {}allowed.\n\nThe goal:\n\n{goal}\n",
            block("repository-files", "", &cut(&listing(&paths), LISTING_BYTES)),
            block("team-memory", MAP_FILE, &cut(&map.unwrap_or_default(), MAP_BYTES)),
            session.profiles()?.names().join(", "),
            if allows_forks() { "" } else { "not " },
        ))
    }
}

/// Every path, or if that is too long, the folders down to the greatest depth that fits.
fn listing(paths: &[String]) -> String {
    let down_to = |depth: usize| {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for path in paths {
            let end = path.match_indices('/').nth(depth).map_or(path.len(), |(end, _)| end + 1);
            *counts.entry(&path[..end]).or_default() += 1;
        }
        let line = |(path, files): (&str, usize)| match path.ends_with('/') {
            true => format!("{path} ({files} files)\n"),
            false => format!("{path}\n"),
        };
        counts.into_iter().map(line).collect::<String>()
    };
    let mut listings = [usize::MAX, 4, 3, 2, 1].into_iter().map(down_to);
    listings.find(|listing| listing.len() <= LISTING_BYTES).unwrap_or_else(|| down_to(0))
}

fn reply_schema() -> Value {
    let (text, texts) = (schema::text(), schema::list(schema::text()));
    let task = schema::object(json!({
        "title": text, "files": texts, "tools": texts, "type": schema::one_of(&["named", "fork"]),
        "profile": text, "validate": text,
    }));
    schema::object(json!({"reason": text, "tasks": schema::list(task)}))
}
