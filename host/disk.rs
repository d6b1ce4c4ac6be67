//! Reads files of a repository without following symbolic links.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use crate::platform::path_from_bytes;

pub enum Found {
    File(File),
    Folder,
    /// The path, or a folder on the way to it, is a symbolic link.
    Symlink,
    Missing,
}

/// A tree of files to read from: a folder, or a commit.
pub trait Files: Send + Sync {
    /// Nothing if it does not exist.
    fn read(&self, relative: &Path, limit: usize) -> io::Result<Option<Vec<u8>>>;

    /// The names in a folder, sorted. A missing folder has none.
    fn list(&self, relative: &Path) -> io::Result<Vec<String>>;
}

impl Files for PathBuf {
    fn read(&self, relative: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
        read(self, relative, limit)
    }

    fn list(&self, relative: &Path) -> io::Result<Vec<String>> {
        list(self, relative)
    }
}

/// Looks at `root/relative`. Links in `root` itself are the user's own, and are followed.
pub fn find(root: &Path, relative: &Path) -> io::Result<Found> {
    let mut path = root.to_owned();
    let mut file_type = None;
    for component in relative.components() {
        path.push(component);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_symlink() => return Ok(Found::Symlink),
            Ok(metadata) => file_type = Some(metadata.file_type()),
            Err(error) if is_missing(&error) => return Ok(Found::Missing),
            Err(error) => return Err(error),
        }
    }
    match file_type {
        Some(file_type) if file_type.is_file() => File::open(path).map(Found::File),
        // Opening a named pipe would wait for ever.
        Some(file_type) if !file_type.is_dir() => Err(io::Error::other("not a regular file")),
        _ => Ok(Found::Folder),
    }
}

/// The whole of `root/relative`, or nothing if it does not exist.
pub fn read(root: &Path, relative: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    open(root, relative)?.map(|file| read_file(file, limit)).transpose()
}

pub fn open(root: &Path, relative: &Path) -> io::Result<Option<File>> {
    match find(root, relative)? {
        Found::File(file) => Ok(Some(file)),
        Found::Missing => Ok(None),
        Found::Folder => Err(io::Error::other("it is a folder")),
        Found::Symlink => Err(behind_link()),
    }
}

/// The same for a file of the user's own, which may well be a link into their dotfiles.
pub fn read_own(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    match File::open(path) {
        Ok(file) => read_file(file, limit).map(Some),
        Err(error) if is_missing(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// One that is too large is refused unread.
pub fn read_file(file: File, limit: usize) -> io::Result<Vec<u8>> {
    match file.metadata()?.len() > limit as u64 {
        true => Err(too_large(limit)),
        false => read_limited(file, limit),
    }
}

pub fn read_limited(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

fn too_large(limit: usize) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The name under which a relative path is reported: segments joined by `/`, with each byte that
/// is not UTF-8 written as `\xE9`, so that different files keep different names.
pub fn report_name(relative: &Path) -> String {
    let mut name = String::new();
    for segment in relative {
        if !name.is_empty() {
            name.push('/');
        }
        for chunk in segment.as_encoded_bytes().utf8_chunks() {
            name.push_str(chunk.valid());
            name.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
        }
    }
    name
}

/// The names in the folder `root/relative`, sorted. A missing folder has none.
pub fn list(root: &Path, relative: &Path) -> io::Result<Vec<String>> {
    match find(root, relative)? {
        Found::Folder => {}
        Found::Missing | Found::File(_) => return Ok(Vec::new()),
        Found::Symlink => return Err(behind_link()),
    }
    let names = root
        .join(relative)
        .read_dir()?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

pub fn behind_link() -> io::Error {
    io::Error::other("it is behind a symbolic link, which is never followed")
}

/// The context of an error that a person mends by editing a file.
#[derive(Clone, Debug)]
pub struct InFile {
    /// Absolute, or relative to the repository root.
    pub file: String,
    pub line: Option<u32>,
}

impl InFile {
    pub fn whole(file: &str) -> Self {
        Self { file: file.to_owned(), line: None }
    }
}

impl fmt::Display for InFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// The time and size of some files, which differ once any of them has changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamp(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamp {
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let measure = |file: PathBuf| {
            let found = fs::metadata(&file).and_then(|found| Ok((found.modified()?, found.len())));
            (file, found.ok())
        };
        Self(files.into_iter().map(measure).collect())
    }
}
