//! A root's settings, rules and plugins. A mistake in them is shown, and the rest goes on working.

use std::path::Path;

use anyhow::{Result, anyhow};
use tower_lsp::lsp_types::DiagnosticSeverity;

use super::{Place, saved_text};
use crate::disk::{InFile, Stamp};
use crate::lsp::findings::Note;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::{self, Layer, REPOSITORY_FILE, Settings};
use crate::syntax::team_rules;

pub struct Config {
    /// After a fault, the last that were good.
    pub settings: Settings,
    pub plugins: Plugins,
    pub is_ignored: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Why these are not what the user wrote.
    pub fault: Option<String>,
    pub is_fault_noted: bool,
    /// Diagnostics on the files that were read.
    pub notes: Vec<Note>,
    seen: (Stamp, Result<Layer, String>),
}

impl Config {
    pub(super) fn load(
        session: &Session,
        layer: &Result<Layer, String>,
        old: Option<&Self>,
    ) -> Self {
        let seen = (stamp(session), layer.clone());
        let mut notes = Vec::new();
        let loaded = layer.clone().map_err(|fault| anyhow!(fault));
        let (settings, fault) = match loaded.and_then(|layer| session.settings(layer, false)) {
            Ok(loaded) => {
                let untrusted = loaded.notices.last().filter(|_| !loaded.is_trusted);
                let note = |notice: &String| {
                    let place = InFile::whole(REPOSITORY_FILE);
                    note(
                        session,
                        &place,
                        notice.split(", or pass").next().unwrap_or(notice),
                        DiagnosticSeverity::INFORMATION,
                    )
                };
                notes.extend(untrusted.map(note));
                (loaded.settings, None)
            }
            Err(fault) => (old.map(|old| old.settings.clone()).unwrap_or_default(), Some(fault)),
        };
        let (plugins, fault) = match session.plugins(&settings) {
            Ok(plugins) => (plugins, fault),
            Err(error) => {
                (Plugins::built_in(&settings, session.cache("plugins")), fault.or(Some(error)))
            }
        };
        let fault_note = fault.as_ref().and_then(|fault| {
            let causes: Vec<String> = fault.chain().skip(1).map(ToString::to_string).collect();
            Some(note(
                session,
                fault.downcast_ref()?,
                &causes.join(": "),
                DiagnosticSeverity::ERROR,
            ))
        });
        Self {
            is_ignored: Box::new(settings.ignorer().expect("the settings were validated")),
            fault: fault.map(|fault| format!("{fault:#}")),
            is_fault_noted: fault_note.is_some(),
            notes: fault_note.into_iter().chain(notes).collect(),
            settings,
            plugins,
            seen,
        }
    }

    pub(super) fn is_current(&self, session: &Session, layer: &Result<Layer, String>) -> bool {
        self.seen.1 == *layer && self.seen.0 == stamp(session)
    }

    pub fn notes_on(&self, place: &Place) -> Vec<Note> {
        self.notes.iter().filter(|note| note.file == place.file).cloned().collect()
    }

    /// What acts for the user, such as a review or an overturn, does not guess at their settings.
    pub fn require_sound(&self) -> Result<()> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }
}

fn stamp(session: &Session) -> Stamp {
    let root = &session.workspace.root;
    let in_repository = team_rules::files(&root.to_owned()).unwrap_or_default().into_iter();
    let in_repository =
        in_repository.chain([REPOSITORY_FILE.to_owned()]).map(|file| root.join(file));
    let trust = session.trust_store().map(|store| store.folder);
    Stamp::of(in_repository.chain(session.own_settings_files().into_iter().flatten()).chain(trust))
}

fn note(session: &Session, place: &InFile, message: &str, severity: DiagnosticSeverity) -> Note {
    let (root, file) = (&session.workspace.root, Path::new(&place.file));
    let line = place.line.unwrap_or_else(|| settings::line_of(&saved_text(root, file), message));
    let file = if file.is_absolute() {
        file.canonicalize().unwrap_or(file.to_owned())
    } else {
        root.join(file)
    };
    Note { file: Some(file), line, ..Note::new("settings", severity, message) }
}
