//! `/squad overturn REASON`, from someone with write access.

use std::collections::HashMap;

use super::marker::{FINDING, Marker};
use crate::finding::NO_REASON;
use crate::forge::{Comment, Forge};
use crate::state::{Case, Dismissals, is_fingerprint};
use crate::wording::single_spaced;

const REASON_CHARS: usize = 1000;

/// Nothing is stored, so deleting a reply takes it back.
pub(super) fn overturns(
    forge: &dyn Forge,
    comments: &[Comment],
    notices: &mut Vec<String>,
) -> Dismissals {
    let threads: HashMap<&str, (Marker, &Comment)> =
        Marker::all(FINDING, comments).map(|own| (own.1.thread.as_str(), own)).collect();
    let (mut overturns, mut access) = (Dismissals::default(), HashMap::new());
    for comment in comments {
        let Some(words) = command(&comment.body) else { continue };
        let name = &comment.author.name;
        let mut ignore = |why: &str| {
            let notice = format!("`/squad overturn` from {name} was passed over, as {why}");
            notices.extend((!notices.contains(&notice)).then_some(notice));
        };
        let (first, rest) = words.split_once(' ').unwrap_or((&words, ""));
        let (case, reason) = match (first.trim_matches(['`', ':']), threads.get(&*comment.thread)) {
            (named, _) if is_fingerprint(named) => {
                (Case { fingerprint: named.to_lowercase(), ..Case::default() }, rest)
            }
            (_, Some((marker, own))) => {
                let [fingerprint, anchor] =
                    ["fingerprint", "anchor"].map(|key| marker.get(key).into());
                let file = own.path.clone().unwrap_or_default();
                (Case { fingerprint, anchor, file, ..Case::default() }, words.as_str())
            }
            _ => {
                ignore("it neither replies to a finding nor starts with a fingerprint");
                continue;
            }
        };
        match access.entry(&comment.author).or_insert_with(|| forge.can_write(&comment.author)) {
            Ok(true) => {
                let reason = if reason.is_empty() { NO_REASON } else { reason };
                overturns
                    .insert(Case { reason: format!("{reason:.REASON_CHARS$} ({name})"), ..case });
            }
            Ok(false) => ignore("they have no write access"),
            Err(error) => ignore(&format!("their access is unknown: {error:#}")),
        }
    }
    overturns
}

/// The words after the command, if the comment starts with it. A quotation may come first.
pub(super) fn command(body: &str) -> Option<String> {
    let lines = body.lines().skip_while(|line| line.trim().is_empty() || line.starts_with('>'));
    let text = single_spaced(&lines.collect::<Vec<_>>().join(" "));
    let (start, words) = text.split_at_checked("/squad overturn".len())?;
    (start.eq_ignore_ascii_case("/squad overturn") && !words.starts_with(char::is_alphanumeric))
        .then(|| words.trim_start_matches([':', ' ']).to_owned())
}

#[cfg(test)]
mod tests {
    use super::command;

    #[test]
    fn only_a_comment_that_starts_with_the_command_is_one() {
        assert_eq!(command("> Bad\n\n /Squad  overturn: it is\nfine").unwrap(), "it is fine");
        assert_eq!(command("/squad overturn").unwrap(), "");
        for mention in ["Say `/squad overturn x`", "> /squad overturn x", "/squad overturned it"] {
            assert_eq!(command(mention), None, "{mention}");
        }
    }
}
