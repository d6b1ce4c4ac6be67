//! In CI, the `classifier` setting can hand routing to a fast model.

use std::sync::Arc;

use clap::ValueEnum;

use super::session::Session;
use crate::change::ChangedFile;
use crate::digest;
use crate::finding::Mode;
use crate::models::{Question, Turn};
use crate::review::context::{block, cut};
use crate::review::routing::Routing;
use crate::sandbox::Route;

const OUTPUT_TOKENS: u32 = 10;
const OUTLINE_BYTES: usize = 12_000;

/// Where the rules said deep, or the model fails in any way, their route stays.
pub(super) fn reroute(session: &Session, routing: &mut Routing) {
    let Some(whole) = &mut routing.route else { return };
    if routing.chunks.is_empty() {
        return reconsider(session, &session.library.change.files, whole);
    }
    routing.chunks.iter_mut().for_each(|chunk| reconsider(session, &chunk.files, &mut chunk.route));
    let is_asked = routing.chunks.iter().any(|chunk| chunk.route.rule == "model");
    if let Some(chunk) = routing
        .chunks
        .iter()
        .max_by_key(|chunk| chunk.route.mode)
        .filter(|_| is_asked && whole.mode != Mode::Deep)
    {
        *whole = chunk.route.clone();
    }
}

fn reconsider(session: &Session, files: &[Arc<ChangedFile>], route: &mut Route) {
    if route.mode != Mode::Deep
        && files.iter().any(|file| session.is_sent(file))
        && let Some((mode, model)) = ask(session, files)
    {
        *route = Route {
            mode,
            rule: "model".into(),
            reason: format!("chosen by {model}; the rules said {}", route.mode.name()),
        };
    }
}

fn ask(session: &Session, files: &[Arc<ChangedFile>]) -> Option<(Mode, String)> {
    let (squad, agent) = (session.squad, &session.squad.agents.classifier);
    // The default is Anthropic's, and other providers have fast models of their own.
    let named = squad.chooser.named(&squad.settings.classifier_model, "");
    let choice =
        named.unwrap_or_else(|| squad.chooser.of_tier(crate::settings::Tier::Fast, String::new()));
    let outline: String =
        files.iter().map(|file| session.background.outline_row(file, false) + "\n").collect();
    let task = session.mask(&block("change-outline", "", &cut(&outline, OUTLINE_BYTES))).ok()?;
    let system = session.mask(&agent.body).ok()?;

    let key = digest::of_parts(&["route", &squad.client.identity(choice.model()), &system, &task]);
    let read = |reply: &str| {
        let mut modes: Vec<Mode> = reply
            .split(|c: char| !c.is_alphabetic())
            .filter_map(|word| Mode::from_str(word, true).ok())
            .collect();
        modes.dedup();
        if let [mode] = modes[..] {
            Ok(mode.name().to_owned())
        } else {
            Err("it is not one mode".to_owned())
        }
    };
    let word: String = session.recall(&key).or_else(|| {
        let question = Question {
            agent: &agent.name,
            choice: &choice,
            system: &system,
            shared: "",
            task: &task,
            schema: None,
            output_tokens: OUTPUT_TOKENS,
            turn: Turn::Alone,
        };
        squad
            .client
            .ask_aloud(
                &question,
                &|model| session.announce(agent, model, "choosing the mode"),
                read,
            )
            .ok()
            .map(|answer| answer.value)
            .inspect(|word| session.remember(&key, word))
    })?;
    Some((Mode::from_str(&word, true).ok()?, choice.model().name().to_owned()))
}
