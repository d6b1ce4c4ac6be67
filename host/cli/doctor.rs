//! Shows what is in effect and why. It calls no provider.

use anyhow::Result;
use serde_json::{Value, json};

use super::flags::ExplainFlags;
use super::{Exit, terminal};
use crate::agents::Agents;
use crate::finding::Mode;
use crate::models::{Access, Chooser};
use crate::output::{self, Page};
use crate::session::{Session, variable};
use crate::settings::{Loaded, Provider};
use crate::state::Judges;
use crate::state::events::EVENTS_FILE;
use crate::state::{Dismissals, History};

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

    let mut values = serde_json::to_value(&settings)?;
    values["endpoints"]
        .as_object_mut()
        .into_iter()
        .flatten()
        .for_each(|(_, endpoint)| hide_credentials(&mut endpoint["base_url"]));
    let mut rows = Vec::new();
    for (key, value) in
        values.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with('$'))
    {
        rows.push([
            key.clone(),
            plugins.secrets().masked(&value.to_string())?,
            origins.get(key).map_or("the default", String::as_str).to_owned(),
        ]);
    }
    let agent_rows: Vec<_> = agents
        .reviewers()
        .map(|agent| {
            let model = (!chooser.providers.is_empty())
                .then(|| chooser.choose(agent, Mode::Deep).model().name().to_owned());
            let modes = if agent.name == agents.nando.name {
                "any, on findings".into()
            } else {
                agent.modes.iter().map(|mode| mode.name()).collect::<Vec<_>>().join(", ")
            };
            [
                agent.name.clone(),
                modes,
                model.unwrap_or_else(|| "none".into()),
                agent.source.clone().unwrap_or_else(|| "built in".into()),
            ]
        })
        .collect();

    let log = session
        .project(&settings)
        .map(|project| project.read(EVENTS_FILE))
        .transpose()?
        .unwrap_or_default();
    let history = History::from_log(&log).with(&dismissals);
    let habit_rows: Vec<_> = [
        (Judges::People, "people; the cases are in its prompt"),
        (Judges::Models, "a model; read its prompt"),
    ]
    .into_iter()
    .flat_map(|(judges, by)| {
        history.habits(judges).into_iter().map(move |habit| {
            [
                habit.reviewer.to_owned(),
                habit.class.to_owned(),
                habit.cases.len().to_string(),
                by.to_owned(),
            ]
        })
    })
    .collect();

    let mut page = Page::default();
    let trust = if is_trusted {
        "all of its settings are in effect"
    } else {
        "some of its settings wait for `squad-host trust`"
    };
    page.line(&format!("{}: {trust}.", root.display()));
    page.line(&format!(
        "Offline reviewers: {}.",
        plugins.reviewers.iter().map(|reviewer| reviewer.name()).collect::<Vec<_>>().join(", ")
    ));
    if providers.is_empty() {
        page.line("No provider is named, so no model is used. `squad-host init --provider NAME` sets one up.");
    }
    page.table("Providers", ["Provider", "State"], providers);
    page.table("Agents", ["Agent", "Modes", "Model", "From"], agent_rows);
    page.table("Settings", ["Key", "Value", "From"], rows);
    page.table("Often overturned", ["Reviewer", "Class", "Times", "By"], habit_rows);
    page.table("Problems", ["Problem"], problems.iter().map(|problem| [problem.clone()]));
    let mut document = page.to_json();
    document.extend([
        ("root".to_owned(), json!(root.to_string_lossy())),
        ("trusted".to_owned(), json!(is_trusted)),
    ]);
    terminal::print(&if flags.json {
        output::json(&document)
    } else {
        page.render(terminal::is_terminal())
    })?;
    Ok(if problems.is_empty() { Exit::Fine } else { Exit::Findings })
}

/// How the provider would be reached, and whether that can work.
pub fn readiness(provider: Provider, access: &Access) -> (String, bool) {
    let place = access.place();
    match access {
        Access::Api(api) => match (&api.key, access.missing_key()) {
            (Some(key), _) => (format!("{place}, with the key in {}", key.variable), true),
            (None, Some(remedy)) if api.is_maker => (remedy, false),
            (None, _) => (format!("{place}, with no key"), true),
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
