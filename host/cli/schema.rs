use anyhow::Result;
use clap::{Args, ValueEnum};
use schemars::generate::SchemaSettings;

use super::{Exit, terminal};
use crate::output;
use crate::review::Report;
use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// The document that it describes
    document: Document,

    /// Accepted for symmetry: a schema is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    /// What `review --json` prints
    Verdict,
    /// config.json
    Settings,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let draft = SchemaSettings::draft2020_12();
    let schema = match arguments.document {
        Document::Verdict => {
            draft.for_serialize().into_generator().into_root_schema_for::<Report>()
        }
        Document::Settings => draft.into_generator().into_root_schema_for::<Settings>(),
    };
    terminal::print(&output::json(&schema))?;
    Ok(Exit::Fine)
}
