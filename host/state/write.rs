use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::disk::{self, Found};

/// Readers see the old file or the new one, never a part. Only the user can read it.
pub(super) fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().expect("a file has a folder");
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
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
    let path = prepare(root, relative)?;
    let folder = path.parent().expect("a file has a folder");
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes `bytes` beside `path`, as `NAME.bak` or `NAME.2.bak` and so on, and as private as it is.
pub fn back_up(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let names = (2..).map(|number| format!("{number}.bak"));
    let mut backups =
        ["bak".into()].into_iter().chain(names).map(|it| path.with_added_extension(it));
    let backup = backups.find(|it| it.symlink_metadata().is_err()).expect("names do not run out");
    let mut file = std::fs::File::create_new(&backup)?;
    file.set_permissions(path.metadata()?.permissions())?;
    file.write_all(bytes)?;
    file.sync_all().map(|()| backup)
}

/// `text` as it is added to a file that starts with `start`: in UTF-16 if that has its mark.
pub(super) fn encoded_like(start: &[u8], text: &str) -> Vec<u8> {
    match start {
        [0xff, 0xfe, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}
