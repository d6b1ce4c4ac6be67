//! Which words a file cannot hold, kept between runs so that a search of a large repository reads
//! only the few files that may match.

use std::collections::HashMap;
use std::sync::Arc;

use crate::change::{Side, Surroundings};
use crate::state::Cache;
use crate::{digest, parallel};

/// Fewer files are read sooner than their sketches are loaded, or stored again.
const FEWEST_FILES: usize = 200;

/// A Bloom filter of the runs of ASCII letters, digits and `_` in a text.
#[derive(Clone)]
pub(super) struct Sketch(Arc<[u8]>);

impl Sketch {
    fn of(text: &str) -> Self {
        // The vocabulary of a text grows about as the root of its length.
        let mut bytes = vec![0; 6 * text.len().isqrt() + 1];
        let length = bytes.len();
        bits(text, length).for_each(|(byte, bit)| bytes[byte] |= bit);
        Self(bytes.into())
    }

    /// Never false for a word that stands in the text with no letter, digit or `_` beside it.
    pub fn may_hold(&self, word: &str) -> bool {
        bits(word, self.0.len()).all(|(byte, bit)| self.0[byte] & bit != 0)
    }
}

/// Two bits for each run.
fn bits(text: &str, length: usize) -> impl Iterator<Item = (usize, u8)> {
    let runs = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    runs.filter(|run| !run.is_empty()).flat_map(move |run| {
        let hash = digest::quick(run);
        [hash as u32, (hash >> 24) as u32]
            .map(|half| ((half >> 3) as usize % length, 1 << (half & 7)))
    })
}

/// A sketch for each of `paths` that has one. `all` lists the repository, and says which to keep.
pub(super) fn sketches(
    paths: &[&String],
    all: &[String],
    around: &dyn Surroundings,
    cache: &Cache,
) -> Vec<Option<Sketch>> {
    if paths.len() < FEWEST_FILES {
        return vec![None; paths.len()];
    }
    let key = format!("words-{}", digest::of(around.root().as_os_str().as_encoded_bytes()));
    let stored = cache.get(&key).unwrap_or_default();
    let mut by_id: HashMap<&str, Sketch> = unpack(&stored).collect();

    let ids = paths.iter().filter_map(|path| Some((around.content_id(path)?, path)));
    let missing: Vec<_> = ids.filter(|(id, _)| !by_id.contains_key(id)).collect();
    if missing.len() >= FEWEST_FILES {
        let made = parallel::map(&missing, |(id, path)| {
            Some((*id, Sketch::of(&around.read(path, Side::New)?)))
        });
        by_id.extend(made.into_iter().flatten());
        let current = all.iter().filter_map(|path| by_id.get_key_value(around.content_id(path)?));
        cache.prune();
        cache.put(&key, &current.flat_map(pack).collect::<Vec<_>>());
    }
    paths.iter().map(|path| by_id.get(around.content_id(path)?).cloned()).collect()
}

/// The id and the sketch, each after its length.
fn pack((id, sketch): (&&str, &Sketch)) -> Vec<u8> {
    let length = |part: &[u8]| (part.len() as u32).to_le_bytes();
    [&length(id.as_bytes()), id.as_bytes(), &length(&sketch.0), &sketch.0].concat()
}

fn unpack(mut rest: &[u8]) -> impl Iterator<Item = (&str, Sketch)> {
    let mut part = move || {
        let (length, after) = rest.split_first_chunk()?;
        let part;
        (part, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(part).filter(|part| !part.is_empty())
    };
    std::iter::from_fn(move || Some((str::from_utf8(part()?).ok()?, Sketch(part()?.into()))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_word_of_the_text_is_never_ruled_out(
            before in "\\PC{0,40}", word in "[a-c_é$.0-9]{1,9}", gap in "[ (→]", after in "\\PC{0,40}",
        ) {
            let packed = pack((&"id", &Sketch::of(&[&*before, &word, &after].join(&gap))));
            let (id, sketch) = unpack(&packed).next().unwrap();
            prop_assert!(id == "id" && sketch.may_hold(&word));
        }
    }

    #[test]
    fn most_other_words_are_ruled_out() {
        let sketch = Sketch::of(
            &(0..150).map(|n| format!("$name{n} = call($other);\n")).collect::<String>(),
        );
        let passed = (150..1150).filter(|n| sketch.may_hold(&format!("name{n}"))).count();
        assert!(passed < 30, "{passed}");
    }
}
