//! The name and colour of each verdict.

use crate::dashboard::chart::Tone;
use crate::finding::Verdict;
use crate::insight::signals::Tally;

use super::parts::grouped;

const KNOWN: [(Verdict, &str, Tone); 5] = [
    (Verdict::Approve, "Approve", Tone::Good),
    (Verdict::ConditionalApprove, "Conditional", Tone::Fair),
    (Verdict::Revise, "Revise", Tone::Warn),
    (Verdict::Block, "Block", Tone::Bad),
    (Verdict::Aborted, "Aborted", Tone::Failed),
];

pub struct Share {
    pub name: &'static str,
    pub tone: Tone,
    pub reviews: u64,
}

/// Always the same six. The last holds skipped reviews, and words that we do not know.
pub fn shares(tally: &Tally) -> Vec<Share> {
    let share = |(verdict, name, tone)| Share { name, tone, reviews: number_of(tally, verdict) };
    let mut shares = Vec::from(KNOWN.map(share));
    let reviews = tally.reviews - shares.iter().map(|share| share.reviews).sum::<u64>();
    shares.push(Share { name: "Other", tone: Tone::Neutral, reviews });
    shares
}

/// `3 approve, 1 block`.
pub fn in_words(tally: &Tally) -> String {
    let words = |share: Share| format!("{} {}", grouped(share.reviews), share.name.to_lowercase());
    shares(tally).into_iter().filter(|it| it.reviews > 0).map(words).collect::<Vec<_>>().join(", ")
}

/// Of the reviews that judged a change, the share that let it pass.
pub fn approval(tally: &Tally) -> Option<f64> {
    let passed = number_of(tally, Verdict::Approve) + number_of(tally, Verdict::ConditionalApprove);
    let judged = passed + number_of(tally, Verdict::Revise) + number_of(tally, Verdict::Block);
    (judged > 0).then(|| passed as f64 / judged as f64)
}

pub fn tone_of(name: &str) -> Tone {
    let known = KNOWN.iter().find(|(verdict, ..)| verdict.name().eq_ignore_ascii_case(name));
    known.map_or(Tone::Neutral, |(.., tone)| *tone)
}

fn number_of(tally: &Tally, verdict: Verdict) -> u64 {
    tally.verdicts.get(verdict.name()).copied().unwrap_or(0)
}
