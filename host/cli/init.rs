//! Sets a repository up, and a provider if one is wanted. It never writes a key.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::doctor::readiness;
use super::files::write_in_repository;
use super::flags::ModelFlags;
use super::init_ci::CiFlags;
use super::{Exit, terminal};
use crate::models::{Access, Chooser};
use crate::session::{Session, variable};
use crate::settings::{self, Layer, Provider, REPOSITORY_FILE, Settings};
use crate::team::codebase_map::{self, MAP_FILE};

const NEXT_OFFLINE: &str =
    "Next: `squad-host review`. It needs no key; `squad-host init --provider NAME` adds models.";
const NEXT_WITH_MODELS: &str =
    "Next: `squad-host review --dry-run` shows the cost, and `squad-host review` runs it.";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    models: ModelFlags,

    /// The provider's base URL, for a gateway or a local server
    #[arg(long, value_name = "URL", requires = "providers")]
    base_url: Option<String>,

    #[command(flatten)]
    ci: CiFlags,

    /// Only copy this built-in agent's prompt to .squad/agents/, for editing
    #[arg(long, value_name = "NAME", conflicts_with_all = ["providers", "model", "ci"])]
    agent: Option<String>,

    /// Ask nothing
    #[arg(long)]
    yes: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(mut arguments: Arguments) -> Result<Exit> {
    let session = Session::open()?;
    let root = &session.workspace.root;
    let before = session.settings(Layer::new(), false)?;
    let project = session
        .project(&before.settings)
        .context("this is not a git working tree. Run `git init` first")?;
    if let Some(name) = &arguments.agent {
        return super::init_agent::run(root, name, arguments.json);
    }
    if arguments.models.layer().is_empty()
        && before.settings.providers.is_empty()
        && !arguments.yes
        && terminal::can_ask()
    {
        arguments.models.providers = Vec::from_iter(ask_for_provider(&before.settings)?);
    }

    let mut wanted = arguments.models.layer();
    if let (Some(url), Some(provider)) = (&arguments.base_url, arguments.models.providers.first()) {
        let has_credentials = reqwest::Url::parse(url)
            .is_ok_and(|url| !url.username().is_empty() || url.query().is_some());
        anyhow::ensure!(
            !has_credentials,
            "that URL may hold a credential, and this file is committed. Put it in the provider's variable instead"
        );
        wanted.insert("endpoints".into(), json!({provider.name(): {"base_url": url}}));
    }
    // Before anything is written, so that a mistake leaves no trace.
    let settings = session.settings(wanted.clone(), false)?.settings;
    let mut states = Vec::new();
    for provider in Chooser::new(&settings)?.providers {
        states.push((provider, readiness(provider, &Access::to(provider, &settings, &variable)?)));
    }

    let pipeline = arguments.ci.plan(root, &settings, &arguments.models.providers)?;

    let edited = settings::edit_repository_file(root, &wanted)?;
    if let Some(text) = &edited {
        write_in_repository(root, REPOSITORY_FILE, text)?;
    }
    let is_trusted = session.trust_own_edit(&before)?;
    pipeline.iter().try_for_each(|pipeline| pipeline.write(root))?;

    let mut lines = vec![if edited.is_some() {
        format!("Wrote {REPOSITORY_FILE}. Commit it to share it.")
    } else {
        format!("{REPOSITORY_FILE} is already set up.")
    }];
    let is_unmapped = project.read(MAP_FILE)?.trim().is_empty();
    let map = is_unmapped.then(|| codebase_map::draft(&session, &settings)).transpose()?.flatten();
    if let Some(map) = &map {
        project.replace(MAP_FILE, map)?;
        let file = project.relative(MAP_FILE);
        lines.push(format!("Drafted {}, which reviewers read. Add what you know.", file.display()));
    }
    lines.extend((!is_trusted).then(|| "It came with risky settings that you have not trusted. Read it, then run `squad-host trust`.".to_owned()));
    lines.extend(
        states.iter().map(|(provider, (state, _))| format!("{}: {state}.", provider.name())),
    );
    match &pipeline {
        Some(pipeline) => lines.extend(pipeline.lines()),
        None if states.is_empty() => lines.push(NEXT_OFFLINE.into()),
        None => lines.push(NEXT_WITH_MODELS.into()),
    }
    let providers = states.iter().map(
        |(provider, (state, ready))| json!({"provider": provider, "state": state, "ready": ready}),
    );
    let document = json!({
        "file": REPOSITORY_FILE, "written": edited.is_some(), "trusted": is_trusted,
        "providers": providers.collect::<Vec<_>>(), "ci": pipeline, "drafted_map": map.is_some(),
    });
    terminal::tell(arguments.json, &document, &(lines.join("\n") + "\n"))?;
    Ok(Exit::Fine)
}

/// A key in the environment is not consent, so the default answer is none.
fn ask_for_provider(settings: &Settings) -> Result<Option<Provider>> {
    let offered: Vec<(Provider, Access)> = Provider::value_variants()
        .iter()
        .filter_map(|&provider| Some((provider, Access::to(provider, settings, &variable).ok()?)))
        .collect();
    let row = |((provider, access), number): (&(Provider, Access), usize)| {
        format!("  {number}. {:12}{}\n", provider.name(), readiness(*provider, access).0)
    };
    let menu: String = offered.iter().zip(1..).map(row).collect();
    let answer = terminal::ask(&format!(
        "Which provider may receive this repository's code?\n{menu}A number or a name, or Enter for none:"
    ));
    let is_meant = |((provider, _), number): &(&(Provider, Access), usize)| {
        answer == number.to_string() || answer == provider.name()
    };
    match offered.iter().zip(1..).find(is_meant) {
        None if answer.is_empty() || answer == "none" => Ok(None),
        chosen => chosen
            .map(|((provider, _), _)| Some(*provider))
            .with_context(|| format!("`{answer}` is not one of those")),
    }
}
