use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::sandbox::Usage;
use crate::settings::{ModelSetting, Provider, Settings, Tier};

/// What Anthropic and OpenAI charge for writing a prompt to their cache, as a share of its price.
const CACHE_WRITE_FACTOR: f64 = 1.25;

/// A model, and the provider through which it is called.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Model {
    pub provider: Provider,
    /// Nothing for a program's own default.
    pub id: Option<String>,
    pub tier: Tier,
    pub max_input_tokens: Option<u32>,
    pub max_output_tokens: Option<u32>,
    pub price: Option<Price>,
    pub vision: bool,
    #[serde(skip)]
    pub takes_effort: bool,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    BuiltIn,
    Settings,
    Unlisted,
}

/// USD for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cached_input: f64,
}

/// The user's own models first, then the built-in ones.
pub struct Catalogue(pub Vec<Model>);

impl Catalogue {
    pub fn new(settings: &Settings) -> Result<Self> {
        let built_in: Map<String, Value> = jsonc_parser::parse_to_serde_value(
            include_str!("catalogue.jsonc"),
            &Default::default(),
        )?;
        let own = settings.models.iter().filter(|(id, _)| !built_in.contains_key(*id));
        let mut models = own
            .map(|(id, own)| Model::listed(id, own, &ModelSetting::default(), Source::Settings))
            .collect::<Result<Vec<_>>>()?;
        for (id, listed) in built_in {
            let own = settings.models.get(&id).cloned().unwrap_or_default();
            models.push(Model::listed(
                &id,
                &own,
                &serde_json::from_value(listed)?,
                Source::BuiltIn,
            )?);
        }
        Ok(Self(models))
    }

    pub fn find(&self, id: &str) -> Option<&Model> {
        self.0.iter().find(|model| model.id.as_deref() == Some(id))
    }

    /// That model through that provider, whether or not it is listed.
    pub fn through(&self, provider: Provider, id: Option<&str>) -> Model {
        let unlisted = || Model {
            provider,
            id: id.map(str::to_owned),
            tier: Tier::Standard,
            max_input_tokens: None,
            max_output_tokens: None,
            price: None,
            vision: false,
            takes_effort: false,
            source: Source::Unlisted,
        };
        id.and_then(|id| self.find(id))
            .map_or_else(unlisted, |model| Model { provider, ..model.clone() })
    }

    /// The provider's models of that tier, and then those of the tiers below.
    pub fn at_most(&self, provider: Provider, tier: Tier) -> Vec<Model> {
        let is_usable = |model: &&Model| model.is_served_by(provider) && model.tier <= tier;
        let mut models: Vec<Model> = self
            .0
            .iter()
            .filter(is_usable)
            .map(|model| Model { provider, ..model.clone() })
            .collect();
        models.sort_by_key(|model| std::cmp::Reverse(model.tier));
        models
    }
}

impl Model {
    fn listed(
        id: &str,
        own: &ModelSetting,
        built_in: &ModelSetting,
        source: Source,
    ) -> Result<Self> {
        let prices = own
            .input_price
            .or(built_in.input_price)
            .zip(own.output_price.or(built_in.output_price));
        let cached = own.cached_input_price.or(built_in.cached_input_price);
        let price = prices.map(|(input, output)| Price {
            input,
            output,
            cached_input: cached.unwrap_or(input),
        });
        let is_valid = |price: Price| price.input.min(price.output).min(price.cached_input) >= 0.0;
        ensure!(price.is_none_or(is_valid), "`models.{id}` has a negative price");
        Ok(Self {
            provider: own
                .provider
                .or(built_in.provider)
                .with_context(|| format!("`models.{id}` needs a `provider`"))?,
            id: Some(id.to_owned()),
            tier: own.tier.or(built_in.tier).unwrap_or_default(),
            max_input_tokens: own.max_input_tokens.or(built_in.max_input_tokens),
            max_output_tokens: own.max_output_tokens.or(built_in.max_output_tokens),
            price,
            vision: own.vision.or(built_in.vision).unwrap_or(false),
            takes_effort: own.effort.or(built_in.effort).unwrap_or(false),
            source,
        })
    }

    /// An agent CLI serves the models of its maker.
    pub(super) fn is_served_by(&self, provider: Provider) -> bool {
        [provider, provider.maker()].contains(&self.provider)
    }

    /// Its id, or for a program's default the program.
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(self.provider.name())
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.provider.name(), self.id.as_deref().unwrap_or("default"))
    }
}

impl Price {
    pub fn of(&self, usage: &Usage) -> f64 {
        let input =
            usage.input_tokens as f64 + usage.cache_write_tokens as f64 * CACHE_WRITE_FACTOR;
        (input * self.input
            + usage.cache_read_tokens as f64 * self.cached_input
            + usage.output_tokens as f64 * self.output)
            / 1e6
    }
}
