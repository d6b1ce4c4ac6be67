//! The comments on a pull request: its summary, and one for a finding.

use std::collections::HashSet;

use reqwest::Url;

use super::escape::{code_block, code_span, markdown_prose, printable};
use super::prose::markdown_blocks;
use super::{facts, markdown};
use crate::finding::Finding;
use crate::review::{Overturned, Report};
use crate::wording::{count, shortened};

/// GitHub takes 65,536 characters, and the marker needs some.
const COMMENT_BYTES: usize = 62_000;
/// For each list but the findings.
const LIST_BYTES: usize = 6_000;
const LINE_BYTES: usize = 500;
const DETAIL_BYTES: usize = 3_000;
const FIX_BYTES: usize = 10_000;
/// What follows this is of no use once a finding is closed.
const ADVICE: &str = "\n\n<!-- advice -->\n\n";
const FOLD: &str = "\n\n<details><summary>The finding</summary>\n\n";
const FOLD_END: &str = "\n\n</details>";

pub struct Summary<'a> {
    pub report: &'a Report,
    /// The fingerprints of the findings that have a comment of their own.
    pub commented: &'a HashSet<String>,
    /// Where a file's page is, less `/COMMIT/PATH`.
    pub files_url: &'a str,
    /// What must follow a reply for it to take effect.
    pub then: &'a str,
}

impl Summary<'_> {
    pub fn render(&self) -> String {
        let report = self.report;
        let item = |text: &str| format!("- {}", line(text));
        let (errors, facts): (Vec<_>, Vec<_>) =
            facts::of(report).into_iter().partition(|(label, _)| *label == "Error");
        let labelled = |(label, fact): &(&str, String)| format!("- **{label}:** {}", line(fact));
        let notices = report.notices.iter().map(|notice| ("Notice", notice.clone()));
        let ruled = |it: &Overturned| item(&format!("{}: {}", it.finding, facts::ruling(it)));
        let (own, others): (Vec<_>, Vec<_>) =
            report.overturned_findings.iter().partition(|it| it.added_by_change);

        let before = [
            format!("## squad-host: {}", report.verdict.name()),
            line(&report.summary),
            list(errors.iter().map(labelled)),
            titled(markdown::OWN_OVERTURNS, list(own.into_iter().map(ruled))),
        ];
        let mut after = vec![
            titled("Coverage", list(notices.chain(facts).map(|fact| labelled(&fact)))),
            folded(
                &count(others.len(), "overturned finding"),
                &list(others.into_iter().map(ruled)),
            ),
        ];
        after.extend(report.findings.iter().next().map(|_| {
            format!(
                "<sub>A false positive? With write access, reply `/squad overturn REASON` to its \
                 comment{}. If it has none, write `/squad overturn FINGERPRINT REASON` here and run \
                 the job again.</sub>",
                self.then
            )
        }));
        let room = COMMENT_BYTES - before.iter().chain(&after).map(String::len).sum::<usize>();
        let blocks =
            before.into_iter().chain([titled("Findings", self.findings(room))]).chain(after);
        blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    /// Each that has no comment is named before any is explained, and before those that have one.
    fn findings(&self, mut room: usize) -> String {
        let all: Vec<&Finding> = self.report.findings.iter().collect();
        let has_comment = |index: &usize| self.commented.contains(&all[*index].fingerprint);
        let (elsewhere, only_here): (Vec<_>, Vec<_>) = (0..all.len()).partition(has_comment);
        let mut fits = |text: &String| room.checked_sub(text.len() + 1).map(|left| room = left);
        let mut items: Vec<Option<String>> = vec![None; all.len()];
        for &index in only_here.iter().chain(&elsewhere) {
            let Some(item) = Some(self.item(all[index])).filter(|it| fits(it).is_some()) else {
                break;
            };
            items[index] = Some(item);
        }
        for index in only_here {
            let Some(item) = &mut items[index] else { break };
            let finding = all[index];
            let print = format!("Fingerprint: `{}`", finding.fingerprint);
            let more = [explanation(finding), advice(finding, None), print].join("\n\n");
            let more = format!("\n{}", textwrap::indent(&format!("\n{more}\n"), "  "));
            item.extend(fits(&more).map(|()| more.as_str()));
        }
        with_rest(items.into_iter().flatten().collect(), all.len())
    }

    fn item(&self, finding: &Finding) -> String {
        let place = code_span(&shortened(&finding.place(), LINE_BYTES));
        let link = || {
            let commit = finding.commit.as_ref().or(self.report.metadata.commit_sha.as_ref())?;
            let mut url = Url::parse(&format!("{}/{commit}", self.files_url)).ok()?;
            url.path_segments_mut().ok()?.extend(finding.file.split('/'));
            Some(format!("[{place}](<{url}#L{}>)", finding.line?))
        };
        let request = finding.overturn_requested.as_ref().map(|_| " **(overturn requested)**");
        let (severity, title) = (finding.severity.name(), line(&finding.title));
        format!("- **{severity}** {}: {title}{}", link().unwrap_or(place), request.unwrap_or(""))
    }
}

/// With `suggestion_tag`, the comment is on exactly the lines that the fix replaces.
pub fn finding(finding: &Finding, suggestion_tag: Option<&str>) -> String {
    format!(
        "**{}:** {}\n\n{}{ADVICE}{}",
        finding.severity.name(),
        line(&finding.title),
        explanation(finding),
        advice(finding, suggestion_tag)
    )
}

pub fn overturned(overturned: &Overturned) -> String {
    format!("**Overturned** by {}: {}", facts::judge(overturned), line(&overturned.reason))
}

/// `note`, and then folded away what `finding` or this function wrote before.
pub fn closed(note: &str, earlier: &str) -> String {
    let unfolded = earlier.split_once(FOLD).filter(|_| !earlier.contains(ADVICE.trim_end()));
    let said = unfolded.map_or(earlier, |(_, said)| said.trim_end().trim_end_matches(FOLD_END));
    format!("{note}{FOLD}{}{FOLD_END}", said.split(ADVICE.trim_end()).next().unwrap_or_default())
}

fn explanation(finding: &Finding) -> String {
    let detail = shortened(&finding.detail, DETAIL_BYTES);
    let mut blocks = markdown_blocks(&detail);
    blocks.extend(facts::request(finding).map(|request| line(&request)));
    blocks.push(format!("<sub>{}</sub>", line(&facts::credit(finding))));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn advice(finding: &Finding, suggestion_tag: Option<&str>) -> String {
    match (finding.fix.as_deref().filter(|fix| fix.len() <= FIX_BYTES), suggestion_tag) {
        (None, _) => String::new(),
        // A suggestion is committed as it stands, so it cannot be escaped.
        (Some(fix), Some(tag)) if printable(fix) == fix && !fix.contains("```") => {
            format!("```{tag}\n{fix}\n```")
        }
        (Some(fix), _) if fix.contains("```") => markdown::numbered(fix, finding.line.unwrap_or(1)),
        (Some(fix), _) => format!("Fix:\n\n{}", code_block(fix)),
    }
}

fn line(text: &str) -> String {
    markdown_prose(&shortened(text, LINE_BYTES))
}

fn list(items: impl Iterator<Item = String>) -> String {
    let (mut all, mut bytes) = (items.collect::<Vec<_>>(), 0);
    let total = all.len();
    all.retain(|item| {
        bytes += item.len() + 1;
        bytes <= LIST_BYTES
    });
    with_rest(all, total)
}

fn with_rest(mut items: Vec<String>, total: usize) -> String {
    let rest = total - items.len();
    items.extend((rest > 0).then(|| format!("- and {rest} more, which the job's log has")));
    items.join("\n")
}

fn titled(title: &str, list: String) -> String {
    if list.is_empty() { list } else { format!("### {title}\n\n{list}") }
}

fn folded(title: &str, list: &str) -> String {
    if list.is_empty() {
        return String::new();
    }
    format!("<details><summary>{title}</summary>\n\n{list}{FOLD_END}")
}
