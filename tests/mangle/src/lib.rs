//! Damages sample texts at random, for the property tests of parsers.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner, contextualize_config};

/// Stands between the texts of a sample that has several.
const BETWEEN: char = '\x0c';

#[rustfmt::skip]
const AWKWARD: [&str; 32] = [
    "\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "\0", "\u{feff}", "\u{a0}", "\u{2028}", "é", "İ",
    "“", "空", "🔎", "\\", "\"", "'", "`", "```", "#", "-", ":", ",", "(", "[", "{", "}", "<!--",
    "0", "18446744073709551616",
];

/// The same cases in every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    contextualize_config(ProptestConfig {
        cases,
        rng_seed,
        failure_persistence,
        ..ProptestConfig::default()
    })
}

/// `property` must not panic for any of the samples, nor for that many damaged copies of them.
#[track_caller]
pub fn check(cases: u32, samples: &[&str], property: impl Fn(&str)) {
    samples.iter().for_each(|sample| property(sample));
    let texts = (any::<Index>(), prop::collection::vec(any::<[Index; 5]>(), 1..8));
    let texts = texts.prop_map(|(sample, edits)| {
        let mut text = (*sample.get(samples)).to_owned();
        edits.into_iter().for_each(|edit| damage(&mut text, edit, samples));
        text
    });
    let outcome = TestRunner::new(seeded(cases)).run(&texts, |text| {
        property(&text);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

fn damage(text: &mut String, [kind, at, other, from, length]: [Index; 5], samples: &[&str]) {
    let start = text.floor_char_boundary(at.index(text.len() + 1));
    let end = text.ceil_char_boundary(start + length.index(12));
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |end| start + end + 1);
    let donor = *other.get(samples);
    let piece = &donor[donor.floor_char_boundary(from.index(donor.len() + 1))..];
    let line = piece.split_inclusive('\n').nth(1).unwrap_or(piece);
    match kind.index(12) {
        0..=2 => text.insert_str(start, AWKWARD[other.index(AWKWARD.len())]),
        3 | 4 => text.insert_str(start, &piece[..piece.floor_char_boundary(length.index(24))]),
        5 | 6 => text.insert_str(line_start, line),
        7 | 8 => text.replace_range(start..end, ""),
        9 => text.replace_range(line_start..line_end, ""),
        10 => text.replace_range(start..end, &text[start..end].to_uppercase()),
        _ => text.truncate(start),
    }
}

/// The texts of a sample that has several, with a form feed between them. Missing ones are empty.
pub fn parts<const N: usize>(text: &str) -> [&str; N] {
    let mut parts = text.split(BETWEEN);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// The text with `\n` line ends and no byte-order mark, and the same with `\r\n`.
pub fn unix_and_windows(text: &str) -> (String, String) {
    let unix = text.replace(['\r', '\u{feff}'], "");
    let windows = unix.replace('\n', "\r\n");
    (unix, windows)
}

/// For input so large that linear work takes a moment, and quadratic work minutes.
#[track_caller]
pub fn quickly<T>(work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    assert!(start.elapsed() < Duration::from_secs(20), "it took {:?}", start.elapsed());
    result
}
