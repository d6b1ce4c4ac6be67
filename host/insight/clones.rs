//! Which folders are those of one project.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;

use crate::git::Repository;
use crate::output::printable;
use crate::parallel::{self, lock};
use crate::state::Project;
use crate::wording::single_spaced;

/// As it can stand in a code span.
pub fn name(project: &Project) -> String {
    let name = printable(&single_spaced(&project.name)).replace('`', "'");
    if name.is_empty() { "unnamed".into() } else { name }
}

/// The folders of each project, the one with the shortest name first. They have one name, or are
/// named after the folders of clones of one repository.
pub fn with_clones(mut found: Vec<&Project>) -> Vec<Vec<&Project>> {
    found.sort_by_key(|project| (project.name.len(), &project.name));
    let origins = parallel::map(&found, |project| origin(project));
    let mut first_of: HashMap<String, String> = HashMap::new();
    let mut projects: BTreeMap<String, Vec<&Project>> = BTreeMap::new();
    for (project, origin) in found.into_iter().zip(origins) {
        let own = name(project).to_lowercase();
        // Another clone may have this one's folder as its origin.
        let folder = origin.as_ref().map(|_| project.root.to_string_lossy().into_owned());
        let marks = [Some(own.clone()), origin, folder];
        let first = marks.iter().flatten().find_map(|mark| first_of.get(mark)).cloned();
        let first = first.unwrap_or(own);
        for mark in marks.into_iter().flatten() {
            first_of.entry(mark).or_insert_with(|| first.clone());
        }
        projects.entry(first).or_default().push(project);
    }
    projects.into_values().collect()
}

/// Nothing unless the project is named after the folder of its repository.
fn origin(project: &Project) -> Option<String> {
    // The dashboard looks for projects every second, which must not start git for each.
    static ASKED: Mutex<BTreeMap<PathBuf, Option<String>>> = Mutex::new(BTreeMap::new());
    let root = &project.root;
    if *root.file_name()? != *project.name || !root.join(".git").exists() {
        return None;
    }
    if let Some(origin) = lock(&ASKED).get(root) {
        return origin.clone();
    }
    let origin = Repository::discover(root).ok().flatten().map(|it| it.origin_identity());
    lock(&ASKED).insert(root.clone(), origin.clone());
    origin
}
