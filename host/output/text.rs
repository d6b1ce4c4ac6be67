//! Findings as a compiler would show them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::escape::{one_line, printable};
use super::{Screen, facts};
use crate::finding::{Excerpt, Finding, Severity, Verdict};
use crate::review::Report;

const LABEL_COLUMNS: usize = 10;
/// What the gutter and `= note: ` take.
const NOTE_INDENT: usize = 14;
/// Further along a line than this, a finding is shown without its code.
const FARTHEST_COLUMN: usize = 20_000;
const WIDEST_PROSE: usize = 100;

pub(super) fn render(report: &Report, screen: Screen) -> String {
    let renderer = if screen.color { Renderer::styled() } else { Renderer::plain() }
        .term_width(screen.columns);
    let columns = screen.columns.clamp(40, WIDEST_PROSE);
    let paint = |style: Style, text: &str| {
        if screen.color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    };

    let mut lines: Vec<String> = report
        .findings
        .iter()
        .map(|finding| renderer.render(&groups(finding, columns)) + "\n")
        .collect();
    for overturned in &report.overturned_findings {
        let ruling = wrap(&one_line(&facts::ruling(overturned)), columns - 2).replace('\n', "\n  ");
        let title = one_line(&format!(
            "{} ({}, {})",
            overturned.finding, overturned.class, overturned.reviewer
        ));
        lines
            .push(format!("{} {title}\n  {ruling}\n", paint(Style::new().dimmed(), "overturned:")));
    }
    let color = match report.verdict {
        Verdict::Approve | Verdict::Skipped => AnsiColor::Green,
        Verdict::ConditionalApprove => AnsiColor::Yellow,
        Verdict::Revise | Verdict::Block | Verdict::Aborted => AnsiColor::Red,
    };
    lines.push(format!(
        "{}  {}",
        paint(color.on_default().bold(), report.verdict.name()),
        one_line(&report.summary)
    ));
    for (label, fact) in facts::of(report) {
        let fact = wrap(&one_line(&fact), columns - LABEL_COLUMNS - 2)
            .replace('\n', &format!("\n  {:LABEL_COLUMNS$}", ""));
        lines.push(format!(
            "  {}{fact}",
            paint(Style::new().bold(), &format!("{label:LABEL_COLUMNS$}"))
        ));
    }
    lines.join("\n") + "\n"
}

fn groups(finding: &Finding, columns: usize) -> Vec<Group<'_>> {
    let level = match finding.severity {
        Severity::Blocker | Severity::MustFix => Level::ERROR,
        Severity::Recommended => Level::WARNING,
        Severity::Nit | Severity::Boyscout => Level::INFO,
    };
    let title = level
        .with_name(finding.severity.name())
        .primary_title(one_line(&finding.title))
        .id(&finding.id);
    let first_line = finding.line.unwrap_or(1) as usize;
    let snippet = |excerpt: &Excerpt| {
        // Spaces stand for the start of a long line, so that the column comes out right.
        let up_to =
            |end: usize| " ".repeat(excerpt.columns_before) + &printable(&excerpt.text[..end]);
        let flagged = up_to(excerpt.flagged.start).len()..up_to(excerpt.flagged.end).len();
        let snippet = Snippet::source(up_to(excerpt.text.len()))
            .line_start(first_line)
            .path(one_line(&finding.file));
        snippet.annotation(AnnotationKind::Primary.span(flagged))
    };
    let mut main = match &finding.excerpt {
        Some(excerpt) if excerpt.columns_before <= FARTHEST_COLUMN => {
            title.element(snippet(excerpt))
        }
        _ => title.element(Origin::path(one_line(&finding.place()))),
    };
    let note = |text: &str| Level::NOTE.message(wrap(&printable(text), columns - NOTE_INDENT));
    let request = facts::request(finding).unwrap_or_default();
    let notes = [finding.detail.trim(), &request, &facts::credit(finding)]
        .into_iter()
        .filter(|text| !text.is_empty())
        .map(note)
        .collect::<Vec<_>>();
    main = main.elements(notes);

    let Some(fix) = finding.fix.as_deref().map(printable) else { return vec![main] };
    let help = Group::with_title(Level::HELP.secondary_title("the fix"));
    let help = match finding
        .excerpt
        .as_ref()
        .filter(|excerpt| excerpt.is_whole)
        .map(|excerpt| printable(&excerpt.text))
    {
        Some(lines) => help.element(
            Snippet::source(lines.clone())
                .line_start(first_line)
                .patch(Patch::new(0..lines.len(), fix)),
        ),
        None => help.element(Level::NOTE.no_name().message(fix)),
    };
    vec![main, help]
}

/// Breaks only at spaces, so that a path stays whole and can be clicked.
pub(super) fn wrap(text: &str, columns: usize) -> String {
    let options = textwrap::Options::new(columns)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}
