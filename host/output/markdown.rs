use super::escape::{code_block, code_span, markdown_prose};
use super::{facts, tag};
use crate::finding::{Finding, Severity};
use crate::review::Report;

pub(super) const OWN_OVERTURNS: &str = "Overturned by this pull request itself";

pub(super) fn render(report: &Report) -> String {
    let mut blocks =
        vec![format!("# Review: {}", report.verdict.name()), markdown_prose(&report.summary)];
    let own: Vec<String> = (report.overturned_findings.iter().filter(|it| it.added_by_change))
        .map(|it| {
            format!("- {}", markdown_prose(&format!("{}: {}", it.finding, facts::ruling(it))))
        })
        .collect();
    if !own.is_empty() {
        blocks.extend([format!("## {OWN_OVERTURNS}"), own.join("\n")]);
    }
    for (severity, findings) in report.findings.tiers() {
        blocks.push(format!("## {}", heading(severity)));
        blocks.extend(findings.iter().flat_map(finding));
    }
    if !report.overturned_findings.is_empty() {
        let item = |overturned| {
            format!(
                "{}\n  - {}",
                tag::write_tag(overturned),
                markdown_prose(&facts::ruling(overturned))
            )
        };
        blocks.push("## Overturned Findings (telemetry)".into());
        blocks.push(report.overturned_findings.iter().map(item).collect::<Vec<_>>().join("\n"));
    }
    let fact = |(label, fact): (_, String)| format!("- **{label}:** {}", markdown_prose(&fact));
    let facts: Vec<String> = facts::of(report).into_iter().map(fact).collect();
    if !facts.is_empty() {
        blocks.extend(["## Coverage".to_owned(), facts.join("\n")]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn heading(severity: Severity) -> &'static str {
    match severity {
        Severity::Blocker => "Blockers",
        Severity::MustFix => "Must fix",
        Severity::Recommended => "Recommended",
        Severity::Nit => "Nits",
        Severity::Boyscout => "On untouched lines",
    }
}

fn finding(finding: &Finding) -> Vec<String> {
    let mut blocks = vec![
        format!("### {}. {}", finding.id, markdown_prose(&finding.title)),
        format!("{}: {}", code_span(&finding.place()), markdown_prose(&facts::credit(finding))),
    ];
    let first_line = finding.line.unwrap_or(1);
    blocks.extend(finding.excerpt.iter().map(|excerpt| numbered(&excerpt.text, first_line)));
    blocks.extend(finding.detail.split("\n\n").map(markdown_prose));
    blocks.extend(facts::request(finding).map(|request| markdown_prose(&request)));
    blocks
        .extend(finding.fix.iter().flat_map(|fix| ["Fix:".to_owned(), numbered(fix, first_line)]));
    blocks
}

/// The numbers also keep code from starting a line, where a CI runner would read it as a command.
pub(super) fn numbered(code: &str, first_line: u32) -> String {
    let lines: Vec<String> = code
        .split('\n')
        .zip(first_line..)
        .map(|(line, number)| format!("{number:>4} | {line}"))
        .collect();
    code_block(&lines.join("\n"))
}
