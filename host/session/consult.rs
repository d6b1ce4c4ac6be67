//! Asks an agent one question outside a review: masked, within the budget, and paid for once.

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Session, variable};
use crate::agents::Agent;
use crate::digest;
use crate::finding::Mode;
use crate::models::{
    Answer, Cancel, Chooser, Client, Cost, Question, Stop, StopKind, Turn, read_masked_json,
    tokens_in,
};
use crate::sandbox::Plugins;
use crate::settings::Settings;
use crate::state::Cache;

/// All its questions share one budget.
pub struct Consultant<'a> {
    settings: &'a Settings,
    plugins: &'a Plugins,
    chooser: Chooser,
    client: Client<'a>,
    cache: Cache,
}

pub struct Inquiry<'a> {
    /// Its text is the system prompt, and its role chooses the tier.
    pub agent: &'a Agent,
    pub task: &'a str,
    /// Built with `models::schema`.
    pub schema: &'a Value,
    /// A key that a reply cannot do without.
    pub needed: &'a str,
    pub output_tokens: u32,
}

impl<'a> Consultant<'a> {
    /// Ask `Settings::names_models` first.
    pub fn new(
        session: &Session,
        settings: &'a Settings,
        plugins: &'a Plugins,
        cancel: Cancel,
    ) -> Result<Self> {
        ensure!(settings.names_models(), "no provider is named. Pass `--provider`");
        let chooser = Chooser::new(settings)?;
        let client = Client::new(&chooser, settings, &plugins.adapter, &variable, cancel)?;
        Ok(Self { settings, plugins, chooser, client, cache: session.cache("answers") })
    }

    /// `accept` makes the value from the reply, or says what is wrong with it. The model is then
    /// told, and asked again.
    pub fn ask<Reply: DeserializeOwned, T>(
        &self,
        inquiry: &Inquiry,
        accept: impl Fn(Reply) -> Result<T, String>,
    ) -> Result<Answer<T>, Stop> {
        let mask = |text: &str| self.plugins.secrets().masked(text).map_err(Stop::unmasked);
        let (system, task) = (mask(&inquiry.agent.body)?, mask(inquiry.task)?);
        if tokens_in(system.len() + task.len()) > self.settings.max_request_tokens {
            let message = "the question is longer than `max_request_tokens`".into();
            return Err(Stop { kind: StopKind::TooLong, message });
        }
        let accept = |reply: &Value| {
            accept(
                serde_path_to_error::deserialize(reply.clone())
                    .map_err(|error| error.to_string())?,
            )
        };
        let (choice, schema) =
            (self.chooser.choose(inquiry.agent, Mode::Full), inquiry.schema.to_string());
        let identity = self.client.identity(choice.model());
        let key = digest::of_parts(&["inquiry", &identity, &system, &task, &schema]);
        if let Some((model, reply)) = self.recall(&key)
            && let Ok(value) = accept(&reply)
        {
            return Ok(Answer { value, model });
        }

        let question = Question {
            agent: &inquiry.agent.name,
            choice: &choice,
            system: &system,
            shared: "",
            task: &task,
            schema: Some(&schema),
            output_tokens: inquiry.output_tokens,
            turn: Turn::Alone,
        };
        let read = |text: &str| {
            let reply: Value = read_masked_json(text, inquiry.needed, &mask)?;
            Ok((accept(&reply)?, reply))
        };
        let masked = |stop: Stop| Stop { message: mask(&stop.message).unwrap_or_default(), ..stop };
        let Answer { value: (value, reply), model } =
            self.client.ask(&question, read).map_err(masked)?;
        self.cache.put(&key, &serde_json::to_vec(&(&model, reply)).expect("it was JSON"));
        Ok(Answer { value, model })
    }

    pub fn spent(&self) -> Cost {
        self.client.spent().0
    }

    /// Named providers that cannot be used, though another can.
    pub fn notices(&self) -> &[String] {
        &self.client.notices
    }

    fn recall(&self, key: &str) -> Option<(String, Value)> {
        serde_json::from_slice(&self.cache.get(key)?).ok()
    }
}
