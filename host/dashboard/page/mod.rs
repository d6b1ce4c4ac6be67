//! The HTML. Templates escape every value, and the browser is never sent data to put together.

mod activity;
mod overview;
mod parts;
mod patterns;
mod projects;
mod reviewers;
mod timeline;
mod verdicts;

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use maud::{DOCTYPE, Html, html};
use sha2::{Digest, Sha256};

use super::activity::Entry;
use super::chart::Tone;
use crate::insight::Period;
use crate::insight::signals::Signals;
use crate::output::printable;
use crate::state::Pattern;
use crate::wording::count;

const STYLE: &str = concat!(
    include_str!("../assets/theme.css"),
    include_str!("../assets/figures.css"),
    include_str!("../assets/sections.css"),
    include_str!("../assets/narrow.css")
);
const VIEW: &str = include_str!("../assets/view.js");
const GRAPH: &str = include_str!("../assets/graph.js");
const LIVE: &str = include_str!("../assets/live.js");
const LOGO: &str = include_str!("../assets/logo.svg");
const LINKS: [(&str, &str); 5] = [
    ("timeline", "Timeline"),
    ("projects", "Projects"),
    ("activity", "Activity"),
    ("reviewers", "Reviewers"),
    ("patterns", "Patterns"),
];

/// By id, each `<section>`.
pub type Sections = BTreeMap<&'static str, Arc<str>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Edition {
    Served,
    Exported,
}

pub struct Figures {
    pub signals: Signals,
    pub patterns: Vec<Pattern>,
    pub period: Period,
}

impl Edition {
    /// Nothing may load or run but our own style and scripts, which are named by their hashes.
    pub fn content_policy(self) -> String {
        let hash =
            |text: &&str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
        let scripts = self.scripts().iter().map(hash).collect::<Vec<_>>().join(" ");
        let connect = if self == Self::Served { "'self'" } else { "'none'" };
        format!(
            "default-src 'none'; script-src {scripts}; style-src {}; img-src data:; \
             connect-src {connect}; base-uri 'none'; form-action 'none'",
            hash(&STYLE)
        )
    }

    fn scripts(self) -> &'static [&'static str] {
        if self == Self::Served { &[VIEW, GRAPH, LIVE] } else { &[VIEW, GRAPH] }
    }
}

impl Figures {
    pub fn sections(&self) -> Sections {
        let Self { signals, patterns, period } = self;
        Sections::from([
            section("overview", overview::render(signals, *period)),
            section("timeline", timeline::render(signals, *period)),
            section("projects", projects::render(signals)),
            section("reviewers", reviewers::render(&signals.classes)),
            section("patterns", patterns::render(patterns)),
        ])
    }

    /// Takes out the notices, which name files, and leaves their number.
    pub fn withhold_notices(&mut self) -> Vec<String> {
        let notices = std::mem::take(&mut self.signals.notices);
        let summary = format!("Could not read {}.", count(notices.len(), "file"));
        self.signals.notices.extend((!notices.is_empty()).then_some(summary));
        notices
    }
}

pub fn activity(entries: &[&Entry]) -> Sections {
    Sections::from([section("activity", activity::render(entries))])
}

fn section(id: &'static str, content: Html) -> (&'static str, Arc<str>) {
    (id, printable(&html! { section id=(id) { (content) } }.into_string()).into())
}

pub fn whole(sections: &Sections, edition: Edition) -> String {
    let section =
        |id| sections.get(id).map_or_default(|html| Html::from_already_escaped(html.to_string()));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(edition.content_policy());
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Squad dashboard" }
                link rel="icon" href={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(LOGO)) };
                style { (Html::from_already_escaped_const(STYLE)) }
            }
            body {
                (top_bar(sections, edition))
                main {
                    (section("overview"))
                    (section("timeline"))
                    .pair { (section("projects")) (section("activity")) }
                    (section("reviewers"))
                    (section("patterns"))
                }
                p #announcer .unseen aria-live="polite" {}
                @for script in edition.scripts() { script type="module" { (Html::from_already_escaped_const(script)) } }
            }
        }
    };
    page.into_string()
}

fn top_bar(sections: &Sections, edition: Edition) -> Html {
    let (tone, status) = match edition {
        Edition::Served => (Tone::Neutral, "Connecting".to_owned()),
        Edition::Exported => {
            (Tone::Accent, Timestamp::now().strftime("As of %b %-d, %Y, %H:%M UTC").to_string())
        }
    };
    html! {
        header.top { div {
            a.brand href="#overview" { (Html::from_already_escaped_const(LOGO)) "Squad" }
            nav aria-label="Sections" {
                @for (id, name) in LINKS.iter().filter(|(id, _)| sections.contains_key(id)) {
                    a href={ "#" (id) } { (name) }
                }
            }
            span #status .badge.(tone.class()) role="status" { span.dot {} (status) }
            button #theme title="Light or dark" aria-label="Switch between light and dark" {
                svg viewBox="0 0 18 18" aria-hidden="true" {
                    circle cx="9" cy="9" r="7" fill="none" stroke="currentColor" stroke-width="1.6" {}
                    path d="M9 2a7 7 0 0 1 0 14z" fill="currentColor" {}
                }
            }
        } }
    }
}
