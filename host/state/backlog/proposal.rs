//! `.squad/proposals/*.md`: Markdown with a few fields, in front matter or below its title.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::Status;
use super::source::Source;
use crate::disk::{self, InFile};

const FOLDER: &str = ".squad/proposals";
const FILE_LIMIT: usize = 1 << 20;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let key = "title|status|sprint|(?:github[ _-]?)?issue(?:[ _-]?number)?";
    pattern(&format!(r"(?i)^[\s>*_|-]*({key})[\s*_]*[:|](?:[*_]+(?:\s|$))?(.*)"))
});
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ {0,3}#{1,6}\s+(.*?)(?:\s+#+)?\s*$"));
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:\[?#?|https?://\S+/issues/)([0-9]+)(?:$|\])"));

pub struct Proposal {
    pub title: String,
    /// As it is written.
    pub status: Option<String>,
    pub sprint: Option<String>,
    pub issue: Option<u32>,
    /// Each heading with the text below it. The first has no heading.
    pub sections: Vec<(String, String)>,
    source: Source,
    /// The line that holds the issue's number or awaits it, and where its key ends.
    issue_line: Option<(usize, usize)>,
    /// Where a new field goes.
    fields_end: usize,
    has_front_matter: bool,
}

impl Proposal {
    pub fn paths(root: &Path) -> Result<Vec<String>> {
        let is_proposal = |name: &String| {
            let name = name.to_lowercase();
            name.ends_with(".md") && !name.starts_with('.') && name != "readme.md"
        };
        let names = disk::list(root, Path::new(FOLDER)).context(InFile::whole(FOLDER))?;
        Ok(names.into_iter().filter(is_proposal).map(|name| format!("{FOLDER}/{name}")).collect())
    }

    pub fn load(root: &Path, path: &str) -> Result<Self> {
        Self::parse(Source::read(&root.to_owned(), path, FILE_LIMIT)?)
    }

    pub(super) fn parse(source: Source) -> Result<Self> {
        let prose = source.prose()?;
        let lines: Vec<String> = (0..source.line_count()).map(|at| source.text(at)).collect();
        let front_matter = front_matter_end(&lines);
        let mut proposal = Self {
            title: String::new(),
            status: None,
            sprint: None,
            issue: None,
            sections: vec![Default::default()],
            source,
            issue_line: None,
            fields_end: front_matter.unwrap_or(0),
            has_front_matter: front_matter.is_some(),
        };
        let mut first_heading = None;
        for (at, line) in lines.iter().enumerate() {
            if front_matter.is_some_and(|end| at <= end) {
                // An indented key belongs to another, and YAML has comments.
                if !line.starts_with([' ', '\t', '-']) {
                    let has_quotes = line.contains(['"', '\'']);
                    let comment = line.find(" # ").filter(|_| !has_quotes);
                    proposal.read_field(at, &line[..comment.unwrap_or(line.len())]);
                }
                continue;
            }
            let is_prose = prose.binary_search(&at).is_ok();
            let is_at_top = is_prose && proposal.sections.len() == 1;
            let is_underlined = !line.starts_with("===")
                && !line.trim().is_empty()
                && lines.get(at + 1).is_some_and(|next| next.starts_with("==="));
            let heading = HEADING.captures(line).map(|found| found[1].to_owned());
            match heading.or(is_underlined.then(|| line.trim().into())).filter(|_| is_prose) {
                Some(title) if is_at_top && first_heading.is_none() => first_heading = Some(title),
                Some(heading) => {
                    proposal.sections.push((heading, String::new()));
                    continue;
                }
                None if is_at_top && (line.starts_with("===") || proposal.read_field(at, line)) => {
                }
                None => {
                    let (_, text) = proposal.sections.last_mut().expect("there is a section");
                    text.extend([line, "\n"]);
                    continue;
                }
            }
            if front_matter.is_none() && !line.starts_with('|') {
                proposal.fields_end = at + 1;
            }
        }
        // As in an architecture decision record.
        let section = proposal.sections.iter().find(|it| it.0.eq_ignore_ascii_case("status"));
        let below = section.and_then(|(_, text)| text.trim().lines().next());
        proposal.status = proposal.status.or(below.map(str::to_owned));
        if proposal.title.is_empty() {
            let path = Path::new(&proposal.source.path);
            let name = || path.file_stem().unwrap_or_default().to_string_lossy().into();
            proposal.title = first_heading.filter(|title| !title.is_empty()).unwrap_or_else(name);
        }
        Ok(proposal)
    }

    /// Says whether the line is a field. Of two with one key, the first counts.
    fn read_field(&mut self, at: usize, line: &str) -> bool {
        let Some(found) = FIELD.captures(line) else { return false };
        let value = unwrapped(found[2].trim_end().trim_end_matches('|'));
        let given = Some(value.to_owned()).filter(|it| !["", "null", "~", "-"].contains(&&**it));
        match found[1].to_lowercase().as_str() {
            "title" if self.title.is_empty() => self.title = given.unwrap_or_default(),
            "title" => {}
            "status" => self.status = self.status.take().or(given),
            "sprint" => self.sprint = self.sprint.take().or(given),
            _ => {
                let number = NUMBER.captures(value).and_then(|digits| digits[1].parse().ok());
                if number.is_none() && given.is_some() {
                    return false;
                }
                if self.issue.is_none() {
                    let key_end = found.get(2).map_or(line.len(), |value| value.start());
                    (self.issue, self.issue_line) = (number, Some((at, key_end)));
                }
            }
        }
        true
    }

    /// Nothing for a word that is not known.
    pub fn known_status(&self) -> Option<Status> {
        let written = self.status.as_deref().unwrap_or("open").to_lowercase();
        let mut words = written.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        match words.next()? {
            "open" | "draft" | "proposed" | "pending" | "in" | "under" => Some(Status::Open),
            "approved" | "accepted" => Some(Status::Approved),
            "done" | "complete" | "completed" | "implemented" | "shipped" => Some(Status::Done),
            "cancelled" | "canceled" | "rejected" | "declined" | "withdrawn" | "superseded" => {
                Some(Status::Cancelled)
            }
            _ => None,
        }
    }

    pub fn save_issue(self, root: &Path, number: u32) -> Result<()> {
        self.with_issue(number).save(root)
    }

    pub(super) fn with_issue(mut self, number: u32) -> Source {
        let source = &mut self.source;
        match self.issue_line {
            Some((at, key_end)) => {
                let old = source.text(at);
                let sign = if self.has_front_matter && at < self.fields_end { "" } else { "#" };
                let end = if old.trim_end().ends_with('|') { " |" } else { "" };
                let line = format!("{} {sign}{number}{end}", old[..key_end].trim_end());
                source.replace(at, line.into_bytes());
            }
            None if self.has_front_matter => {
                source.insert(self.fields_end, &format!("issue: {number}"));
            }
            None => {
                // A paragraph of its own. Before an indented line, it would make code of that.
                let is_indented = |at: usize| {
                    let line = source.text(at);
                    line.starts_with([' ', '\t']) && !line.trim().is_empty()
                };
                let at = self.fields_end;
                let at = if at < source.line_count() && is_indented(at) { 0 } else { at };
                if at < source.line_count() && !source.text(at).trim().is_empty() {
                    source.insert(at, "");
                }
                source.insert(at, &format!("Issue: #{number}"));
                if at > 0 {
                    source.insert(at, "");
                }
            }
        }
        self.source
    }
}

/// The line that closes it.
fn front_matter_end(lines: &[String]) -> Option<usize> {
    let mut filled =
        lines.iter().map(|line| line.trim_end()).zip(0..).filter(|it| !it.0.is_empty());
    filled.next().filter(|(line, _)| *line == "---")?;
    filled.find(|(line, _)| ["---", "..."].contains(line)).map(|(_, at)| at)
}

/// Without the quotes or emphasis around all of it.
fn unwrapped(value: &str) -> &str {
    let value = value.trim();
    let inside = |mark| value.strip_circumfix(mark, mark).filter(|it| !it.contains(mark));
    ["\"", "'", "`", "**", "*"].into_iter().find_map(inside).unwrap_or(value).trim()
}
