//! Serves the dashboard, or writes it to a file.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::files::write_output;
use super::{Exit, terminal};
use crate::dashboard::{Scope, Server};
use crate::insight::Period;
use crate::output::one_line;
use crate::session::Session;

#[derive(Args)]
pub struct Arguments {
    /// Show the projects below these folders [default: the current and the known projects]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,

    /// The last 7, 30 or 90 days, or all time
    #[arg(long, default_value = "month", ignore_case = true)]
    period: Period,

    /// Serve on this port of 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = 4001)]
    port: u16,

    /// Write one self-contained page instead of serving
    #[arg(long, value_name = "FILE", conflicts_with = "port")]
    export: Option<PathBuf>,

    /// Print the address or the file as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { roots, period, port, export, json } = arguments;
    let say = |document, text: String| terminal::tell(json, &document, &text);
    let scope = Scope { session: Session::open()?, roots, period };
    if let Some(file) = export {
        let export = scope.export()?;
        terminal::notices(&export.notices);
        write_output(&scope.session, &file, &export.html)?;
        let file = file.to_string_lossy();
        say(json!({"file": file}), format!("Wrote {}\n", one_line(&file)))?;
    } else {
        let server = Server::start(scope, port)?;
        let url = format!("http://{}/", server.address);
        say(json!({"url": url}), format!("Serving {url} until Ctrl-C\n"))?;
        server.run()?;
    }
    Ok(Exit::Fine)
}
