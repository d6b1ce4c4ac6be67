//! Tells what a generator made from what a person wrote. Entropy alone cannot: a long identifier
//! has as much of it as a short token.

use crate::text::run_end;

/// For each letter, the letters that commonly follow it in English and in identifiers. These are
/// two fifths of all pairs.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwy", "aeilorsu", "acehiklorstu", "adeilorsuy", "abcdefgilmnopqrstvwxy",
    "aefilortuy", "aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "eosu", "eis", "adeilostuvy",
    "abeimopsuy", "acdefgiklmnopstuvy", "abcdfgiklmnoprstuvw", "aceiloprstuy", "u",
    "acdefgiklmnoprstuvy", "acefhiklmnopstuwy", "acdehiloprstuwy", "abcdefgilmnprst", "aeio",
    "aehinors", "aceipt", "inopst", "ae",
];

fn rare_pairs(letters: &[u8]) -> usize {
    let is_common = |pair: &[u8]| {
        let first = usize::from(pair[0].to_ascii_lowercase() - b'a');
        FOLLOWERS[first].as_bytes().contains(&pair[1].to_ascii_lowercase())
    };
    letters.windows(2).filter(|pair| !is_common(pair)).count()
}

/// The runs of letters, split where the case shows a new word.
fn pieces(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = run_end(value, next, |byte| !byte.is_ascii_alphabetic());
        let capitals_end = run_end(value, start, |byte| byte.is_ascii_uppercase());
        let lower_case_follows = value.get(capitals_end).is_some_and(u8::is_ascii_lowercase);
        next = if capitals_end - start > 1 {
            capitals_end - usize::from(lower_case_follows)
        } else {
            run_end(value, capitals_end, |byte| byte.is_ascii_lowercase())
        };
        (next > start).then(|| &value[start..next])
    })
}

/// The percentage of the letters and digits that are in pronounceable words.
pub fn percent_words(value: &[u8]) -> usize {
    let is_word = |piece: &&[u8]| piece.len() >= 3 && rare_pairs(piece) <= piece.len() / 6;
    let in_words: usize = pieces(value).filter(is_word).map(<[u8]>::len).sum();
    100 * in_words / count(value, u8::is_ascii_alphanumeric).max(1)
}

/// The percentage of characters that repeat or count on, as in `0000`, `abc123` and `a1b2c3`.
pub fn percent_predictable(value: &[u8]) -> usize {
    let step = |at: usize, back: usize| {
        let earlier = value[at.checked_sub(back)?];
        Some(value[at].to_ascii_lowercase().wrapping_sub(earlier.to_ascii_lowercase()))
    };
    let is_predictable = |&at: &usize| matches!(step(at, 1), Some(0 | 1)) || step(at, 2) == Some(1);
    100 * (0..value.len()).filter(is_predictable).count() / value.len().max(1)
}

pub fn distinct_characters(value: &[u8]) -> usize {
    value.iter().fold(0u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones() as usize
}

/// Whether `value` reads as random bytes in base64 do.
pub fn is_encoded_noise(value: &[u8]) -> bool {
    count(value, u8::is_ascii_uppercase) * 10 >= value.len()
        && count(value, u8::is_ascii_lowercase) * 10 >= value.len()
        && percent_words(value) < 60
}

/// Whether `value` reads as a generated key or password does, in any alphabet.
pub fn is_random(value: &[u8]) -> bool {
    let digits = count(value, u8::is_ascii_digit);
    let letters = count(value, u8::is_ascii_alphabetic);
    let has_variety = distinct_characters(value) >= 8 && percent_predictable(value) < 50;
    if !has_variety || letters < 2 || (letters + digits) * 2 < value.len() {
        return false;
    }
    if value.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-') {
        return digits > 0;
    }
    if percent_words(value) >= 50 || is_slug(value) {
        return false;
    }
    // Without digits it may be a word of another language, which keeps to one case.
    digits > 0 || pieces(value).count() * 3 >= letters || {
        letters == value.len() && letters >= 16 && rare_pairs(value) * 2 >= letters
    }
}

/// Whether separators split `value` into short, unmixed parts, as in `AWS4-HMAC-SHA256`.
fn is_slug(value: &[u8]) -> bool {
    let is_plain = |part: &[u8]| {
        let letters_end = run_end(part, 0, |byte| byte.is_ascii_alphabetic());
        let digits_end = run_end(part, letters_end, |byte| byte.is_ascii_digit());
        part.len() <= 3 || part.len() <= 14 && digits_end == part.len() && pieces(part).count() <= 2
    };
    let mut parts = value.split(|byte| b"-_./:,".contains(byte));
    parts.clone().count() > 1 && parts.all(is_plain)
}

fn count(value: &[u8], accept: fn(&u8) -> bool) -> usize {
    value.iter().filter(|byte| accept(byte)).count()
}
