//! Follows a type to its ancestors.

use squad_sdk::paths::file_name;

use super::rivals::{MOST_FILES, is_common};
use super::workspace::{Source, Workspace};
use crate::text::{is_among, occurrences};

/// Bases whose methods are all common ones.
const STANDARD_BASES: &str = "object dict list set str Exception Error Object ABC Generic Protocol Serializable Cloneable Closeable AutoCloseable Flushable Comparable Runnable Callable Supplier Consumer Iterable Iterator IDisposable IAsyncDisposable";

/// What a type inherits, as far as the names of its bases tell.
#[derive(Default)]
pub struct Lineage {
    /// The type's ancestors, up to those that have the member.
    pub ancestors: Vec<String>,
    pub inherits_member: bool,
    /// It, or an ancestor, is not in the repository or makes up members.
    pub is_open: bool,
}

impl Lineage {
    const MOST_ANCESTORS: usize = 12;

    pub fn of(workspace: &Workspace, home: Option<&Source>, name: &str, member: &str) -> Self {
        let mut lineage = Self::default();
        let mut pending = vec![name.to_owned()];
        while let Some(current) = pending.pop() {
            let mut is_found = false;
            let mut visit = |source: &Source| {
                let Some(definition) = source.type_named(&current) else { return };
                is_found = true;
                lineage.is_open |= definition.is_open;
                lineage.inherits_member |= current != name && source.has_member(&current, member);
                for base in definition.bases.iter() {
                    if is_among(base, STANDARD_BASES) {
                        lineage.is_open |= is_common(member);
                        continue;
                    }
                    // `class Session(requests.Session)` has a base that its name cannot find.
                    lineage.is_open |= *base == current;
                    if !lineage.ancestors.contains(base) && base != name {
                        lineage.ancestors.push(base.clone());
                        pending.push(base.clone());
                    }
                }
            };
            match home.filter(|home| home.type_named(&current).is_some()) {
                Some(home) => visit(home),
                None => homes(workspace, &current)
                    .iter()
                    .filter_map(|path| workspace.outlined(path))
                    .for_each(|source| visit(&source)),
            }
            if !is_found || lineage.ancestors.len() > Self::MOST_ANCESTORS {
                lineage.is_open = true;
                pending.truncate(if is_found { 0 } else { pending.len() });
            }
        }
        lineage
    }
}

/// The files whose text seems to declare a type.
fn homes(workspace: &Workspace, name: &str) -> Vec<String> {
    const KEYWORDS: &str = "class interface struct enum trait type record module function";
    let declares = |path: &&String| {
        let text = workspace.text(path);
        file_name(path).starts_with(&format!("{name}."))
            || occurrences(&text, name).any(|at| {
                text[..at]
                    .split_whitespace()
                    .next_back()
                    .is_some_and(|word| is_among(word, KEYWORDS))
            })
    };
    workspace.holding(name).iter().filter(declares).take(MOST_FILES).cloned().collect()
}
