use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::flags::ExplainFlags;
use super::{Exit, terminal};
use crate::agents::Agents;
use crate::finding::Mode;
use crate::models::{Chooser, Model};
use crate::output::{self, Page};
use crate::session::Session;
use crate::settings::Tier;

#[derive(Args)]
pub struct Arguments {
    /// The mode to explain; it matters only for an agent with no role
    #[arg(long, ignore_case = true, default_value = "deep")]
    mode: Mode,

    #[command(flatten)]
    flags: ExplainFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let session = Session::open()?;
    let loaded = arguments.flags.settings(&session)?;
    let (chooser, agents) =
        (Chooser::new(&loaded.settings)?, Agents::load(&session.workspace.root)?);
    terminal::notices(&loaded.notices);
    terminal::notices(&agents.notices);

    let is_on = !chooser.providers.is_empty();
    let choices: Vec<_> = agents
        .reviewers()
        .filter(|_| is_on)
        .map(|agent| (agent, chooser.choose(agent, arguments.mode)))
        .collect();
    let names =
        |models: &[Model]| models.iter().map(|model| model.name().to_owned()).collect::<Vec<_>>();
    let chains = Tier::BEST_FIRST
        .into_iter()
        .filter(|_| is_on)
        .map(|tier| (tier.name(), names(&chooser.of_tier(tier, String::new()).chain)));
    let chains: Vec<_> = chains.collect();
    if arguments.flags.json {
        let choices: Vec<_> = choices.iter().map(|(agent, choice)| {
            let model = choice.model();
            json!({"agent": agent.name, "provider": model.provider, "model": model.id, "tier": model.tier, "reason": choice.reason, "fallbacks": names(&choice.chain[1..])})
        }).collect();
        let chains: serde_json::Map<_, _> =
            chains.into_iter().map(|(tier, chain)| (tier.to_owned(), json!(chain))).collect();
        terminal::print(&output::json(
            &json!({"providers": chooser.providers, "agents": choices, "chains": chains, "catalogue": chooser.catalogue.0}),
        ))?;
        return Ok(Exit::Fine);
    }

    let mut page = Page::default();
    if is_on {
        let rows = choices.iter().map(|(agent, choice)| {
            [agent.name.clone(), choice.model().full_name(), choice.reason.clone()]
        });
        page.table("Choices", ["Agent", "Model", "Why"], rows);
        page.table(
            "Fallback chains",
            ["Tier", "Tried in this order"],
            chains.into_iter().map(|(tier, chain)| [tier.to_owned(), chain.join(", ")]),
        );
    } else {
        page.line("No provider is named, so no model is used. Add `--provider NAME` to see what would be.");
    }
    let limit =
        |tokens: Option<u32>| tokens.map_or("?".into(), |tokens| format!("{}K", tokens / 1000));
    let rows = chooser.catalogue.0.iter().map(|model| {
        let price = model
            .price
            .map_or("unknown".into(), |price| format!("{} / {}", price.input, price.output));
        let limits =
            format!("{} / {}", limit(model.max_input_tokens), limit(model.max_output_tokens));
        [
            model.full_name(),
            model.tier.name().into(),
            limits,
            price,
            if model.vision { "yes" } else { "no" }.into(),
        ]
    });
    page.table("Catalogue", ["Model", "Tier", "Tokens in/out", "USD/M in/out", "Vision"], rows);
    terminal::print(&page.render(terminal::layout()))?;
    Ok(Exit::Fine)
}
