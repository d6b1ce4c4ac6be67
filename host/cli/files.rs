//! Writes the files that a command was asked for, with errors that name them.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::disk::{self, Found};
use crate::git::absolute;
use crate::session::Session;
use crate::state::{replace_in_repository, replace_output};

/// `file` is from the root.
pub fn write_in_repository(root: &Path, file: &str, content: impl AsRef<[u8]>) -> Result<()> {
    replace_in_repository(root, Path::new(file), content.as_ref())
        .with_context(|| format!("cannot write {file}"))
}

/// `file` is as the user typed it.
pub fn write_output(session: &Session, file: &Path, text: &str) -> Result<()> {
    // A link that came with the repository could aim the text at any file of the user's.
    let inside = session.workspace.relative(&absolute(&session.folder, file));
    if inside.is_some_and(|relative| {
        matches!(disk::find(&session.workspace.root, &relative), Ok(Found::Symlink))
    }) {
        bail!(
            "cannot write {}: it is behind a symbolic link, which is never followed",
            file.display()
        );
    }
    replace_output(file, text.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))
}
