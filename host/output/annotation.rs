//! What the formats for other tools have in common: each wants a file for everything it shows.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::escape::one_line;
use super::facts;
use crate::change::Text;
use crate::finding::{Finding, Verdict};
use crate::review::Report;

pub(super) const TOOL: &str = env!("CARGO_PKG_NAME");
/// What stands for a class where an unfinished review is listed among findings.
pub(super) const INCOMPLETE: &str = "review-incomplete";

pub(super) struct Annotation<'a> {
    pub finding: &'a Finding,
    pub file: &'a str,
    /// Nothing if it has none in the end state of the change.
    pub lines: Option<RangeInclusive<u32>>,
    /// No other in the report has it, since tools show equal ones as one.
    pub fingerprint: String,
}

/// Worst first.
pub(super) fn annotations(report: &Report) -> impl Iterator<Item = Annotation<'_>> {
    let mut seen: HashMap<&str, usize> = HashMap::new();
    report.findings.iter().map(move |finding| {
        let nth = *seen.entry(&finding.fingerprint).and_modify(|nth| *nth += 1).or_insert(1);
        let line = finding.line.filter(|_| finding.commit.is_none());
        Annotation {
            finding,
            file: if finding.file.is_empty() { stand_in_file(report) } else { &finding.file },
            lines: line.map(|line| line..=finding.end_line.unwrap_or(line)),
            fingerprint: match nth {
                1 => finding.fingerprint.clone(),
                _ => format!("{}-{nth}", finding.fingerprint),
            },
        }
    })
}

/// Where to show what is about the whole change.
pub(super) fn stand_in_file(report: &Report) -> &str {
    let left_out = report.files_not_reviewed.iter().map(|left_out| &left_out.file);
    report.files_reviewed.iter().chain(left_out).next().map_or(".", String::as_str)
}

/// Why the review did not finish. Nothing if it did.
pub(super) fn incompleteness(report: &Report) -> Option<String> {
    let reasons = match &report.errors[..] {
        [] => report.summary.clone(),
        errors => errors.join("; "),
    };
    (report.verdict == Verdict::Aborted).then(|| format!("The review did not finish: {reasons}"))
}

impl Annotation<'_> {
    pub fn class(&self) -> String {
        match self.finding.class.trim() {
            "" => "unclassified".into(),
            class => one_line(class),
        }
    }

    pub fn first_line(&self) -> u32 {
        self.lines.as_ref().map_or(1, |lines| *lines.start())
    }

    /// The title, the detail and who raised it, not yet escaped.
    pub fn paragraphs(&self) -> Vec<String> {
        let finding = self.finding;
        let place =
            if self.lines.is_none() { format!(", at {}", finding.place()) } else { String::new() };
        let credit = format!("({}: {}{place})", finding.severity.name(), facts::credit(finding));
        let paragraphs = [finding.title.trim(), finding.detail.trim(), &credit];
        paragraphs.into_iter().filter(|text| !text.is_empty()).map(str::to_owned).collect()
    }

    /// The first column and the one after the last, from 1, in the units that `width` counts.
    pub fn columns(&self, width: fn(&str) -> usize) -> Option<(usize, usize)> {
        let (lines, text) = (self.lines.as_ref()?, self.finding.source.as_ref()?);
        let flagged = self.finding.bytes()?;
        let column = |line: u32, offset: usize| {
            let before = text.get(text.line_range(line).start..offset)?;
            // How wide the bytes were that decoding replaced is not known.
            (!before.contains(char::REPLACEMENT_CHARACTER)).then(|| width(before) + 1)
        };
        column(*lines.start(), flagged.start).zip(column(*lines.end(), flagged.end))
    }

    /// Whole lines, and the text that replaces them, with the file's line ends.
    pub fn fix(&self) -> Option<(&RangeInclusive<u32>, String)> {
        let line_end = self.finding.source.as_ref().map_or("\n", Text::line_end);
        let fix = Text::new(self.finding.fix.as_ref()?).replace('\n', line_end);
        Some((self.lines.as_ref()?, fix))
    }
}

pub(super) fn utf16_width(text: &str) -> usize {
    text.encode_utf16().count()
}
