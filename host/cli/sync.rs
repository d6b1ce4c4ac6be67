//! `sync`: its flags, setting it up, and what is printed.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::files::write_in_repository;
use super::{Exit, terminal};
use crate::ci::{JobToken, PullRequest};
use crate::git::absolute;
use crate::output::{Page, code_span};
use crate::session::Session;
use crate::settings::{
    self, DEFAULT_BRANCH, Layer, Loaded, REPOSITORY_FILE, Settings, Strategy, SyncSetting,
};
use crate::state::{self, Project};
use crate::team::sync::migrate::{self, Migration};
use crate::team::sync::{self, Connection, Directions, FileOutcome, Outcome};

const EXAMPLES: &str = "\
Examples:
  squad-host sync --init origin               on a branch of this repository's own remote
  squad-host sync --init s3://bucket/squad
  squad-host sync                             both ways";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Set this remote up, and sync: a git URL, path or remote, s3://BUCKET/FOLDER, or a WebDAV URL
    #[arg(long, value_name = "REMOTE", group = "action", conflicts_with = "dry_run")]
    init: Option<String>,

    /// How to reach it [default: inferred from REMOTE]
    #[arg(long, requires = "init", ignore_case = true)]
    strategy: Option<Strategy>,

    /// Only send
    #[arg(long, group = "action")]
    push: bool,

    /// Only receive
    #[arg(long, group = "action")]
    pull: bool,

    /// Show the remote, the last sync, and what waits in each direction
    #[arg(long, group = "action")]
    status: bool,

    /// Import Review Squad's older layout, keeping a backup
    #[arg(long, group = "action", conflicts_with = "dry_run")]
    migrate: bool,

    /// Show what would move, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Do nothing if no remote is set up
    #[arg(long)]
    if_set_up: bool,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::open()?;
    ensure!(session.workspace.is_working_tree(), "this is not a git working tree");
    let sets_up = arguments.init.is_some() || arguments.migrate;
    let pull_request = if sets_up { None } else { PullRequest::enter(&mut session)? };
    let loaded = session.settings(Layer::new(), arguments.trust)?;
    if arguments.migrate {
        return import(&session, &loaded, arguments.json);
    }
    let setting = match &arguments.init {
        Some(remote) => typed(&session, &loaded, remote, arguments.strategy)?,
        None => loaded.settings.sync.clone(),
    };
    let Some(remote) = &setting.remote else {
        ensure!(
            loaded.risky.keys().all(|key| key != "sync"),
            "the remote in {REPOSITORY_FILE} is not trusted. Read the file, then run `squad-host trust`"
        );
        ensure!(arguments.if_set_up, "no remote is set up. Run `squad-host sync --init REMOTE`");
        return Ok(Exit::Fine);
    };

    // What models made of a stranger's code must not reach the team's prompts.
    let is_fork = pull_request.is_some_and(|it| it.is_from_fork);
    let is_dry = arguments.dry_run || arguments.status;
    let directions =
        Directions { pulls: !arguments.push, pushes: !arguments.pull && !is_fork, is_dry };
    let project = Project::new(session.records_root(), session.project_name(&loaded.settings));
    let _one_sync = (!is_dry).then(|| sync::lock(&project)).transpose()?;
    let token = JobToken::find();
    let connection =
        Connection::open(&session, &setting, &project.name, token.as_ref().map(JobToken::login))?;
    let (mut page, mut migration) = (Page::default(), Migration::default());
    if arguments.init.is_some() {
        save(&session, &loaded, &project, &setting, true)?;
        migration.import(&project)?;
        page.line(&format!("Wrote {REPOSITORY_FILE}. Commit it; each teammate then runs `squad-host trust` and `squad-host sync`."));
    }
    let plugins = session.plugins(&loaded.settings)?;
    let mut outcome = connection.sync(&session, &project, &plugins, directions)?;
    outcome.notices.extend(migration.notices);

    terminal::notices(&outcome.notices);
    let problems: Vec<String> = outcome.files.iter().filter_map(problem).collect();
    let document = json!({
        "remote": remote, "strategy": setting.strategy_in_effect(), "project": project.name,
        "dry_run": is_dry, "last_sync": outcome.last_sync, "files": outcome.files,
        "imported": migration.files, "notices": outcome.notices,
    });
    describe(&mut page, &outcome, &format!("{} with {remote}", project.name), is_dry);
    page.list("To do", problems.iter().cloned());
    list_imports(&mut page, migration.files);
    terminal::show(arguments.json, &document, || page)?;
    Ok(if problems.is_empty() { Exit::Fine } else { Exit::Findings })
}

fn typed(
    session: &Session,
    loaded: &Loaded,
    remote: &str,
    strategy: Option<Strategy>,
) -> Result<SyncSetting> {
    let path = absolute(&session.folder, Path::new(remote));
    let is_path =
        !remote.is_empty() && path.is_dir() && !session.workspace.repository()?.has_remote(remote);
    let remote =
        if is_path { path.to_string_lossy().into_owned() } else { remote.trim().to_owned() };
    // A branch that came with the clone is not one that the user typed.
    let has_branch = loaded.risky.to_json()["sync"]["branch"].is_string();
    let branch = loaded.settings.sync.branch.clone().or(has_branch.then(|| DEFAULT_BRANCH.into()));
    let setting = SyncSetting { remote: Some(remote), strategy, branch };
    setting.check()?;
    Ok(SyncSetting { strategy: Some(setting.strategy_in_effect()), ..setting })
}

/// With `is_own`, the remote is trusted, whatever else the settings hold.
fn save(
    session: &Session,
    before: &Loaded,
    project: &Project,
    setting: &SyncSetting,
    is_own: bool,
) -> Result<()> {
    let root = &session.workspace.root;
    let wanted = Layer::from_iter([
        ("project".into(), json!(project.name)),
        ("sync".into(), json!(setting)),
    ]);
    if let Some(text) = settings::edit_repository_file(root, &wanted)? {
        write_in_repository(root, REPOSITORY_FILE, text)?;
    }
    if is_own {
        session.trust_own_edit(before)?;
        session.trust_store()?.allow(&session.settings(Layer::new(), true)?.risky.only("sync"))?;
    }
    Ok(())
}

fn import(session: &Session, loaded: &Loaded, as_json: bool) -> Result<Exit> {
    let (root, mut migration) = (session.workspace.main_root(), Migration::default());
    let Settings { project: named, sync, .. } = &loaded.settings;
    let name = session.project_name(&loaded.settings);
    let old = migrate::old_remote(root, &name)?
        .filter(|(old, _)| named.as_ref().is_none_or(|it| it == old));
    let project = Project::new(root, old.as_ref().map_or(name, |(name, _)| name.clone()));
    let _one_sync = sync::lock(&project)?;
    migration.import(&project)?;
    let is_set_up = sync.remote.is_some() || !loaded.risky.only("sync").is_empty();
    if let Some((_, setting)) = &old {
        if !is_set_up {
            let tracked = session.workspace.repository()?.tracked_in(state::STATE_FOLDER)?;
            save(
                session,
                loaded,
                &project,
                setting,
                !tracked.holds(&project.relative("config.json")),
            )?;
        }
        migration.retire_old_settings(&project)?;
    }

    let mut page = Page::default();
    page.line(&match migration.files.is_empty() {
        true => "There is nothing in the older layout.".into(),
        false => format!("Imported into {}.", project.relative("").display()),
    });
    if let Some((_, SyncSetting { remote, .. })) = &old {
        page.line(&match (remote, is_set_up) {
            (_, true) => "Sync was set up already, and its settings stay as they are.".into(),
            (Some(_), false) => format!(
                "The remote is in {REPOSITORY_FILE}. Commit that, and run `squad-host sync`."
            ),
            (None, false) => {
                "It named no remote. `squad-host sync --init REMOTE` sets one up.".into()
            }
        });
    }
    terminal::notices(&migration.notices);
    let document =
        json!({"project": project.name, "imported": migration.files, "notices": migration.notices});
    list_imports(&mut page, migration.files);
    terminal::show(as_json, &document, || page)?;
    Ok(Exit::Fine)
}

fn describe(page: &mut Page, outcome: &Outcome, subject: &str, is_dry: bool) {
    let moved = outcome.files.iter().filter(|it| it.sent + it.received > 0);
    let is_level =
        outcome.files.iter().all(|it| it.sent + it.received == 0 && it.problem.is_none());
    let end = if is_level { " Nothing was new." } else { "" };
    page.line(&match (is_dry, &outcome.last_sync) {
        (false, _) => format!("Synced {subject}.{end}"),
        (true, Some(time)) => format!("Compared {subject}, which last synced at {time}.{end}"),
        (true, None) => format!("Compared {subject}, which has not synced yet.{end}"),
    });
    let row =
        |it: &FileOutcome| [code_span(&it.file), it.sent.to_string(), it.received.to_string()];
    let columns =
        if is_dry { ["File", "To send", "To receive"] } else { ["File", "Sent", "Received"] };
    page.table("Lines", columns, moved.map(row));
}

fn list_imports(page: &mut Page, files: Vec<[String; 2]>) {
    let rows = files.into_iter().map(|row| row.map(|file| code_span(&file)));
    page.table("Imported", ["File", "Backup"], rows);
}

fn problem(file: &FileOutcome) -> Option<String> {
    let lines: Vec<String> =
        file.conflicts.iter().map(|[first, last]| format!("{first}-{last}")).collect();
    let place =
        if lines.is_empty() { String::new() } else { format!(", lines {}", lines.join(", ")) };
    Some(format!("`{}`{place}: {}.", file.file, file.problem.as_ref()?))
}
