//! A model quotes, and the host finds the lines.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use memchr::memmem;

use super::replies::Stated;
use crate::change::{ChangedFile, Side};
use crate::digest;
use crate::finding::{Claim, Finding, Related, Severity, as_published};
use crate::parallel::lock;
use crate::review::context::{Document, Library, without_escapes};
use crate::review::present;
use crate::syntax::Fingerprint;

/// Shorter than this, what is left of a quote around a mask could be anything.
const SHORTEST_FRAGMENT: usize = 8;
const NEAR_LINES: u32 = 50;
const MASK: &str = "****";
const INTENT_CLASSES: [&str; 2] = ["unimplemented", "intent-mismatch"];

pub(super) struct Grounder<'a> {
    library: &'a Library<'a>,
    intent: String,
    folded_intent: Folded,
    folded: Mutex<HashMap<(String, Side), Arc<Folded>>>,
}

/// Text without its white space.
struct Folded {
    text: String,
    /// For each run that was kept, its offset here and in the original.
    runs: Vec<(usize, usize)>,
}

struct Place {
    document: Arc<Document>,
    side: Side,
    bytes: Range<usize>,
    /// On the new side. For removed code, where it was.
    line: u32,
    is_changed: bool,
}

impl<'a> Grounder<'a> {
    /// `intent` is masked, as the model saw it.
    pub fn new(library: &'a Library<'a>, intent: String) -> Self {
        Self { library, folded_intent: Folded::new(&intent), intent, folded: Mutex::default() }
    }

    /// An error holds the finding as it was stated, with no place.
    pub fn ground(&self, stated: &Stated, reviewer: &str) -> Result<Finding, Box<Finding>> {
        let path = self.path(&stated.file);
        let claim = Claim {
            raised_by: reviewer.to_owned(),
            rule: None,
            class: Some(as_published(stated.class.trim()))
                .filter(|class| !class.is_empty())
                .unwrap_or("logic-error")
                .to_owned(),
            severity: stated.severity,
            bytes: 0..0,
            title: stated.title.trim().to_owned(),
            detail: stated.detail.trim().to_owned(),
            fix: None,
            secret: false,
            caused_by_change: false,
            subject: None,
            related: Vec::new(),
        };
        let Some(place) = self.find(&path, &stated.quote, stated.line) else {
            // Code that the model made up may also happen to be in a commit's message.
            let is_about_intent = stated.line == 0 || INTENT_CLASSES.contains(&&*claim.class);
            let is_promise = is_about_intent
                && readings(&stated.quote).iter().any(|quote| {
                    self.folded_intent.find(quote).any(|bytes| is_whole_words(&self.intent, &bytes))
                });
            let is_real = !path.is_empty()
                && (self.library.changed(&path).is_some()
                    || self.library.get(&path, Side::New).is_some());
            let path = if is_promise && !is_real { "" } else { &path };
            // Which file a promise belongs to is a guess, and must not change its fingerprint.
            let anchor = digest::of_parts(&[&claim.class, &Folded::new(&stated.quote).text]);
            let detail = if is_promise {
                format!("{}\n\nThe promise: \"{:.1000}\"", claim.detail, stated.quote.trim())
            } else {
                claim.detail.clone()
            };
            let finding = present::unplaced(
                &Claim { detail, ..claim },
                Fingerprint::new(if is_promise { "" } else { path }, anchor),
                path,
                &self.library.masker,
            );
            return if is_promise { Ok(finding) } else { Err(Box::new(finding)) };
        };

        let cause = (!place.is_changed).then(|| self.cause(&stated.caused_by, &path)).flatten();
        let is_caused = place.is_changed || cause.is_some();
        let severity = if is_caused { claim.severity } else { Severity::Boyscout };
        let changed_file = cause.as_ref().map_or(path, |cause| cause.file.clone());
        let claim = Claim { related: Vec::from_iter(cause), ..claim };
        let finding = match place.side {
            Side::New => self.on_code(Claim { severity, ..claim }, &place, &stated.fix),
            Side::Old => self.on_removal(claim, &place),
        };
        Ok(Finding { changed_file, ..finding })
    }

    fn on_code(&self, claim: Claim, Place { document, bytes, .. }: &Place, fix: &str) -> Finding {
        let claim = Claim { bytes: bytes.clone(), ..claim };
        let source = self.source(document);
        let lines = document.text.bytes_of(&document.text.lines_of(bytes));
        let (fix, old) =
            (without_escapes(fix.trim_end_matches(['\n', '\r'])), &document.text[lines.clone()]);
        let first_line = document.text.line_at(lines.start);
        // In `200 | 204`, the number is not that of a line nearby.
        let is_numbered = |row: &str| {
            let number = row.trim_start().split_once(" |").and_then(|it| it.0.parse::<u32>().ok());
            gutter(row).0 != ' ' || number.is_some_and(|it| it.abs_diff(first_line) <= NEAR_LINES)
        };
        let signs_of_a_prompt: [&dyn Fn(&str) -> bool; 3] =
            [&|text| text.contains(MASK), &|text| text.lines().any(is_numbered), &|text| {
                text.trim().strip_circumfix("```", "```").is_some()
            }];
        let is_usable = !fix.trim().is_empty()
            && fix != old
            && signs_of_a_prompt.iter().all(|has| !has(&fix) || has(old));
        Finding {
            fix: source.safe_fix(&lines, fix).filter(|_| is_usable),
            ..source.finding(&claim, document.fingerprint(&claim))
        }
    }

    fn on_removal(
        &self,
        claim: Claim,
        Place { document: old, bytes, line, .. }: &Place,
    ) -> Finding {
        let fingerprint = old.fingerprint(&Claim { bytes: bytes.clone(), ..claim.clone() });
        let removed = old.masked[bytes.clone()].lines().next().unwrap_or_default();
        let claim = Claim {
            detail: format!("{}\n\nRemoved here: `{:.200}`", claim.detail, removed),
            ..claim
        };
        match self.library.get(&old.path, Side::New).filter(|new| new.text.line_count() > 0) {
            Some(new) => {
                let source = self.source(&new);
                let at = new.text.line_range((*line).min(new.text.line_count())).start;
                source.finding(&Claim { bytes: at..at, ..claim }, fingerprint)
            }
            None => present::unplaced(&claim, fingerprint, &old.path, &self.library.masker),
        }
    }

    fn source<'s>(&'s self, document: &'s Document) -> present::Source<'s> {
        let Document { path, text, masked, .. } = document;
        present::Source { path, text, masked: Some(masked), masker: &self.library.masker }
    }

    /// The path as the repository has it, if the model shortened it or used its old name.
    fn path(&self, stated: &str) -> String {
        let stated = stated.trim().trim_start_matches("./");
        if stated.is_empty()
            || self.library.changed(stated).is_some()
            || self.library.get(stated, Side::New).is_some()
        {
            return stated.to_owned();
        }
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|start| start.ends_with('/'))
        };
        let is_meant = |file: &&Arc<ChangedFile>| {
            file.old_path.as_deref() == Some(stated)
                || ends_with(&file.path, stated)
                || ends_with(stated, &file.path)
                || stated.contains(MASK)
                    && self.library.mask(&file.path).is_ok_and(|it| it == stated)
        };
        match self.library.change.files.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] => only.path.clone(),
            _ => stated.to_owned(),
        }
    }

    /// Of several copies, the one nearest to `line`.
    fn find(&self, path: &str, quote: &str, line: u32) -> Option<Place> {
        let nearest = |quote: &str| {
            let distance = |place: &Place| if line == 0 { 0 } else { place.line.abs_diff(line) };
            self.copies(path, quote)
                .into_iter()
                .min_by_key(|place| (distance(place), !place.is_changed, place.side == Side::Old))
        };
        // The last masking of a prompt may hide more than the file's own did.
        let around_mask = || {
            let fragment = quote
                .split('*')
                .max_by_key(|part| part.len())
                .filter(|part| quote.contains(MASK) && part.trim().len() >= SHORTEST_FRAGMENT)?;
            let place = nearest(&Folded::new(fragment).text)?;
            let masked = &place.document.masked;
            let lines = &masked[masked.bytes_of(&masked.lines_of(&place.bytes))];
            let shown = Folded::new(&self.library.mask(lines).ok()?).text;
            let is_shown = |part: &str| shown.contains(&Folded::new(part).text);
            let row = quote.lines().find(|row| row.contains(fragment.trim())).unwrap_or(fragment);
            (shown.contains(MASK) && gutter(row).1.split('*').all(is_shown)).then_some(place)
        };
        readings(quote).iter().find_map(|quote| nearest(quote)).or_else(around_mask)
    }

    /// Where the quote is a changed line.
    fn cause(&self, quote: &str, own_path: &str) -> Option<Related> {
        let others = self
            .library
            .change
            .files
            .iter()
            .filter(|file| file.left_out.is_none())
            .map(|file| file.path.as_str());
        let readings = readings(quote);
        [own_path].into_iter().chain(others).find_map(|path| {
            let mut places = readings.iter().flat_map(|quote| self.copies(path, quote));
            let line = places.find(|place| place.is_changed)?.line;
            Some(Related {
                file: path.to_owned(),
                line,
                message: "The change that causes it".into(),
            })
        })
    }

    /// On the new side, and among the removed lines of the old.
    fn copies(&self, path: &str, quote: &str) -> Vec<Place> {
        let file = self.library.changed(path);
        let mut places = Vec::new();
        for side in [Side::New, Side::Old] {
            // A file that was only renamed has no text in the change, but may be shown as a caller.
            let exists = side == Side::New || file.is_some_and(|file| file.old.is_some());
            let Some(document) = exists.then(|| self.library.get(path, side)).flatten() else {
                continue;
            };
            let folded = {
                let mut all = lock(&self.folded);
                all.entry((path.to_owned(), side))
                    .or_insert_with(|| Arc::new(Folded::new(&document.masked)))
                    .clone()
            };
            places.extend(
                folded
                    .find(quote)
                    .filter(|bytes| is_whole_words(&document.masked, bytes))
                    .filter_map(|bytes| {
                        // A quote may end amid the mask of one character.
                        let text = &document.text;
                        let bytes = text.floor_char_boundary(bytes.start)
                            ..text.ceil_char_boundary(bytes.end);
                        let lines = text.lines_of(&bytes);
                        let (line, is_changed) = match side {
                            Side::New => {
                                (*lines.start(), file.is_some_and(|file| file.touches(&lines)))
                            }
                            Side::Old => (file?.removal_of(&lines)?.new.start, true),
                        };
                        Some(Place { document: document.clone(), side, bytes, line, is_changed })
                    }),
            );
        }
        places
    }
}

/// What a quote may stand for, folded, from the most literal reading to the least.
fn readings(quote: &str) -> Vec<String> {
    let rows = || quote.lines().map(gutter);
    let without =
        |mark| rows().filter(|(sign, _)| *sign != mark).map(|(_, code)| code).collect::<String>();
    let mut readings: Vec<String> = [quote, &without('-'), &without('+')]
        .iter()
        .map(|text| Folded::new(&without_escapes(text)).text)
        .collect();
    readings.dedup();
    readings.retain(|reading| !reading.is_empty());
    readings
}

/// `count = 1` is not a quote of `max_count = 10`.
fn is_whole_words(text: &str, bytes: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    [bytes.start, bytes.end]
        .into_iter()
        .all(|at| !(text[..at].ends_with(is_word) && text[at..].starts_with(is_word)))
}

/// The sign in a row's gutter, and its code.
fn gutter(row: &str) -> (char, &str) {
    let rest = row.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    ['+', '-', ' ']
        .into_iter()
        .find_map(|sign| Some((sign, rest.strip_prefix(sign)?.strip_prefix('|')?)))
        .unwrap_or((' ', row))
}

impl Folded {
    fn new(original: &str) -> Self {
        let mut folded = Self { text: String::with_capacity(original.len()), runs: Vec::new() };
        for run in original.split_whitespace() {
            folded
                .runs
                .push((folded.text.len(), run.as_ptr() as usize - original.as_ptr() as usize));
            folded.text.push_str(run);
        }
        folded
    }

    /// The bytes of the original at which a folded quote stands.
    fn find(&self, quote: &str) -> impl Iterator<Item = Range<usize>> {
        let original = |at: usize| {
            let (start, original_start) =
                self.runs[self.runs.partition_point(|(start, _)| *start <= at) - 1];
            original_start + at - start
        };
        memmem::find_iter(self.text.as_bytes(), quote)
            .map(move |at| original(at)..original(at + quote.len() - 1) + 1)
    }
}
