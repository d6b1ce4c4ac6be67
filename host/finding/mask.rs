use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::parallel::lock;

/// A shorter secret is masked only where it was found. Masking `root` everywhere would garble
/// other code, and give the password away.
const SHORTEST_SEARCHED: usize = 8;
const SHORTEST_KEY_LINE: usize = 20;
const SEARCHED_BYTES: usize = 16 << 20;

/// Hides known secrets. Each byte becomes `*` and line ends stay, so offsets still hold.
pub struct Masker {
    secrets: AhoCorasick,
}

impl Masker {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Self {
        let searched = secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_SEARCHED);
        let searched = searched.flat_map(|secret| [secret].into_iter().chain(key_lines(secret)));
        // The budget keeps the automaton within its limits. Past it, a secret is still masked
        // where it was found.
        let mut budget = SEARCHED_BYTES;
        let searched = searched
            .filter(|secret| budget.checked_sub(secret.len()).map(|left| budget = left).is_some());
        let secrets = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(searched)
            .expect("the patterns are far below the automaton's limits");
        Self { secrets }
    }

    /// Masks `places`, and wherever else in the text they are repeated.
    pub fn hide(text: &str, places: &[Range<usize>]) -> String {
        Self::new(places.iter().map(|place| &text[place.clone()]))
            .mask_with(text, places.iter().cloned())
    }

    pub fn mask(&self, text: &str) -> String {
        self.mask_with(text, [])
    }

    /// Masks `places` as well as every known secret.
    pub fn mask_with(&self, text: &str, places: impl IntoIterator<Item = Range<usize>>) -> String {
        let mut bytes = text.as_bytes().to_vec();
        let searched = if self.secrets.patterns_len() == 0 { "" } else { text };
        for place in self.secrets.find_iter(searched).map(|found| found.range()).chain(places) {
            bytes[place].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b'*');
        }
        String::from_utf8(bytes).expect("whole characters were replaced")
    }
}

/// The lines of a private key, which may stand elsewhere without the others.
fn key_lines(secret: &str) -> impl Iterator<Item = &str> {
    let key = if secret.starts_with("-----") { secret } else { "" };
    let runs = key.split("\\n").flat_map(|line| {
        line.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/' | '='))
    });
    runs.filter(|run| run.len() >= SHORTEST_KEY_LINE)
}

/// Every secret that a review has met, in any commit or any file that it read. One that a scanner
/// knows by its name in one place may stand bare in another.
#[derive(Default)]
pub struct KnownSecrets(Mutex<(BTreeSet<String>, Option<Arc<Masker>>)>);

impl KnownSecrets {
    pub fn add(&self, text: &str, places: &[Range<usize>]) {
        let (values, masker) = &mut *lock(&self.0);
        for place in places {
            if values.insert(text[place.clone()].to_owned()) {
                *masker = None;
            }
        }
    }

    /// For those met so far.
    pub fn masker(&self) -> Arc<Masker> {
        let (values, masker) = &mut *lock(&self.0);
        masker
            .get_or_insert_with(|| Arc::new(Masker::new(values.iter().map(String::as_str))))
            .clone()
    }
}
