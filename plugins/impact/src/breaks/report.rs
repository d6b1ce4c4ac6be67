//! Words a break for its author.

use squad_sdk::Status;
use squad_sdk::reviewer::{Finding, Place};

use super::Target;
use super::callers::{Caller, MOST_CALLERS};
use crate::edit::Edit;
use crate::rules::{CHANGED_SIGNATURE, REMOVED_DEFINITION};
use crate::text::listed;

pub fn finding(edit: &Edit, target: &Target, callers: Vec<Caller>) -> Finding {
    let old = &target.change.old;
    let name = old.chain().join(".");
    let shown =
        if old.is_default_export() { "The default export".to_owned() } else { format!("`{name}`") };
    let mut files = listed(callers.iter().map(|caller| caller.path.as_str()));
    if callers.len() == MOST_CALLERS {
        files += ", and perhaps elsewhere";
    }
    let (mut finding, message) = match &target.change.new {
        Some(new) => {
            let title = format!("{shown} no longer takes the arguments that it is called with");
            let detail = format!(
                "Its parameters changed, and a call that fitted before no longer does in {files}. \
                 Update the calls, or keep accepting the old form."
            );
            let span = edit.span(edit.new.line_of(new.at));
            (CHANGED_SIGNATURE.finding(span, &title, detail), "Still calls it the old way")
        }
        None => {
            let (what, line) = match edit.file.status {
                Status::Deleted => (format!("`{}` was deleted", target.path), 1),
                _ if target.path != edit.file.path => (format!("`{}` was moved", target.path), 1),
                _ => (
                    "It was removed or renamed".to_owned(),
                    edit.new_line_of(edit.old.line_of(old.at)),
                ),
            };
            let title = format!("{shown} is gone, but is still used");
            let detail = format!(
                "{what}, and `{}` is still used in {files}. Update the uses, or keep the old name \
                 available.",
                old.name
            );
            (REMOVED_DEFINITION.finding(edit.span(line), &title, detail), "Still uses it")
        }
    };
    finding.subject = Some(name);
    let place = |Caller { path, line }| Place { path, line, message: message.to_owned() };
    finding.related = callers.into_iter().map(place).collect();
    finding
}
