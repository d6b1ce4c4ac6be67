//! GitHub Actions: annotations for the log, and a page for the step summary.

use super::annotation::{Annotation, TOOL, annotations, incompleteness, utf16_width};
use super::escape::{one_line, printable, without_commands};
use super::prose::markdown_prose;
use super::{Screen, markdown, text};
use crate::finding::Severity;
use crate::review::Report;
use crate::wording::{count, shortened};

/// The runner drops any more of one level in a step, without a word.
const MOST_OF_A_LEVEL: usize = 10;
const MESSAGE_BYTES: usize = 4096;
const TITLE_BYTES: usize = 255;
/// A larger summary is not shown at all.
const SUMMARY_BYTES: usize = 1 << 20;
const CUT_SHORT: &str = "\n\n**The rest does not fit here. The job's log has all of it.**\n";

/// The plain report follows the annotations, so that the log holds what they leave off.
pub(super) fn render(report: &Report, screen: Screen) -> String {
    workflow_annotations(report) + &without_commands(&text::render(report, screen))
}

/// Workflow commands, worst first.
pub fn workflow_annotations(report: &Report) -> String {
    let about_review = |level, message: &str| command(level, &[("title", TOOL.into())], message);
    let mut errors = Vec::from_iter(incompleteness(report).map(|why| about_review("error", &why)));
    let (mut warnings, mut notices, mut left_off) = (Vec::new(), Vec::new(), 0);
    for annotation in annotations(report) {
        let (level, commands) = match annotation.finding.severity {
            Severity::Blocker | Severity::MustFix => ("error", &mut errors),
            Severity::Recommended => ("warning", &mut warnings),
            Severity::Nit | Severity::Boyscout => ("notice", &mut notices),
        };
        if commands.len() < MOST_OF_A_LEVEL {
            let message = annotation.paragraphs().join("\n\n");
            commands.push(command(level, &properties(&annotation), &message));
        } else {
            left_off += 1;
        }
    }
    if left_off > 0 {
        // Saying so takes a place too.
        left_off += notices.drain(notices.len().min(MOST_OF_A_LEVEL - 1)..).count();
        let message = format!(
            "{} left off: GitHub shows {MOST_OF_A_LEVEL} annotations of each level. See the job's summary.",
            count(left_off, "finding")
        );
        notices.push(about_review("notice", &message));
    }
    [errors, warnings, notices].concat().concat()
}

fn properties(annotation: &Annotation) -> Vec<(&'static str, String)> {
    let finding = annotation.finding;
    let mut properties = Vec::new();
    properties.extend((!finding.file.is_empty()).then(|| ("file", finding.file.clone())));
    if let Some(lines) = &annotation.lines {
        properties
            .extend([("line", lines.start().to_string()), ("endLine", lines.end().to_string())]);
        if lines.start() == lines.end()
            && let Some((start, end)) = annotation.columns(utf16_width)
        {
            properties.extend([("col", start.to_string()), ("endColumn", end.to_string())]);
        }
    }
    let title = format!("{} {}: {}", finding.id, finding.severity.name(), annotation.class());
    properties.push(("title", shortened(&one_line(&title), TITLE_BYTES)));
    properties
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let data =
        |text: &str| without_commands(&printable(text).replace('%', "%25").replace('\n', "%0A"));
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<String> = properties.iter().map(property).collect();
    format!("::{level} {}::{}\n", properties.join(","), data(&shortened(message, MESSAGE_BYTES)))
}

/// The Markdown report with its notices, to append to a summary that has `used` bytes.
pub fn step_summary(report: &Report, used: usize) -> String {
    let page = markdown::render(report);
    let (heading, rest) = page.split_once("\n\n").unwrap_or((&page, ""));
    let notices: String =
        report.notices.iter().map(|notice| format!("> {}\n\n", markdown_prose(notice))).collect();
    let gap = if used > 0 { "\n\n" } else { "" };
    let page = format!("{gap}{heading}\n\n{notices}{rest}");
    let room = SUMMARY_BYTES.saturating_sub(used);
    if page.len() <= room {
        return page;
    }
    // Between blocks, so that no code is left outside its fence or span.
    let fitting = &page[..page.floor_char_boundary(room.saturating_sub(CUT_SHORT.len()))];
    fitting
        .rsplit_once("\n\n")
        .map(|(blocks, _)| format!("{blocks}{CUT_SHORT}"))
        .unwrap_or_default()
}
