//! `.squad/overturned/`: findings that people dismissed, a file each so that branches merge.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Case, write};
use crate::change::decode;
use crate::disk::{self, Files};
use crate::finding::Finding;

pub const DISMISSALS_FOLDER: &str = ".squad/overturned";
const FILE_LIMIT: usize = 1 << 20;

#[derive(Default)]
pub struct Dismissals {
    by_fingerprint: HashMap<String, Case>,
    fingerprints_by_anchor: HashMap<String, Vec<String>>,
    /// Files that cannot be read, and so dismiss nothing.
    pub notices: Vec<String>,
}

impl Dismissals {
    pub fn load(repository: &dyn Files) -> Self {
        let mut all = Self::default();
        let names = repository.list(Path::new(DISMISSALS_FOLDER)).unwrap_or_else(|error| {
            all.notices.push(format!("cannot read {DISMISSALS_FOLDER}: {error}"));
            Vec::new()
        });
        for fingerprint in names.iter().filter_map(|name| name.strip_suffix(".json")) {
            let read = || -> Result<Option<Case>> {
                // It may have been reinstated since the folder was listed.
                let Some(bytes) = repository.read(&file(fingerprint), FILE_LIMIT)? else {
                    return Ok(None);
                };
                Ok(Some(Case {
                    fingerprint: fingerprint.to_owned(),
                    by: "user".into(),
                    ..serde_json::from_str(&decode(&bytes))?
                }))
            };
            match read() {
                Ok(case) => case.into_iter().for_each(|case| all.insert(case)),
                Err(error) => all.notices.push(format!(
                    "{} dismisses nothing, as it cannot be read: {error}",
                    file(fingerprint).display()
                )),
            }
        }
        all
    }

    /// For watching. The folder's own time misses an edit in place, and changes that come at once.
    pub fn paths(root: &Path) -> Vec<PathBuf> {
        let folder = root.join(DISMISSALS_FOLDER);
        let names = disk::list(root, Path::new(DISMISSALS_FOLDER)).unwrap_or_default();
        names.iter().map(|name| folder.join(name)).chain([folder.clone()]).collect()
    }

    /// In memory only.
    pub fn insert(&mut self, case: Case) {
        let same_code = self.fingerprints_by_anchor.entry(case.anchor.clone()).or_default();
        same_code.push(case.fingerprint.clone());
        self.by_fingerprint.insert(case.fingerprint.clone(), case);
    }

    pub fn all(&self) -> impl Iterator<Item = &Case> {
        self.by_fingerprint.values()
    }

    /// A dismissal follows a rename. `old_path` is the name that the finding's file is known to have
    /// had. Otherwise its own file must be gone, and have been much like this one.
    pub fn of(
        &self,
        finding: &Finding,
        old_path: Option<&str>,
        is_gone: impl Fn(&str) -> bool,
    ) -> Option<&Case> {
        let same_code = self.fingerprints_by_anchor.get(&finding.anchor);
        let same_code = same_code.filter(|_| !finding.anchor.is_empty()).into_iter().flatten();
        let moved = same_code.map(|fingerprint| &self.by_fingerprint[fingerprint]).filter(|case| {
            old_path == Some(&case.file)
                || case.scene.has_file_of(&finding.scene) && is_gone(&case.file)
        });
        let own = self.by_fingerprint.get(&finding.fingerprint);
        own.into_iter().chain(moved).find(|case| case.scene.still_holds(&finding.scene))
    }

    /// Gives the file's path in the repository.
    pub fn add(root: &Path, case: &Case) -> Result<PathBuf> {
        let (file, json) = (
            file(&case.fingerprint),
            serde_json::to_string_pretty(&Case { id: String::new(), ..case.clone() })?,
        );
        write::replace_in_repository(root, &file, (json + "\n").as_bytes())
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }

    /// `case` is one of `all`.
    pub fn remove(root: &Path, case: &Case) -> Result<PathBuf> {
        let file = file(&case.fingerprint);
        std::fs::remove_file(root.join(&file))
            .with_context(|| format!("cannot remove {}", file.display()))?;
        Ok(file)
    }
}

fn file(fingerprint: &str) -> PathBuf {
    format!("{DISMISSALS_FOLDER}/{fingerprint}.json").into()
}
