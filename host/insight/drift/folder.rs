//! A folder of agents, and whether links in it may be followed.

use std::io;
use std::path::{Path, PathBuf};

use crate::agents::{self, FILE_LIMIT};
use crate::disk;
use crate::git::absolute;
use crate::session::Session;

pub(super) const SHARED: &str = "_shared";
const CLAUDE: &str = ".claude/agents";

pub(super) struct Folder {
    /// As reports name it.
    pub shown: String,
    root: PathBuf,
    relative: PathBuf,
    /// It is the user's own, and may well hold links into their dotfiles.
    follows_links: bool,
}

impl Folder {
    pub fn at(session: &Session, path: &Path) -> Self {
        let path = absolute(&session.folder, path);
        let is_claudes = session.user.as_ref().is_some_and(|user| path == user.home.join(CLAUDE));
        match session.workspace.relative(&path).filter(|_| !is_claudes) {
            Some(relative) => Self {
                shown: Some(disk::report_name(&relative))
                    .filter(|name| !name.is_empty())
                    .unwrap_or(".".into()),
                root: session.workspace.root.clone(),
                relative,
                follows_links: false,
            },
            None => Self {
                shown: if is_claudes { format!("~/{CLAUDE}") } else { path.display().to_string() },
                root: path,
                relative: PathBuf::new(),
                follows_links: is_claudes,
            },
        }
    }

    /// Those that exist, in the order in which they are tried.
    pub fn usual(session: &Session) -> Vec<Self> {
        let root = &session.workspace.root;
        let mut paths =
            vec![session.folder.join("agents"), root.join("agents"), root.join(agents::FOLDER)];
        paths.dedup();
        paths.extend(session.user.as_ref().map(|user| user.home.join(CLAUDE)));
        paths.iter().filter(|path| path.is_dir()).map(|path| Self::at(session, path)).collect()
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(&self.relative)
    }

    /// Its agents replace the built-in ones, and so have the built-in references.
    pub fn holds_overrides(&self) -> bool {
        self.path().ends_with(agents::FOLDER)
    }

    /// As far as can be told without reading it.
    pub fn holds_squad(&self) -> bool {
        self.holds_overrides() || self.path().join(SHARED).is_dir()
    }

    /// The names of the prompts' files in a folder of this one, or with `""` in this one.
    pub fn list(&self, below: &str) -> io::Result<Vec<String>> {
        let mut names = match self.root.join(below) {
            own if self.follows_links && own.is_dir() => disk::list(&own, Path::new(""))?,
            _ => disk::list(&self.root, &self.relative.join(below))?,
        };
        // An editor's lock file is hidden, and so is what macOS adds to an archive.
        names.retain(|name| agents::name_of(name).is_some() && !name.starts_with('.'));
        Ok(names)
    }

    pub fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let bytes = match self.root.join(file) {
            own if self.follows_links && own.is_file() => disk::read_own(&own, FILE_LIMIT)?,
            _ => disk::read(&self.root, &self.relative.join(file), FILE_LIMIT)?,
        };
        bytes.ok_or_else(|| io::Error::other("no file has that name in UTF-8"))
    }
}
