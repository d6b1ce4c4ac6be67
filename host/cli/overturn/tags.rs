//! `overturn --stdin`: records the overturns that a model wrote down in its reply.

use std::collections::HashSet;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use crate::change::decode;
use crate::cli::terminal;
use crate::session::Rulings;
use crate::state::events::{EVENTS_FILE, OVERTURNED};
use crate::state::{Case, Event, History};
use crate::wording::count;
use crate::{disk, output};

const STDIN_BYTES: usize = 64 << 20;

/// A line that is already recorded is passed over, so a review's own Markdown can be piped in.
pub fn record(rulings: &Rulings, as_json: bool) -> Result<()> {
    let input = disk::read_limited(std::io::stdin(), STDIN_BYTES).context("cannot read stdin")?;
    let input = decode(&input);
    let message = subagent_message(&input);
    let lines = message.as_deref().unwrap_or(&input).lines();
    let tags = lines.filter_map(output::read_tag).collect::<Vec<_>>();
    // Taking the lock creates the project's folder.
    if tags.is_empty() {
        return print_recorded(as_json, 0, 0);
    }
    let mut log = rulings.project.lock(EVENTS_FILE)?;
    let is_markup = |c: char| c.is_whitespace() || "`\\*".contains(c);
    let key = |case: &Case| {
        [&case.reviewer, &case.class, &case.finding].map(|text| text.replace(is_markup, ""))
    };
    let mut known: HashSet<_> = History::from_log(&log.text()?).overturns().map(key).collect();
    let mut new = Vec::new();
    for [reviewer, class, finding] in &tags {
        let case = Case {
            reviewer: rulings.mask(reviewer)?,
            class: rulings.mask(class)?,
            finding: rulings.mask(finding)?,
            by: "nando".into(),
            ..Case::default()
        };
        new.extend(known.insert(key(&case)).then_some(case));
    }
    log.append(
        new.iter().map(|case| Event::about(&rulings.project, "overturn", OVERTURNED, case).line()),
    )?;
    print_recorded(as_json, new.len(), tags.len() - new.len())
}

/// What the subagent said last, if `input` is the event that Claude Code gives a hook.
fn subagent_message(input: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct HookEvent {
        #[serde(rename = "hook_event_name")]
        _name: String,
        last_assistant_message: Option<String>,
    }
    let event: HookEvent = serde_json::from_str(input).ok()?;
    Some(event.last_assistant_message.unwrap_or_default())
}

fn print_recorded(as_json: bool, new: usize, known: usize) -> Result<()> {
    let message = format!("Recorded {}; {known} already known.\n", count(new, "overturn"));
    terminal::tell(as_json, &json!({"recorded": new, "already_known": known}), &message)
}

#[test]
fn a_hook_gives_the_tags_of_its_message() {
    let samples = [
        "- **REVIEWER:** `Jared` | CLASS: sql | FINDING: a \\| `b\\`\r\nreviewer: <a>|class:b|finding:c",
    ];
    assert_eq!(output::read_tag("REVIEWER: `<agent>` | CLASS: a | FINDING: b"), None);
    mangle::check(2000, &samples, |message| {
        let event = json!({"hook_event_name": "SubagentStop", "last_assistant_message": message});
        assert_eq!(subagent_message(&event.to_string()).as_deref(), Some(message));
        let text = subagent_message(message).unwrap_or(message.into());
        let mut fields = text.lines().filter_map(output::read_tag).flatten();
        assert!(fields.all(|field| !field.is_empty() && !field.contains('\n')));
    });
}
