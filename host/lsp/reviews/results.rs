//! Puts a review's findings into documents.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::progress::Task;
use crate::change::{Change, Shift, Side};
use crate::lsp::document::{Document, Tab};
use crate::lsp::editor::Editor;
use crate::lsp::findings::{Mark, Raised};
use crate::lsp::scan::{self, Cause};
use crate::lsp::watch;
use crate::lsp::workspace::{Place, Root};
use crate::review::{Answered, Occasion, Report};
use crate::wording::some_of;

/// For a review of one buffer. If that has been closed since, nothing is shown.
pub fn show_in(
    editor: &Arc<Editor>,
    tab: &Tab,
    place: &Place,
    change: &Change,
    report: &Report,
    task: &Task,
) -> Result<()> {
    task.go_on()?;
    let mut by_file = by_file(report);
    let mut own = by_file.remove(place.path.as_str()).unwrap_or_default();
    if tab.with(editor, |_| ()).is_none() {
        return Ok(());
    }
    // A review on save is of the changed lines, where the scan has shown these already.
    own.retain(|raised| raised.finding.rule.is_none() || task.occasion != Occasion::Save);
    install(editor, tab, own, Answered::of(report, change, &place.path));
    list(editor, &place.root, by_file, |_| None);
    Ok(())
}

/// For a review of the user's changes. Gives a notice if some of them were not saved.
pub fn show_everywhere(
    editor: &Arc<Editor>,
    root: &Arc<Root>,
    change: &Change,
    report: &Report,
    task: &Task,
) -> Result<Option<String>> {
    task.go_on()?;
    let mut open = Vec::new();
    for (uri, document) in editor.documents().iter() {
        let Some(place) = document.place.clone().filter(|it| Arc::ptr_eq(&it.root, root)) else {
            continue;
        };
        document.unlist();
        open.extend(document.is_open().then(|| (place, document.snapshot())));
        editor.publish(uri);
    }
    list(editor, root, by_file(report), |path| Answered::of(report, change, path));

    open.retain(|(place, now)| {
        change.surroundings.read(&place.path, Side::New).is_some_and(|saved| saved != now.text)
    });
    let unsaved: Vec<&str> = open.iter().map(|(place, _)| place.path.as_str()).collect();
    Ok((!unsaved.is_empty())
        .then(|| format!("unsaved edits were not read: {}", some_of(&unsaved, 3))))
}

/// Those that are dismissed too, so that they can be reinstated from their lines.
fn by_file(report: &Report) -> BTreeMap<&str, Vec<Raised>> {
    let standing = report.findings.iter().map(|finding| (finding, None));
    let overturned =
        report.overturned_findings.iter().map(|it| (&it.original, it.reason_of_nando()));
    let mut by_file: BTreeMap<&str, Vec<Raised>> = BTreeMap::new();
    for (finding, overturned_because) in
        standing.chain(overturned).filter(|(it, _)| it.line.is_some())
    {
        let raised = Raised { overturned_because, ..finding.clone().into() };
        by_file.entry(&finding.file).or_default().push(raised);
    }
    by_file
}

fn list<'a>(
    editor: &Arc<Editor>,
    root: &Arc<Root>,
    by_file: BTreeMap<&str, Vec<Raised>>,
    answered: impl Fn(&str) -> Option<Answered<'a>>,
) {
    let setup = editor.setup(root);
    let is_scanned = |it: &Raised| setup.config.plugins.reviewer(&it.finding.raised_by).is_some();
    let known = watch::look_up(editor, root, by_file.keys().map(Path::new));
    for ((path, raised), (place, uris)) in by_file.into_iter().zip(known) {
        let (by_rules, by_others): (Vec<_>, Vec<_>) = raised.into_iter().partition(is_scanned);
        for uri in watch::list(editor, &place, uris, true) {
            watch::compare_with_disk(editor, &uri, &place);
            let tab = editor.documents().get(&uri).map(|document| {
                document.is_edited &= document.is_open();
                // An open document's own scan finds these, and knows of its unsaved edits.
                if !document.is_open() && !by_rules.is_empty() {
                    document.layers.changed = Mark::place(by_rules.clone(), &document.snapshot());
                }
                Tab::of(&uri, document)
            });
            tab.inspect(|tab| install(editor, tab, by_others.clone(), answered(path)));
        }
    }
    watch::refresh(editor, root);
}

/// The new findings take the place of earlier ones on the lines that were answered for.
fn install(editor: &Arc<Editor>, tab: &Tab, raised: Vec<Raised>, answered: Option<Answered>) {
    let Some(snapshot) = tab.with(editor, Document::snapshot) else { return };
    let marks = Mark::place(raised, &snapshot);
    let is_due = tab.with(editor, |document| {
        let (shift, now) = (document.shift_since(&snapshot), document.snapshot());
        let (marks, reviewed) = (Mark::all_after(marks, &shift), &mut document.layers.reviewed);
        if let Some(answered) = answered {
            let back = Shift::between(&now.text, answered.text);
            reviewed.retain(|old| {
                let Range { start, end } = now.in_text(&old.bytes);
                !answered.supersedes(&(back.offset(start)..back.offset(end)))
            });
        }
        let earlier = reviewed.len();
        for new in marks {
            let is_same = |old: &Mark| old.finding().fingerprint == new.finding().fingerprint;
            match reviewed[..earlier].iter().position(is_same) {
                Some(old) if new.finding().replaces(reviewed[old].finding()) => reviewed[old] = new,
                Some(_) => {}
                None => reviewed.push(new),
            }
        }
        // A scan that is under way does not know of these.
        document.scans += 1;
        document.follows_surroundings()
    });
    editor.publish(&tab.uri);
    if is_due == Some(true) {
        scan::start(editor, &tab.uri, Cause::Surroundings);
    }
}
