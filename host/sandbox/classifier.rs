use std::sync::Arc;

use anyhow::{Result, anyhow};
use wasmtime::component::{HasSelf, InstancePre, Linker};

use super::bindings::classifier::exports::squad::plugin::classify as wit;
use super::bindings::classifier::{Classifier as Bindings, ClassifierPre};
use super::call::Call;
use super::plugin::{Plugin, World};
use super::records;
use crate::change::{ChangedFile, Commit, Origin};
use crate::finding::Mode;

const EDITED_LINES_A_FILE: usize = 1000;
const EDITED_BYTES_A_CALL: usize = 8 << 20;

#[derive(Clone, Debug)]
pub struct Route {
    pub mode: Mode,
    pub rule: String,
    pub reason: String,
}

pub struct Classifier(pub(super) Plugin<Imports>);

pub(super) struct Imports;

impl World for Imports {
    const NAME: &str = "classifier";
    type Checked = ClassifierPre<Call<Self>>;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()> {
        Bindings::add_to_linker::<_, HasSelf<_>>(linker, |call| call)
    }

    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked> {
        ClassifierPre::new(linked)
    }
}

impl Classifier {
    pub fn classify(&self, files: &[Arc<ChangedFile>], commits: &[Commit]) -> Result<Route> {
        let mut edited_bytes = 0;
        let mut candidate = |file: &Arc<ChangedFile>| {
            let is_wanted =
                file.origin == Origin::Authored && file.changed_lines() <= EDITED_LINES_A_FILE;
            let edits = (is_wanted && edited_bytes < EDITED_BYTES_A_CALL)
                .then(|| wit::Edits { removed: file.removed_lines(), added: file.added_lines() });
            edited_bytes +=
                edits.as_ref().map_or(0, |edits| edits.removed.len() + edits.added.len());
            wit::Candidate { file: records::changed_file(file), edits }
        };
        let files: Vec<_> = files.iter().map(&mut candidate).collect();
        let commit = |commit: &Commit| wit::Commit {
            sha: commit.sha.clone(),
            message: commit.message.clone(),
        };
        let input_bytes =
            edited_bytes + commits.iter().map(|commit| commit.message.len()).sum::<usize>();
        let commits: Vec<_> = commits.iter().map(commit).collect();

        let wit::Route { mode, rule, reason } = self.0.call(
            Imports,
            input_bytes,
            ("classify", (&files, &commits)),
            |plugin, store| {
                plugin
                    .instantiate(&mut *store)?
                    .squad_plugin_classify()
                    .call_classify(store, &files, &commits)
            },
        )?;
        if reason.trim().is_empty() {
            return Err(self.0.nonsense(anyhow!("its route has no reason")));
        }
        let mode = match mode {
            wit::Mode::Skip => Mode::Skip,
            wit::Mode::Thin => Mode::Thin,
            wit::Mode::Full => Mode::Full,
            wit::Mode::Deep => Mode::Deep,
        };
        Ok(Route { mode, rule, reason })
    }
}
