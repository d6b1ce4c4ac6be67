//! Shows what is in effect and why. It calls no provider.

use anyhow::Result;
use serde_json::{Value, json};

use super::flags::ExplainFlags;
use super::{Exit, terminal};
use crate::agents::{Agent, Agents};
use crate::finding::Mode;
use crate::models::{Access, Chooser};
use crate::output::{Layout, Page, code_span};
use crate::sandbox::Plugins;
use crate::session::{Session, variable};
use crate::settings::{Loaded, Provider, Settings};
use crate::state::events::EVENTS_FILE;
use crate::state::{Dismissals, History, Judges};

pub fn run(flags: &ExplainFlags) -> Result<Exit> {
    let session = Session::open()?;
    let Loaded { settings, origins, notices: mut problems, is_trusted, .. } =
        flags.settings(&session)?;
    let root = &session.workspace.root;
    let (chooser, agents, dismissals) =
        (Chooser::new(&settings)?, Agents::load(root)?, Dismissals::load(root));
    let plugins = session.plugins(&settings)?;
    problems.extend(agents.notices.iter().chain(&dismissals.notices).cloned());

    let mut providers = Vec::new();
    for &provider in &chooser.providers {
        let (state, is_ready) = Access::to(provider, &settings, &variable).map_or_else(
            |error| (format!("{error:#}"), false),
            |access| readiness(provider, &access),
        );
        problems.extend((!is_ready).then(|| format!("{}: {state}", provider.name())));
        providers.push([provider.name().to_owned(), state]);
    }
    if let Some(&first) = chooser.providers.first()
        && let Ok(access) = Access::to(first, &settings, &variable)
        && let Err(error) = chooser.check_gateway(&access)
    {
        problems.push(error.to_string());
    }

    let mut page = Page::default();
    let trust = if is_trusted {
        "All of its settings are in effect"
    } else {
        "Some of its settings wait for `squad-host trust`"
    };
    page.line(&format!("The project is in {}. {trust}.", code_span(&root.to_string_lossy())));
    let offline: Vec<_> = plugins.reviewers.iter().map(|reviewer| reviewer.name()).collect();
    page.line(&format!("Offline reviewers: {}.", offline.join(", ")));
    if providers.is_empty() {
        page.line("No provider is named, so no model is used. `squad-host init --provider NAME` sets one up.");
    }
    page.table("Providers", ["Provider", "State"], providers);
    let agent_rows = agents.reviewers().map(|agent| agent_row(agent, &agents, &chooser));
    page.table("Agents", ["Agent", "Modes", "Model", "From"], agent_rows);
    let is_markdown = !flags.json && terminal::layout() == Layout::Markdown;
    let setting_rows = values(&settings, &plugins)?.into_iter().map(|(key, value)| {
        let origin = origins.get(&key).map_or("the default", String::as_str).to_owned();
        [key, if is_markdown { code_span(&value) } else { value }, origin]
    });
    page.table("Settings", ["Key", "Value", "From"], setting_rows);
    let log = session.project(&settings).map(|project| project.read(EVENTS_FILE)).transpose()?;
    let history = History::from_log(&log.unwrap_or_default()).with(&dismissals);
    page.table("Often overturned", ["Reviewer", "Class", "Times", "By"], habit_rows(&history));
    page.table("Problems", ["Problem"], problems.iter().map(|problem| [problem.clone()]));

    let mut document = page.to_json();
    document.insert("root".into(), json!(root.to_string_lossy()));
    document.insert("trusted".into(), json!(is_trusted));
    terminal::show(flags.json, &document, || page)?;
    Ok(if problems.is_empty() { Exit::Fine } else { Exit::Findings })
}

fn agent_row(agent: &Agent, agents: &Agents, chooser: &Chooser) -> [String; 4] {
    let modes = if agent.name == agents.nando.name {
        "any, on findings".into()
    } else {
        agent.modes.iter().map(|mode| mode.name()).collect::<Vec<_>>().join(", ")
    };
    let model = if chooser.providers.is_empty() {
        "none".into()
    } else {
        chooser.choose(agent, Mode::Deep).model().name().to_owned()
    };
    [agent.name.clone(), modes, model, agent.source.clone().unwrap_or_else(|| "built in".into())]
}

/// Each key with its value as JSON, and no secret.
fn values(settings: &Settings, plugins: &Plugins) -> Result<Vec<(String, String)>> {
    let mut values = serde_json::to_value(settings)?;
    let endpoints = values["endpoints"].as_object_mut().into_iter().flatten();
    endpoints.for_each(|(_, endpoint)| hide_credentials(&mut endpoint["base_url"]));
    let shown = values.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with('$'));
    shown
        .map(|(key, value)| Ok((key.clone(), plugins.secrets().masked(&value.to_string())?)))
        .collect()
}

fn habit_rows(history: &History) -> Vec<[String; 4]> {
    let mut rows = Vec::new();
    for (judges, by) in [
        (Judges::People, "people; the cases are in its prompt"),
        (Judges::Models, "a model; read its prompt"),
    ] {
        for habit in history.habits(judges) {
            let times = habit.cases.len().to_string();
            rows.push([habit.reviewer.to_owned(), habit.class.to_owned(), times, by.to_owned()]);
        }
    }
    rows
}

/// How the provider would be reached, and whether that can work.
pub fn readiness(provider: Provider, access: &Access) -> (String, bool) {
    let place = access.place();
    match access {
        Access::Api(api) => match (&api.key, access.missing_key()) {
            (Some(key), _) => (format!("{place}, with the key in {}", key.variable), true),
            (None, Some(remedy)) if api.is_maker => (remedy, false),
            (None, _) => {
                let variables = api.key_variables.join(" or ");
                (format!("{place}, with no key in {variables}"), true)
            }
        },
        Access::Program { .. } if provider == Provider::Command => {
            ("the `command` setting, run by the shell".into(), true)
        }
        Access::Program { program, .. } => {
            let is_found = crate::process::is_on_path(program);
            (format!("{place} is {}on PATH", if is_found { "" } else { "not " }), is_found)
        }
    }
}

/// People paste this output into bug reports.
fn hide_credentials(url: &mut Value) {
    if let Some(parsed) = url.as_str().and_then(|url| reqwest::Url::parse(url).ok()) {
        *url = format!("{}{}", parsed.origin().ascii_serialization(), parsed.path()).into();
    }
}
