//! Finds a linter's diagnostics in the text under review.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use reqwest::Url;

use super::{Linter, Target};
use crate::change::{Shift, Text};
use crate::disk;
use crate::finding::{Claim, Severity};
use crate::git::absolute;
use crate::sandbox::{Diagnostic, LintLevel, Point, Unit};

/// By path. Those about other files, or about code that only the working tree has, are dropped.
pub(super) fn place(
    diagnostics: Vec<Diagnostic>,
    linter: &Linter,
    root: &Path,
    targets: &[Target],
) -> HashMap<String, Vec<Claim>> {
    let shift = |target: &Target| {
        Shift::between(&target.on_disk, target.file.new.as_deref().unwrap_or_default())
    };
    let targets: HashMap<&str, _> =
        targets.iter().map(|it| (it.file.path.as_str(), (it, shift(it)))).collect();
    let mut claims: HashMap<String, Vec<Claim>> = HashMap::new();
    for diagnostic in diagnostics {
        let Some(path) = in_repository(&diagnostic.path, &root.join(&linter.folder), root) else {
            continue;
        };
        let Some((target, shift)) = targets.get(path.as_str()) else { continue };
        let Some(bytes) = shift.range(&bytes(&diagnostic, &target.on_disk)) else { continue };
        claims.entry(path).or_default().push(claim(diagnostic, &linter.name, bytes));
    }
    claims
}

pub(super) fn in_repository(written: &str, folder: &Path, root: &Path) -> Option<String> {
    let from_uri = Url::parse(written).ok().filter(|uri| uri.scheme() == "file");
    let path = from_uri.and_then(|uri| uri.to_file_path().ok()).unwrap_or_else(|| written.into());
    // Cargo names files from the root of its workspace, which may be above the folder.
    let bases = folder.ancestors().take_while(|base| base.starts_with(root));
    let file = bases.map(|base| absolute(base, &path)).find(|file| file.is_file())?;
    Some(disk::report_name(file.strip_prefix(root).ok()?))
}

/// With no end, to the end of the line. A place that does not exist becomes the nearest that does.
fn bytes(Diagnostic { start, end, unit, .. }: &Diagnostic, text: &Text) -> Range<usize> {
    let line = |point: &Point| text.line_range(point.line.min(text.line_count()).max(1));
    let offset = |point: &Point| {
        let (line, wanted) = (line(point), point.column? as usize);
        let mut column = 1;
        let is_before = |c: &char| {
            column += match unit {
                Unit::Bytes => c.len_utf8(),
                Unit::Utf16 => c.len_utf16(),
                Unit::Characters => 1,
            };
            column <= wanted
        };
        Some(
            line.start
                + text[line].chars().take_while(is_before).map(char::len_utf8).sum::<usize>(),
        )
    };
    let first = line(start);
    let from = offset(start).unwrap_or(first.end - text[first.clone()].trim_start().len());
    let to = end.as_ref().map(|end| offset(end).unwrap_or(line(end).end));
    from..to.filter(|to| *to > from).unwrap_or(first.end)
}

fn claim(
    Diagnostic { level, code, message, help, .. }: Diagnostic,
    linter: &str,
    bytes: Range<usize>,
) -> Claim {
    let code = if code.trim().is_empty() { linter.to_owned() } else { code };
    let (title, more) = message.trim().split_once('\n').unwrap_or((message.trim(), ""));
    Claim {
        raised_by: linter.to_owned(),
        severity: match level {
            LintLevel::Error => Severity::MustFix,
            LintLevel::Warning => Severity::Recommended,
            LintLevel::Note => Severity::Nit,
        },
        title: if title.is_empty() { &code } else { title }.to_owned(),
        detail: format!("{more}\n\n{help}").trim().to_owned(),
        rule: Some(code.clone()),
        class: code,
        bytes,
        fix: None,
        secret: false,
        caused_by_change: false,
        subject: None,
        related: Vec::new(),
    }
}
