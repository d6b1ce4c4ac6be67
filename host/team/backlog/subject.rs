//! An item or a proposal, as its issue should read.

use anyhow::Result;

use super::{BACKLOG_FILE, Item, Status};
use crate::digest;
use crate::forge::Issue;
use crate::output::{code_span, markdown_blocks, markdown_prose, one_line};
use crate::sandbox::Plugins;
use crate::state::backlog::Proposal;
use crate::wording::{shortened, single_spaced};

pub(super) const BACKLOG: &str = "backlog";
pub(super) const PROPOSAL: &str = "proposal";
const SPRINT: &str = "sprint:";
const MARKER: (&str, &str) = ("<!-- squad-host:", " -->");
// GitHub's limits, the last with room for the marker and the footer.
const TITLE_CHARACTERS: usize = 256;
const LABEL_CHARACTERS: usize = 50;
const BODY_BYTES: usize = 60_000;
const BLOCK_BYTES: usize = 10_000;

pub(super) struct Subject {
    /// `BACKLOG` or `PROPOSAL`, which is also its label.
    pub kind: &'static str,
    /// An item's id, or a proposal's path.
    pub name: String,
    /// What its issue's marker holds.
    pub key: String,
    pub status: Status,
    /// The number that its file gives.
    pub recorded: Option<u32>,
    pub title: String,
    sprint: Option<String>,
    /// Markdown.
    blocks: Vec<String>,
}

impl Subject {
    /// `item` is masked.
    pub fn of_item(item: Item) -> Self {
        let about = item.file.as_ref().map(|_| format!(", about {}", code_span(&item.place())));
        let facts = format!("Kind: {}{}", code_span(&item.kind), about.unwrap_or_default());
        Self {
            kind: BACKLOG,
            key: format!("{BACKLOG} id={}", item.id),
            status: item.status,
            recorded: item.issue,
            title: issue_title(&item.title),
            blocks: vec![markdown_prose(&shortened(&item.title, BLOCK_BYTES)), facts],
            sprint: item.sprint,
            name: item.id,
        }
    }

    pub fn of_proposal(path: &str, proposal: &Proposal, plugins: &Plugins) -> Result<Self> {
        let mask = |text: &str| plugins.secrets().masked(text);
        let mut blocks = Vec::new();
        for (heading, text) in &proposal.sections {
            if !heading.is_empty() {
                blocks.push(format!("### {}", markdown_prose(&mask(heading)?)));
            }
            blocks.extend(markdown_blocks(&mask(text)?));
        }
        Ok(Self {
            kind: PROPOSAL,
            name: path.into(),
            key: proposal_key(path),
            status: proposal.known_status().unwrap_or(Status::Open),
            recorded: proposal.issue,
            title: issue_title(&mask(&proposal.title)?),
            sprint: proposal.sprint.as_deref().map(mask).transpose()?,
            blocks,
        })
    }

    pub fn body(&self) -> String {
        let mut room = BODY_BYTES;
        let fits =
            |block: &&String| room.checked_sub(block.len() + 2).map(|it| room = it).is_some();
        let shown: Vec<&str> = self.blocks.iter().take_while(fits).map(String::as_str).collect();
        let rest = if shown.len() < self.blocks.len() { ", which has the rest" } else { "" };
        let file = code_span(if self.kind == BACKLOG { BACKLOG_FILE } else { &self.name });
        self.marked(&format!(
            "{}\n\n---\nFrom {file}{rest}. Make changes there: nothing here is copied back.\n",
            shown.join("\n\n")
        ))
    }

    /// The body of an issue that has another's marker, with its own.
    pub fn remarked(&self, issue: &Issue) -> String {
        let body = issue.body.as_deref().unwrap_or_default().trim_start();
        self.marked(body.split_once('\n').unwrap_or_default().1.trim_start())
    }

    fn marked(&self, text: &str) -> String {
        format!("{}{}{}\n\n{text}", MARKER.0, self.key, MARKER.1)
    }

    /// Those that an issue has, with ours put right.
    pub fn labels<'a>(&self, present: impl Iterator<Item = &'a str>) -> Vec<String> {
        // GitHub takes a comma in a label for a separator.
        let sprint = self.sprint.as_ref().map(|name| single_spaced(&name.replace(',', " ")));
        let sprint =
            sprint.map(|name| cut(&one_line(&format!("{SPRINT}{name}")), LABEL_CHARACTERS));
        let is_wanted = |label: &&str| {
            !label.starts_with(SPRINT) || sprint.as_ref().is_none_or(|it| is_same_label(it, label))
        };
        let mut labels: Vec<String> = present.filter(is_wanted).map(str::to_owned).collect();
        for own in [self.kind.to_owned()].into_iter().chain(sprint) {
            if !labels.iter().any(|label| is_same_label(label, &own)) {
                labels.push(own);
            }
        }
        labels
    }
}

pub(super) fn proposal_key(path: &str) -> String {
    format!("{PROPOSAL} id={:.16}", digest::of(path.as_bytes()))
}

/// Quoted text can hold a marker, so only the first line counts.
pub(super) fn key_of(issue: &Issue) -> Option<&str> {
    let line = issue.body.as_deref()?.trim_start().lines().next()?;
    line.trim_end().strip_circumfix(MARKER.0, MARKER.1)
}

fn is_same_label(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// A title is not Markdown, so a mention is broken with a space of no width.
fn issue_title(title: &str) -> String {
    let (mut inert, mut before) = (String::new(), ' ');
    for c in one_line(&single_spaced(title)).chars() {
        inert.push(c);
        inert.extend((c == '@' && !before.is_ascii_alphanumeric()).then_some('\u{200b}'));
        before = c;
    }
    cut(&inert, TITLE_CHARACTERS)
}

fn cut(text: &str, most_characters: usize) -> String {
    match text.chars().nth(most_characters) {
        Some(_) => text.chars().take(most_characters - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
