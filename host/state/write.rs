use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::disk::{self, Found};
use crate::parallel::lock;

const DRAFT_PREFIX: &str = ".squad-draft-";
/// No writer that is alive holds a draft for this long.
const DRAFT_LIFE: Duration = Duration::from_secs(60);

/// Readers see the old file or the new one, never a part. Only the user can read it.
pub(super) fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().expect("a file has a folder");
    std::fs::create_dir_all(folder)?;
    let mut file = drafts_in(folder).tempfile_in(folder)?;
    parts.iter().try_for_each(|part| file.as_file_mut().write_all(part))?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Makes the folders of `root/relative`, unless a symbolic link is on the way.
pub(super) fn prepare(root: &Path, relative: &Path) -> io::Result<PathBuf> {
    if matches!(disk::find(root, relative)?, Found::Symlink) {
        return Err(disk::behind_link());
    }
    let path = root.join(relative);
    std::fs::create_dir_all(path.parent().expect("a file has a folder"))?;
    Ok(path)
}

/// For a file that is to be committed, and so must be as readable as the user's others.
pub fn replace_in_repository(root: &Path, relative: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_visibly(&prepare(root, relative)?, bytes)
}

/// For a file that the user named. A pipe, a device, a link or a mounted file is written in place.
pub fn replace_output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    let is_plain = |found: std::fs::Metadata| found.is_file() && !found.permissions().readonly();
    if path.symlink_metadata().map_or(true, is_plain) {
        match replace_visibly(&std::path::absolute(path)?, bytes) {
            Err(it)
                if matches!(it.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy) => {}
            outcome => return outcome,
        }
    }
    std::fs::write(path, bytes)
}

fn replace_visibly(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().expect("a file has a folder");
    let mut file = drafts_in(folder).make_in(folder, |path| std::fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
        // Some file systems report a full disk only now, and the old file must outlive that.
        file.as_file().sync_data()?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A killed writer leaves its draft, perhaps among files that get committed. Listing the folder for
/// each write would make many writes quadratic, so it is done once in a draft's life.
fn drafts_in(folder: &Path) -> tempfile::Builder<'static, 'static> {
    static SWEPT: Mutex<BTreeMap<PathBuf, Instant>> = Mutex::new(BTreeMap::new());
    let mut swept = lock(&SWEPT);
    if swept.get(folder).is_none_or(|at| at.elapsed() > DRAFT_LIFE) {
        swept.insert(folder.to_owned(), Instant::now());
        remove_abandoned_drafts(folder);
    }
    let mut drafts = tempfile::Builder::new();
    drafts.prefix(DRAFT_PREFIX);
    drafts
}

fn remove_abandoned_drafts(folder: &Path) {
    let age = |entry: &std::fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
        if is_draft && age(&entry).is_some_and(|age| age > DRAFT_LIFE) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Writes `bytes` beside `path`, as `NAME.bak` or `NAME.2.bak` and so on, and as private as it is.
pub fn back_up(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let names = (2..).map(|number| format!("{number}.bak"));
    let mut backups =
        ["bak".into()].into_iter().chain(names).map(|it| path.with_added_extension(it));
    let backup = backups.find(|it| it.symlink_metadata().is_err()).expect("names do not run out");
    let mut file = std::fs::File::create_new(&backup)?;
    file.set_permissions(path.metadata()?.permissions())?;
    // Half a backup would pass for a whole one.
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    written.inspect_err(|_| _ = std::fs::remove_file(&backup)).map(|()| backup)
}

/// `text` as it is added to a file that starts with `start`: in UTF-16 if that has its mark.
pub(super) fn encoded_like(start: &[u8], text: &str) -> Vec<u8> {
    match start {
        [0xff, 0xfe, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_folder_is_swept_for_the_first_write_and_not_for_each() {
        let folder = tempfile::tempdir().unwrap();
        let draft = folder.path().join(format!("{DRAFT_PREFIX}old"));
        for is_swept in [true, false] {
            let abandoned = std::fs::File::create(&draft).unwrap();
            abandoned.set_modified(SystemTime::now() - 2 * DRAFT_LIFE).unwrap();
            replace_in_repository(folder.path(), Path::new("a"), b"a").unwrap();
            assert_eq!(draft.exists(), !is_swept);
        }
    }
}
