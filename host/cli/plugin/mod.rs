//! `squad-host plugin`.

mod add;
mod new;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::{Exit, terminal};
use crate::output::Page;
use crate::sandbox::{BUILT_IN, Plugins};
use crate::session::Session;
use crate::settings::{Layer, PluginSetting, Role};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the plugins, and check that those in the settings load
    List,
    /// Copy a plugin into this repository, and pin it in the settings
    Add(add::Arguments),
    /// Write a Rust crate that builds a plugin
    New(new::Arguments),
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (document, message) = match &arguments.command {
        Command::List => return list(arguments.json),
        Command::Add(arguments) => add::run(arguments)?,
        Command::New(arguments) => new::run(arguments)?,
    };
    terminal::tell(arguments.json, &document, &message)?;
    Ok(Exit::Fine)
}

/// A plugin that is not trusted is listed, and not read.
fn list(as_json: bool) -> Result<Exit> {
    let session = Session::open()?;
    let in_effect = session.settings(Layer::new(), false)?.settings;
    let all = session.settings(Layer::new(), true)?.settings.plugins;
    let (root, mut exit) = (&session.workspace.root, Exit::Fine);

    let built_in = BUILT_IN.iter().map(|&(name, role)| {
        let replaces = |own: &&PluginSetting| {
            matches!(own.role, Role::Classifier | Role::Chunker | Role::Drift)
                && own.role.name() == role
        };
        let replacement = in_effect.plugins.iter().rfind(replaces);
        let state = replacement.map_or("ready".into(), |own| format!("replaced by {}", own.name));
        [name.to_owned(), role.to_owned(), "built in".to_owned(), state]
    });
    let own = all.iter().enumerate().map(|(index, setting)| {
        let verify = || Plugins::verify(&in_effect, setting, root, session.cache("plugins"));
        let state = match (index < in_effect.plugins.len()).then(verify) {
            None => "waits for `squad-host trust`".to_owned(),
            Some(Ok(())) => "ready".to_owned(),
            Some(Err(error)) => {
                exit = Exit::Findings;
                format!("{error:#}")
            }
        };
        let file = setting.path.strip_prefix(root).unwrap_or(&setting.path).display().to_string();
        [setting.name.clone(), setting.role.name().to_owned(), file, state]
    });
    let mut page = Page::default();
    page.table("Plugins", ["Name", "Role", "File", "State"], built_in.chain(own));
    let document = page.to_json();
    terminal::show(as_json, &document["plugins"], || page)?;
    Ok(exit)
}

/// It becomes a file's name, a crate's, and the credit on findings.
fn checked_name(name: &str) -> Result<String> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    anyhow::ensure!(
        is_plain,
        "`{name}` cannot name a plugin. Use ASCII letters, digits and `-`, with a letter first"
    );
    anyhow::ensure!(
        BUILT_IN.iter().all(|(built_in, _)| *built_in != name),
        "a built-in plugin is named `{name}`"
    );
    Ok(name.to_owned())
}
