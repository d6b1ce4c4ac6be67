//! `.review-squad/<project>/`, which holds what reviews record and ignores itself.

use std::fs::{File, OpenOptions};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::write;
use crate::change::{Text, decode};
use crate::disk::Files;

pub const STATE_FOLDER: &str = ".review-squad";
const FILE_LIMIT: usize = 1 << 30;

pub struct Project {
    pub name: String,
    /// The repository's main working tree.
    pub root: PathBuf,
    /// What is read. In a pull request, that leaves out the files that came with it.
    files: Arc<dyn Files>,
}

/// A log that this process alone may add to, until it is dropped.
pub struct LockedLog {
    file: File,
    name: String,
}

impl Project {
    /// `root` is the main working tree, so that linked ones share one record.
    pub fn new(root: &Path, name: String) -> Self {
        Self { name, root: root.to_owned(), files: Arc::new(root.to_owned()) }
    }

    pub fn reading_from(self, files: Arc<dyn Files>) -> Self {
        Self { files, ..self }
    }

    /// A missing file is empty.
    pub fn read(&self, name: &str) -> Result<Text> {
        Ok(Text::new(&decode(&self.read_bytes(name)?)))
    }

    pub fn read_bytes(&self, name: &str) -> Result<Vec<u8>> {
        let relative = self.relative(name);
        let bytes = self
            .files
            .read(&relative, FILE_LIMIT)
            .with_context(|| format!("cannot read {}", relative.display()))?;
        Ok(bytes.unwrap_or_default())
    }

    /// The names in one of its folders.
    pub fn list(&self, folder: &str) -> Vec<String> {
        self.files.list(&self.relative(folder)).unwrap_or_default()
    }

    pub fn replace(&self, name: &str, text: &str) -> Result<()> {
        let write = || write::replace(&self.prepare(name)?, &[text.as_bytes()]);
        write().with_context(|| format!("cannot write {}", self.relative(name).display()))
    }

    /// Keeps a copy of something that is about to be replaced. Gives its path in the repository.
    pub fn back_up(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let name = format!("backups/{name}");
        let write = || write::replace(&self.prepare(&name)?, &[bytes]);
        let relative = self.relative(&name);
        write().with_context(|| format!("cannot write {}", relative.display()))?;
        Ok(relative)
    }

    pub fn lock(&self, name: &str) -> Result<LockedLog> {
        LockedLog::open(self.prepare(name), self.relative(name).display().to_string())
    }

    /// A lock for a file that is replaced whole, and so cannot bear one itself.
    pub fn guard(&self, name: &str) -> Result<LockedLog> {
        self.lock(&format!("locks/{name}.lock"))
    }

    /// For watching. Reading and writing go through the other methods, which follow no link.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(self.relative(name))
    }

    pub fn relative(&self, name: &str) -> PathBuf {
        Path::new(STATE_FOLDER).join(&self.name).join(name)
    }

    fn prepare(&self, name: &str) -> std::io::Result<PathBuf> {
        let ignore_file = write::prepare(&self.root, &self.relative(".gitignore"))?;
        if !ignore_file.exists() {
            write::replace(&ignore_file, &[b"*\n"])?;
        }
        write::prepare(&self.root, &self.relative(name))
    }
}

impl LockedLog {
    /// `name` is what errors call it.
    pub(super) fn open(path: std::io::Result<PathBuf>, name: String) -> Result<Self> {
        let open = || {
            let file = OpenOptions::new().read(true).append(true).create(true).open(path?)?;
            file.lock().map(|()| file)
        };
        Ok(Self { file: open().with_context(|| format!("cannot write {name}"))?, name })
    }

    pub fn text(&mut self) -> Result<Text> {
        let mut bytes = Vec::new();
        self.file
            .rewind()
            .and_then(|()| self.file.read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", self.name))?;
        Ok(Text::new(&decode(&bytes)))
    }

    /// If a killed writer left half a line, these still start on their own.
    pub fn append(mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let mut text: String = lines.into_iter().map(|line| line + "\n").collect();
        let mut start = [0; 2];
        let _ = self.file.rewind().and_then(|()| self.file.read_exact(&mut start));
        let line_end = write::encoded_like(&start, "\n");
        // Half a UTF-16 character would shift, and so garble, all that follows it.
        let is_split = self.file.metadata().is_ok_and(|it| it.len() % line_end.len() as u64 != 0);
        let mut bytes = if is_split { vec![0] } else { Vec::new() };
        let (mut last, place) = (line_end.clone(), SeekFrom::End(-(line_end.len() as i64)));
        let _ = self.file.seek(place).and_then(|_| self.file.read_exact(&mut last));
        if (is_split || last != line_end) && !text.is_empty() {
            text.insert(0, '\n');
        }
        bytes.extend(write::encoded_like(&start, &text));
        let mut write = || {
            let size = self.file.metadata()?.len();
            // A full disk takes a part.
            self.file.write_all(&bytes).inspect_err(|_| _ = self.file.set_len(size))
        };
        write().with_context(|| format!("cannot write {}", self.name))
    }
}
