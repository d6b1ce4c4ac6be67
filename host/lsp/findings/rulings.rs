//! The commands that overturn a finding and reinstate one.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tower_lsp::lsp_types::Url;

use super::Mark;
use crate::lsp::editor::Editor;
use crate::lsp::scan::{self, Cause};
use crate::lsp::watch;
use crate::lsp::workspace::Standing;
use crate::session::Rulings;
use crate::state::{Case, DISMISSALS_FOLDER};

pub struct Ruling {
    pub is_overturn: bool,
    pub uri: Url,
    pub fingerprint: String,
    pub reason: String,
}

pub async fn make(editor: &Arc<Editor>, mut ruling: Ruling) {
    catch_up(editor, &mut ruling).await;
    editor.carry_out(move |editor| record(editor, &ruling)).await;
}

/// Unsaved edits around a finding can change its fingerprint, and the old one would match nothing.
async fn catch_up(editor: &Arc<Editor>, ruling: &mut Ruling) -> Option<()> {
    let same_code = |mark: &Mark| (mark.finding().class.clone(), mark.bytes.clone());
    let code = {
        let mut documents = editor.documents();
        let document =
            documents.get(&ruling.uri).filter(|it| it.is_edited && ruling.is_overturn)?;
        document.mark(&ruling.fingerprint).map(same_code)?
    };
    scan::start(editor, &ruling.uri, Cause::Surroundings)?.await.ok()?;
    let mut documents = editor.documents();
    let mark = documents.get(&ruling.uri)?.marks().find(|mark| same_code(mark) == code)?;
    ruling.fingerprint = mark.finding().fingerprint.clone();
    Some(())
}

fn record(editor: &Arc<Editor>, ruling: &Ruling) -> Result<String> {
    let found = editor.documents().get(&ruling.uri).and_then(|document| {
        let mark = document.mark(&ruling.fingerprint)?;
        let lines = document.buffer.range(&mark.bytes);
        Some((mark.clone(), lines, document.place.clone()?))
    });
    let (mark, lines, place) = found.context("that finding is no longer in this file")?;
    ensure!(place.file.is_some(), "save it as a file first, since an overturn names its file");
    let setup = editor.setup(&place.root);
    setup.config.require_sound()?;
    let rulings =
        Rulings::open(&place.root.session, &setup.config.settings, &setup.config.plugins)?;
    let (line, end_line) = (Some(lines.start.line + 1), Some(lines.end.line + 1));
    let case = Case { line, end_line, ..Case::of(mark.finding()) };

    // Short, since Neovim stops for a message that is longer than a line.
    let reinstate =
        |case, message: &str| rulings.reinstate(case, &ruling.reason).map(|_| message.to_owned());
    let message = match setup.records.standing(&mark) {
        _ if ruling.is_overturn => {
            rulings.overturn(case, &ruling.reason)?;
            format!("overturned. Commit {DISMISSALS_FOLDER}/ to share this.")
        }
        Standing::Dismissed(None) => bail!("delete its `squad-ignore` comment to reinstate it"),
        Standing::Dismissed(Some(dismissal)) => reinstate(
            dismissal.clone(),
            &format!("reinstated. Commit {DISMISSALS_FOLDER}/ to share this."),
        )?,
        Standing::OverturnedByNando(_) => {
            reinstate(Case { by: "nando".into(), ..case }, "reinstated, whatever Nando rules.")?
        }
        Standing::Stands => bail!("that finding already stands"),
    };
    watch::refresh(editor, &place.root);
    Ok(message)
}
