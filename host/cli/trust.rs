use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::output;
use crate::session::Session;
use crate::settings::{Layer, REPOSITORY_FILE};

#[derive(Args)]
pub struct Arguments {
    /// Forget all that this repository was trusted with
    #[arg(long)]
    revoke: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let session = Session::open()?;
    let (store, root) = (session.trust_store()?, session.workspace.main_root().to_string_lossy());
    let (trusted, message) = if arguments.revoke {
        let state = if store.revoke()? { "is no longer" } else { "was not" };
        (json!({}), format!("{root} {state} trusted.\n"))
    } else {
        let risky = session.settings(Layer::new(), true)?.risky;
        let message = if risky.is_empty() {
            format!("Nothing in {REPOSITORY_FILE} needs trust.\n")
        } else {
            store.allow(&risky)?;
            format!(
                "{root} is trusted with these settings, until they change:\n\n{}",
                output::json(&risky.to_json())
            )
        };
        (risky.to_json(), message)
    };
    let document = json!({ "repository": root, "trusted_settings": trusted });
    terminal::tell(arguments.json, &document, &message)?;
    Ok(Exit::Fine)
}
