//! `note`: its flags, and how the split is shown.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::flags::ModelFlags;
use super::interrupt;
use super::{Exit, terminal};
use crate::agents::{self, Agents};
use crate::models::Cost;
use crate::output::{self, Page};
use crate::session::{Consultant, Session};
use crate::team::note::{self, Keeper, Kind, MESSAGE_LIMIT};
use crate::wording::{single_spaced, usd};

const EXAMPLES: &str = "\
Examples:
  squad-host note \"Fix the redirect. Always log in UTC. Later we should add CSV export.\"
  squad-host note --dry-run - < meeting.md";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// What you have to say, or `-` to read it from stdin
    #[arg(allow_hyphen_values = true)]
    message: String,

    /// Show the plain rules' split, and send and store nothing
    #[arg(long)]
    dry_run: bool,

    /// Use the plain rules, even if a provider is named
    #[arg(long)]
    offline: bool,

    #[command(flatten)]
    models: ModelFlags,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let message = read(&arguments.message)?;
    let session = &Session::open()?;
    let is_dry = arguments.dry_run;
    ensure!(is_dry || session.workspace.is_working_tree(), "this is not a git working tree");
    let loaded = session.settings(arguments.models.layer(), arguments.trust)?;
    let settings = &loaded.settings;
    let (plugins, agents) = (&session.plugins(settings)?, Agents::load(&*session.steering())?);
    let would_ask = !arguments.offline && settings.names_models();
    let consultant = (would_ask && !is_dry)
        .then(|| Consultant::new(session, settings, plugins, interrupt::cancel()?))
        .transpose()?;

    let mut split = note::split(&message, &agents, plugins, consultant.as_ref())?;
    split.notices.extend(
        (would_ask && is_dry).then(|| "a dry run asks no model, which may split otherwise".into()),
    );
    let of_models = consultant.iter().flat_map(Consultant::notices);
    let notices: Vec<_> = loaded.notices.iter().chain(of_models).chain(&split.notices).collect();
    notices.iter().for_each(|notice| terminal::notice(notice));
    let keeper = Keeper { session, settings, plugins, is_dry };
    let (items, directives) = (keeper.backlog_items(&split)?, keeper.directives(&split)?);
    let cost = consultant.as_ref().map_or(Cost::default(), Consultant::spent).known_usd();

    if arguments.json {
        let work = split
            .of(Kind::Work)
            .map(|part| json!({"text": part.text, "agent": part.agent.reviewer}));
        let other = split.of(Kind::Other).map(|part| json!({"text": part.text}));
        terminal::print(&output::json(&json!({
            "work": Vec::from_iter(work), "directives": directives, "backlog": items,
            "other": Vec::from_iter(other), "model": split.model, "cost_usd": cost,
            "dry_run": is_dry, "notices": notices,
        })))?;
        return Ok(Exit::Fine);
    }
    let mut page = Page::default();
    page.line(&format!(
        "Split by {}{}.{}",
        split.model.as_deref().unwrap_or("the plain rules"),
        cost.filter(|cost| *cost > 0.0).map(|cost| format!(" ({})", usd(cost))).unwrap_or_default(),
        if is_dry { " This is a dry run, so nothing was stored." } else { "" }
    ));
    let place =
        |place: &str, is_new| format!("{place}{}", if is_new { "" } else { " (there already)" });
    let work =
        split.of(Kind::Work).map(|part| [part.agent.title.clone(), single_spaced(&part.text)]);
    page.table("Work requests", ["Agent", "Request"], work);
    let directives = directives
        .iter()
        .map(|it| [single_spaced(&it.text), place(&output::code_span(&it.file), it.new)]);
    page.table("Directives", ["Directive", "File"], directives);
    let items =
        items.iter().map(|it| [place(it.id.as_deref().unwrap_or("new"), it.new), it.title.clone()]);
    page.table("Backlog", ["Id", "Item"], items);
    page.list(
        "None of the three, and not stored",
        split.of(Kind::Other).map(|part| single_spaced(&part.text)),
    );
    terminal::print(&page.render(terminal::layout()))?;
    Ok(Exit::Fine)
}

fn read(argument: &str) -> Result<String> {
    // A message may start with a list's `-`, so clap lets a misspelt flag through as one.
    let is_flag = argument.len() > 1 && argument.starts_with('-') && !argument.contains(' ');
    ensure!(!is_flag, "`{argument}` is not a flag of `note`, and not a message");
    let mut bytes = Vec::new();
    if argument == "-" {
        let mut stdin = io::stdin().take(MESSAGE_LIMIT as u64 + 1);
        stdin.read_to_end(&mut bytes).context("cannot read the message")?;
    } else {
        bytes.extend(argument.bytes());
    }
    ensure!(
        bytes.len() <= MESSAGE_LIMIT,
        "the message is over the limit of {} KiB",
        MESSAGE_LIMIT >> 10
    );
    let message = agents::text_of(&bytes);
    ensure!(!message.contains('\0'), "the message is not text");
    Ok(message)
}
