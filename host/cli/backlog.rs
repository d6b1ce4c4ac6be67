//! `backlog`: its subcommands, and what is printed.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Exit, terminal};
use crate::disk;
use crate::git::absolute;
use crate::output::Page;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::{Layer, Settings};
use crate::team::backlog::{self, Backlog, Item, Manner, NewItem, Pushed, Rows, Status};
use crate::wording::count;

const EXAMPLES: &str = "\
Examples:
  squad-host backlog add \"Page the export\" --file src/export.py:40
  squad-host backlog done 3fa9
  squad-host backlog query \"SELECT kind, count(*) FROM backlog GROUP BY kind\"";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,

    /// Allow the repository's risky settings for this run
    #[arg(long, global = true)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Add an item
    Add(Addition),
    /// List the items, in the file's order
    List {
        /// Only those with this status (repeatable)
        #[arg(long, ignore_case = true, value_delimiter = ',')]
        status: Vec<Status>,
    },
    /// Mark items as approved
    Approve(Ids),
    /// Mark items as done
    Done(Ids),
    /// Mark items as cancelled
    Cancel(Ids),
    /// Run a read-only SQL query on the table `backlog`
    Query {
        /// One SELECT. The columns are id, title, status, kind, file, line, sprint, issue and position
        sql: String,
    },
    /// Create and close GitHub issues for the items and proposals
    Push {
        /// Show what would happen, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Args)]
struct Addition {
    /// What is to be done
    #[arg(required = true)]
    title: Vec<String>,

    /// A word such as bug or idea [default: task]
    #[arg(long)]
    kind: Option<String>,

    /// The file that it is about, where it then shows as a hint
    #[arg(long, value_name = "PATH[:LINE]")]
    file: Option<String>,

    /// The sprint that it is planned for
    #[arg(long, value_name = "NAME")]
    sprint: Option<String>,
}

#[derive(Args)]
struct Ids {
    /// An item's id, or its first four characters or more
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let session = &Session::open()?;
    let load = || {
        let backlog = Backlog::load(&session.workspace.root);
        backlog.inspect(|backlog| backlog.notices().for_each(|notice| terminal::notice(&notice)))
    };
    match arguments.action.as_ref().unwrap_or(&Action::List { status: Vec::new() }) {
        Action::List { status } => {
            let mut items = load()?.items().to_vec();
            items.retain(|item| status.is_empty() || status.contains(&item.status));
            arguments.print(&items, || items_page("Backlog", &items))
        }
        Action::Query { sql } => {
            let Rows { columns, rows } = &backlog::query(load()?.items(), sql)?;
            let object = |row: &Vec<Value>| columns.iter().cloned().zip(row.clone()).collect();
            let objects: Vec<Map<String, Value>> = rows.iter().map(object).collect();
            arguments.print(&objects, || rows_page(columns, rows))
        }
        Action::Add(addition) => {
            let (settings, plugins) = &arguments.set_up(session)?;
            let added = backlog::add(session, settings, plugins, &[addition.item(session)?])?;
            arguments.print(&added[0], || items_page("Added", &added))
        }
        Action::Approve(ids) => arguments.mark(session, ids, Status::Approved),
        Action::Done(ids) => arguments.mark(session, ids, Status::Done),
        Action::Cancel(ids) => arguments.mark(session, ids, Status::Cancelled),
        Action::Push { dry_run } => {
            let (settings, plugins) = &arguments.set_up(session)?;
            let manner = if *dry_run { Manner::DryRun } else { Manner::Asked };
            let pushed = backlog::push(session, settings, plugins, manner)?;
            terminal::notices(&pushed.notices);
            arguments.print(&pushed, || pushed_page(&pushed, *dry_run))?;
            Ok(if pushed.problems.is_empty() { Exit::Fine } else { Exit::Findings })
        }
    }
}

impl Arguments {
    fn set_up(&self, session: &Session) -> Result<(Settings, Plugins)> {
        let loaded = session.settings(Layer::new(), self.trust)?;
        terminal::notices(&loaded.notices);
        let plugins = session.plugins(&loaded.settings)?;
        Ok((loaded.settings, plugins))
    }

    fn mark(&self, session: &Session, Ids { ids }: &Ids, status: Status) -> Result<Exit> {
        let (settings, plugins) = &self.set_up(session)?;
        let items = backlog::set_status(session, settings, plugins, ids, status)?;
        self.print(&items, || items_page("Changed", &items))
    }

    fn print(&self, document: &impl Serialize, page: impl FnOnce() -> Page) -> Result<Exit> {
        terminal::show(self.json, document, page).map(|()| Exit::Fine)
    }
}

impl Addition {
    fn item(&self, session: &Session) -> Result<NewItem> {
        let place = self.file.as_deref().map(|place| locate(session, place)).transpose()?;
        let (file, line) = place.unzip();
        let (title, kind, sprint) = (self.title.join(" "), self.kind.clone(), self.sprint.clone());
        Ok(NewItem { title, kind, file, line: line.flatten(), sprint })
    }
}

/// The path from the root, and the line.
fn locate(session: &Session, place: &str) -> Result<(String, Option<u32>)> {
    let numbered = place.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = numbered.map_or((place, None), |(path, line)| (path, Some(line)));
    ensure!(line != Some(0), "lines count from 1");
    let file = absolute(&session.folder, Path::new(path));
    let relative = session.workspace.relative(&file);
    let relative = relative.with_context(|| format!("{path} is outside the repository"))?;
    ensure!(!file.is_dir(), "{path} is a folder, and an item is tied to a file");
    if file.symlink_metadata().is_err() {
        terminal::notice(&format!("there is no file {path} yet"));
    }
    Ok((disk::report_name(&relative), line))
}

fn items_page(title: &'static str, items: &[Item]) -> Page {
    let mut page = Page::default();
    if items.is_empty() {
        page.line("No items. `squad-host backlog add TITLE` adds one.");
    }
    let row = |item: &Item| {
        let Item { id, title, kind, .. } = item.clone();
        [id, item.status.name().into(), title, kind, item.place(), issue_name(item.issue)]
    };
    page.table(title, ["Id", "Status", "Title", "Kind", "File", "Issue"], items.iter().map(row));
    page
}

fn rows_page(columns: &[String], rows: &[Vec<Value>]) -> Page {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    let mut page = Page::default();
    page.line(&count(rows.len(), "row"));
    page.grid("Result", columns.to_vec(), rows.iter().map(|row| row.iter().map(cell).collect()));
    page
}

fn pushed_page(pushed: &Pushed, is_dry: bool) -> Page {
    let (mut page, changes) = (Page::default(), count(pushed.changes.len(), "change"));
    let verb = if is_dry { "A push would make" } else { "Made" };
    page.line(&format!("{verb} {changes} in {}.", pushed.repository));
    let rows = pushed.changes.iter().map(|step| {
        [issue_name(step.issue), step.action.clone(), step.source.clone(), step.title.clone()]
    });
    page.table("Changes", ["Issue", "Action", "Source", "Title"], rows);
    page.list("Problems", pushed.problems.iter().cloned());
    page
}

fn issue_name(number: Option<u32>) -> String {
    number.map(|number| format!("#{number}")).unwrap_or_default()
}
