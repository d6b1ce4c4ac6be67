//! The background that goes with the code: intent, outline, the team's instructions and memory.

use std::collections::{BTreeSet, HashSet};

use super::piece::status;
use super::related::touched;
use super::{DirectiveBlock, Library, Piece, block, cut};
use crate::change::{ChangedFile, Side};
use crate::digest;
use crate::finding::Finding;
use crate::state::Memory;

const INSTRUCTION_FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "REVIEW.md"];
const COPILOT_INSTRUCTIONS: &str = ".github/copilot-instructions.md";
const LEARNINGS: usize = 12;
const NAMES_A_FILE: usize = 6;
/// Every request repeats these, so they get less than a large request could hold.
const OUTLINE_BYTES: usize = 4000;
const INTENT_BYTES: usize = 6000;

/// The bytes that one request has for material, and their shares.
#[derive(Clone, Copy)]
pub struct Room(pub usize);

impl Room {
    pub fn code(self) -> usize {
        self.share(70)
    }

    pub fn needs(self) -> usize {
        self.share(10)
    }

    pub fn share(self, percent: usize) -> usize {
        self.0 / 100 * percent
    }
}

pub struct Background<'a> {
    pub library: &'a Library<'a>,
    pub memory: &'a Memory,
    pub directives: DirectiveBlock,
    /// The plan, and the commit messages.
    pub intent: String,
    pub room: Room,
}

impl Background<'_> {
    /// The same for every reviewer of these pieces. `code` is their rendering.
    pub fn shared_files(&self, pieces: &[&Piece], code: &str, offline: &[Finding]) -> String {
        let paths: BTreeSet<&str> = pieces.iter().map(|piece| piece.file.path.as_str()).collect();
        let found: String = offline
            .iter()
            .filter(|finding| paths.contains(finding.file.as_str()))
            .map(|finding| finding.brief() + "\n")
            .collect();
        let blocks = [
            self.instructions(&paths),
            self.memory(&paths),
            block("stated-intent", "", &cut(&self.intent, self.room.share(3).min(INTENT_BYTES))),
            self.outline(&paths, self.room.share(2).min(OUTLINE_BYTES), false),
            block("offline-findings", "", &cut(&found, self.room.share(2))),
        ];
        format!("<shared-files>\n{}{code}</shared-files>\n", blocks.concat())
    }

    /// A hash of what steers the review of one file, and is not added to by reviews themselves.
    pub fn identity(&self, path: &str) -> String {
        let written = self.memory.written.iter().map(|(_, text)| text.as_str());
        digest::of_parts(
            &written
                .chain([self.instructions(&BTreeSet::from([path])).as_str()])
                .collect::<Vec<_>>(),
        )
    }

    /// Those of each folder above one of `paths`, and the directives.
    fn instructions(&self, paths: &BTreeSet<&str>) -> String {
        let folders: BTreeSet<&str> = paths
            .iter()
            .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]))
            .chain([""])
            .collect();
        let files = folders.into_iter().flat_map(|folder| {
            let root_only = folder.is_empty().then(|| COPILOT_INSTRUCTIONS.to_owned());
            INSTRUCTION_FILES
                .map(|name| format!("{folder}{name}"))
                .into_iter()
                .chain(root_only)
                .map(move |path| (folder, path))
        });
        let mut seen = HashSet::new();
        let found: Vec<_> = files
            .filter_map(|(folder, path)| Some((folder, self.library.steering(&path)?)))
            // One of these files is often a copy of another, or a link or pointer to it.
            .filter(|(folder, document)| {
                document.text.trim().contains(char::is_whitespace)
                    && seen.insert((*folder, document.text.to_string()))
            })
            .collect();
        let room = self.room.share(9).saturating_sub(self.directives.text.len());
        let fits = found.iter().map(|(_, document)| document.text.len()).sum::<usize>() <= room;
        let each = if fits { usize::MAX } else { room / found.len() };
        let scoped = |(folder, document): &(&str, std::sync::Arc<super::Document>)| {
            let scope = if folder.is_empty() {
                "all files".into()
            } else {
                format!("files under {folder}")
            };
            block(
                "team-instructions",
                &format!("{}, for {scope}", document.path),
                &cut(&document.masked, each),
            )
        };
        found.iter().map(scoped).collect::<String>() + &self.directives.text
    }

    fn memory(&self, paths: &BTreeSet<&str>) -> String {
        let Memory { written, accrued, learnings, .. } = self.memory;
        let (about_these, others): (Vec<_>, Vec<_>) = learnings
            .iter()
            .rev()
            .partition(|learning| learning.files.iter().any(|file| paths.contains(file.as_str())));
        let chosen = about_these.into_iter().take(LEARNINGS / 2).chain(others).take(LEARNINGS);
        let lessons: String = chosen
            .map(|learning| {
                format!(
                    "- {} ({}): {}\n",
                    learning.kind,
                    learning.files.join(", "),
                    cut(&learning.learning, 300)
                )
            })
            .collect();
        let lessons = [("learnings from earlier reviews".to_owned(), lessons)];
        let files: Vec<_> = written.iter().chain(&lessons).chain(accrued).collect();
        let mut left = self.room.share(4).max(1000);
        let shown = files.iter().zip((1..=files.len()).rev()).map(|((name, text), to_come)| {
            let text = cut(text, left * 2 / (to_come + 1));
            left = left.saturating_sub(text.len());
            block("team-memory", name, &text)
        });
        shown.collect()
    }

    /// Every file of the change. Those not in `shown` come first, since the others can be seen.
    pub fn outline(&self, shown: &BTreeSet<&str>, bytes: usize, with_names: bool) -> String {
        let files = &self.library.change.files;
        let (seen, unseen): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| shown.contains(file.path.as_str()));
        let mut text = String::new();
        for (file, left) in unseen.iter().chain(&seen).zip((1..=files.len()).rev()) {
            if text.len() > bytes {
                text += &format!("and {left} more files\n");
                break;
            }
            let is_shown = shown.contains(file.path.as_str());
            text += &self.outline_row(file, with_names && !is_shown);
            text += if is_shown { "\n" } else { "; not shown\n" };
        }
        block("change-outline", "", &text)
    }

    pub fn outline_row(&self, file: &ChangedFile, with_names: bool) -> String {
        let (added, removed) = file.hunks.iter().fold((0, 0), |(added, removed), hunk| {
            (added + hunk.new.len(), removed + hunk.old.len())
        });
        let document = (with_names && file.left_out.is_none())
            .then(|| self.library.get(&file.path, Side::New))
            .flatten();
        let names =
            document.map(|document| touched(&document, file, Side::New)).unwrap_or_default();
        let names = if names.is_empty() {
            String::new()
        } else {
            format!(", in {}", crate::wording::some_of(&names, NAMES_A_FILE))
        };
        format!("{}: {}, +{added} -{removed}{names}", file.path.replace('\n', "\\n"), status(file))
    }
}
