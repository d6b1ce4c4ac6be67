//! Safeguards that a change takes away: access checks, tests and assertions.

mod authorization;
mod cases;
mod coverage;

use std::cell::OnceCell;

use squad_sdk::paths::stem_and_extension;
use squad_sdk::reviewer::Finding;
use squad_sdk::reviewer::repo::{self, Side};
use squad_sdk::{FileKind, Origin};

use crate::edit::Edit;
use crate::text::is_among;
use crate::tree::Tree;

const EXTENSIONS: &str = "py js jsx mjs cjs ts tsx mts cts go rs java cs php rb";
/// A change to more files than this is a reorganisation, in which anything may have moved.
const MOST_FILES: usize = 40;

pub fn is_source(path: &str) -> bool {
    is_among(&stem_and_extension(path).1, EXTENSIONS)
}

pub fn find(edit: &Edit) -> Vec<Finding> {
    if !is_source(&edit.file.path) {
        return Vec::new();
    }
    let context = Context { edit, others: OnceCell::new(), old_tree: OnceCell::new() };
    [authorization::find(&context), coverage::find(&context)].concat()
}

/// What is costly to learn, and only needed to confirm a suspicion.
struct Context<'a> {
    edit: &'a Edit,
    others: OnceCell<Option<Vec<Edit>>>,
    old_tree: OnceCell<Option<Tree>>,
}

impl Context<'_> {
    /// The other files of the change that are still there. Nothing if they are too many.
    fn others(&self) -> Option<&[Edit]> {
        let read = || {
            let paths = repo::paths("", "").into_iter().filter(|path| *path != self.edit.file.path);
            let changed = paths.filter_map(|path| repo::changed(&path));
            let changed = changed
                .filter(|file| file.origin == Origin::Authored && file.kind == FileKind::Code);
            let files: Vec<_> = changed.take(MOST_FILES + 1).collect();
            (files.len() <= MOST_FILES)
                .then(|| files.into_iter().filter_map(|file| Edit::read(file, None)).collect())
        };
        self.others.get_or_init(read).as_deref()
    }

    /// Whether an old line starts as code, and not inside a string or a comment.
    fn was_code(&self, line: u32) -> bool {
        let old = &self.edit.old;
        let parse = || Tree::parse(self.edit.old_path(), Side::Old, old.all.clone(), &[]);
        let at = old.start_of(line) + crate::text::indentation(old.line(line));
        self.old_tree.get_or_init(parse).as_ref().is_some_and(|tree| tree.is_code(at))
    }
}
