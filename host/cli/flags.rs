//! The flags that several commands turn into the strongest layer of settings.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::session::Session;
use crate::settings::{Layer, Loaded, Provider};

#[derive(Args, Default)]
pub struct ModelFlags {
    /// Call models through this provider; repeat it to name fallbacks, in order
    #[arg(long = "provider", value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    pub providers: Vec<Provider>,

    /// Use this model, or this tier, for every agent
    #[arg(long, value_name = "[PROVIDER/]ID")]
    pub model: Option<String>,
}

impl ModelFlags {
    pub fn layer(&self) -> Layer {
        let providers =
            (!self.providers.is_empty()).then(|| ("providers".to_owned(), json!(self.providers)));
        providers
            .into_iter()
            .chain(self.model.as_ref().map(|model| ("model".to_owned(), json!(model))))
            .collect()
    }
}

/// For a command that explains what a review with the same flags would do.
#[derive(Args)]
pub struct ExplainFlags {
    #[command(flatten)]
    models: ModelFlags,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl ExplainFlags {
    pub fn settings(&self, session: &Session) -> Result<Loaded> {
        session.settings(self.models.layer(), self.trust)
    }
}
