//! Which model an agent gets, and which follow when it fails.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::Access;
use super::catalogue::{Catalogue, Model, Source};
use crate::agents::{Agent, Role};
use crate::finding::Mode;
use crate::settings::{Endpoint, Provider, Settings, Tier};

pub struct Chooser {
    pub catalogue: Catalogue,
    /// Those that the user named, in order. No other is ever called.
    pub providers: Vec<Provider>,
    model: Option<String>,
    agent_models: BTreeMap<String, String>,
    endpoints: BTreeMap<Provider, Endpoint>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// The first is the one chosen.
    pub chain: Vec<Model>,
    /// For the last try: each provider's default.
    pub defaults: Vec<Model>,
    /// Which layer decided, for people.
    pub reason: String,
}

impl Choice {
    pub fn model(&self) -> &Model {
        &self.chain[0]
    }
}

impl Chooser {
    pub fn new(settings: &Settings) -> Result<Self> {
        let catalogue = Catalogue::new(settings)?;
        let mut providers = Vec::new();
        let by_model = match settings.model.as_deref().map(split) {
            Some((Some(provider), _)) => Some(provider),
            Some((None, id)) if settings.providers.is_empty() => match catalogue.find(id) {
                Some(model) => Some(model.provider),
                None if tier_named(id).is_some() => {
                    bail!("`{id}` is a tier, which every provider has. Add `--provider`")
                }
                None => bail!(
                    "`{id}` is not in the catalogue, so its provider is not known. Write `openai/{id}`, or add `--provider`"
                ),
            },
            _ => None,
        };
        for provider in settings.providers.iter().copied().chain(by_model) {
            if !providers.contains(&provider) {
                providers.push(provider);
            }
        }
        for name in settings.model.iter().chain(settings.agent_models.values()) {
            ensure!(
                !split(name).1.trim().is_empty(),
                "`{name}` names no model. Write PROVIDER/ID, or just ID"
            );
        }
        let Settings { model, agent_models, endpoints, .. } = settings.clone();
        Ok(Self { catalogue, providers, model, agent_models, endpoints })
    }

    /// The first of four layers that speaks decides. There must be a provider.
    pub fn choose(&self, agent: &Agent, mode: Mode) -> Choice {
        let for_agent =
            [&agent.name, &agent.reviewer].into_iter().find_map(|name| self.agent_models.get(name));
        let layers = [
            (for_agent, "the `agent_models` setting names it"),
            (self.model.as_ref(), "`--model` or the `model` setting names it"),
        ];
        let by_user = layers.into_iter().find_map(|(name, reason)| self.for_user(name?, reason));
        let by_front_matter =
            || self.named(agent.model.as_ref()?, "the agent's front matter names it");
        by_user.or_else(by_front_matter).unwrap_or_else(|| {
            let (tier, why) = match (agent.role, mode) {
                (Some(Role::Lead), _) => (Tier::Premium, "its role is lead"),
                (Some(Role::Designer), _) => (Tier::Premium, "its role is designer"),
                (Some(Role::Specialist), _) => (Tier::Standard, "its role is specialist"),
                (Some(Role::Tester), _) => (Tier::Fast, "its role is tester"),
                (Some(Role::Scribe), _) => (Tier::Fast, "its role is scribe"),
                (None, Mode::Deep) => (Tier::Premium, "the task is high-risk"),
                (None, Mode::Full) => (Tier::Standard, "the task is of ordinary size and risk"),
                (None, Mode::Thin | Mode::Skip) => (Tier::Fast, "the task is small"),
            };
            self.of_tier(tier, format!("{why}, so the {} tier", tier.name()))
        })
    }

    /// The providers take turns, and no model is of a higher tier.
    pub fn of_tier(&self, tier: Tier, reason: String) -> Choice {
        let own_models = |&provider: &Provider| match self.catalogue.at_most(provider, tier) {
            models if models.is_empty() => vec![self.default_of(provider, tier)],
            models => models,
        };
        let lists: Vec<Vec<Model>> = self.providers.iter().map(own_models).collect();
        let rounds = 0..lists.iter().map(Vec::len).max().unwrap_or(0);
        let chain = rounds
            .flat_map(|round| lists.iter().filter_map(move |list| list.get(round).cloned()))
            .collect();
        Choice {
            chain,
            defaults: self
                .providers
                .iter()
                .map(|&provider| self.default_of(provider, tier))
                .collect(),
            reason,
        }
    }

    /// A tier, or a model of a provider that the user named.
    pub fn named(&self, name: &str, reason: &str) -> Option<Choice> {
        if let Some(tier) = tier_named(name) {
            return Some(self.of_tier(tier, format!("{reason} by tier: {}", tier.name())));
        }
        let (prefix, id) = split(name);
        let mut providers = self.providers.iter().copied();
        let provider = match (prefix, self.catalogue.find(id)) {
            (Some(prefix), _) => providers.find(|provider| *provider == prefix),
            (None, Some(listed)) => providers.find(|provider| listed.is_served_by(*provider)),
            (None, None) => providers.next(),
        };
        Some(self.starting_with(provider?, id, reason))
    }

    /// The same, but another maker's model is asked of the first provider, which may be a gateway.
    fn for_user(&self, name: &str, reason: &str) -> Option<Choice> {
        let Some(maker) = self.unnamed_maker(name) else { return self.named(name, reason) };
        let reason = format!("{reason}; it is {}'s, so this must be a gateway", maker.name());
        Some(self.starting_with(*self.providers.first()?, name, &reason))
    }

    /// Whose model it is, if that is in the catalogue and none of the named providers.
    pub fn unnamed_maker(&self, name: &str) -> Option<Provider> {
        let is_bare_id = tier_named(name).is_none() && split(name).0.is_none();
        let listed = self.catalogue.find(name).filter(|_| is_bare_id)?;
        let is_served = self.providers.iter().any(|provider| listed.is_served_by(*provider));
        (!is_served).then_some(listed.provider)
    }

    /// A notice for each named model whose maker is not among the providers. Fails if the first provider
    /// would be asked for one, and `access`, the way to it, leads to no gateway.
    pub fn check_gateway(&self, access: &Access) -> Result<Vec<String>> {
        let Some(&first) = self.providers.first() else { return Ok(Vec::new()) };
        let is_gateway = match access {
            Access::Api(api) => !api.is_maker,
            Access::Program { .. } => first == Provider::Command,
        };
        let names: BTreeSet<&String> =
            self.model.iter().chain(self.agent_models.values()).collect();
        let (first, mut notices) = (first.name(), Vec::new());
        for name in names {
            if let Some(provider) = split(name).0.filter(|it| !self.providers.contains(it)) {
                let provider = provider.name();
                notices.push(format!(
                    "`{name}` is not used, as {provider} is not among the providers"
                ));
            }
            let Some(maker) = self.unnamed_maker(name).map(Provider::name) else { continue };
            ensure!(
                is_gateway,
                "`{name}` is a model of {maker}, and {first} does not serve it. Add `--provider {maker}`, or write `{first}/{name}` to ask for it there all the same"
            );
            notices.push(format!(
                "`{name}` is a model of {maker}, and is asked of {first} at {}. Write `{first}/{name}` if that is meant, or else add `--provider {maker}`",
                access.place()
            ));
        }
        Ok(notices)
    }

    fn starting_with(&self, provider: Provider, id: &str, reason: &str) -> Choice {
        let model = self.catalogue.through(provider, Some(id));
        let mut choice = self.of_tier(model.tier, reason.to_owned());
        // A server that has an id of its own is unlikely to have the catalogue's, and a typing
        // mistake should not be reviewed by some other model.
        let is_foreign = |other: &Model| {
            model.source != Source::BuiltIn
                && other.provider == provider
                && other.source == Source::BuiltIn
        };
        choice.chain.retain(|other| *other != model && !is_foreign(other));
        let is_configured = |other: &Model| self.configured_default(other.provider).is_some();
        choice.defaults.retain(|other| !is_foreign(other) || is_configured(other));
        // After it, the turn passes to the next provider.
        if let Some(next) = choice.chain.iter().position(|other| other.provider != provider) {
            choice.chain[..=next].rotate_right(1);
        }
        choice.chain.insert(0, model);
        choice
    }

    fn configured_default(&self, provider: Provider) -> Option<&str> {
        self.endpoints.get(&provider)?.default_model.as_deref()
    }

    fn default_of(&self, provider: Provider, tier: Tier) -> Model {
        let is_api = provider == provider.maker() && provider != Provider::Command;
        let listed = || {
            self.catalogue
                .at_most(provider, tier.min(Tier::Standard))
                .into_iter()
                .next()
                .filter(|_| is_api)
        };
        match self.configured_default(provider) {
            Some(id) => self.catalogue.through(provider, Some(id)),
            None => listed().unwrap_or_else(|| self.catalogue.through(provider, None)),
        }
    }
}

fn tier_named(name: &str) -> Option<Tier> {
    match name.to_lowercase().as_str() {
        "premium" | "opus" => Some(Tier::Premium),
        "standard" | "sonnet" => Some(Tier::Standard),
        "fast" | "haiku" => Some(Tier::Fast),
        _ => None,
    }
}

/// `[PROVIDER/]ID`. An id may itself hold a `/`.
fn split(name: &str) -> (Option<Provider>, &str) {
    let prefixed = name
        .split_once('/')
        .and_then(|(prefix, id)| Some((Provider::from_str(prefix, true).ok()?, id)));
    prefixed.map_or((None, name), |(provider, id)| (Some(provider), id))
}
