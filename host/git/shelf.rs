//! A folder on a branch of some remote, to which files are only added. The work is done in a
//! repository of our own, so the user's branches, index and remotes are never involved.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::repository::{Repository, ScratchIndex, feed, run, tree_entries};
use super::{Login, Remote};
use crate::change::decode;
use crate::{digest, disk};

const TIP: &str = "refs/heads/tip";
/// Each lost race means that another writer has finished.
const PUSH_TRIES: u64 = 40;
/// For a failure that no other writer explains, such as a lock that is about to be released.
const PLAIN_TRIES: u64 = 3;

pub struct Shelf<'a> {
    repository: Repository,
    url: String,
    branch: String,
    folder: String,
    login: Option<Login<'a>>,
    /// Nothing until the branch exists.
    tip: Option<String>,
    _one_user: File,
    _scratch: Option<tempfile::TempDir>,
}

impl<'a> Shelf<'a> {
    /// Our repository is kept in `home`, or without one lasts for this run.
    pub fn open(
        home: Option<&Path>,
        url: String,
        branch: &str,
        folder: &str,
        login: Option<Login<'a>>,
    ) -> Result<Self> {
        let home = home.filter(|home| fs::create_dir_all(home).is_ok());
        let scratch = home.is_none().then(tempfile::tempdir).transpose()?;
        let home = home.or(scratch.as_ref().map(|it| it.path())).expect("there is one of the two");
        let place = home.join(&digest::of_parts(&[&url, branch])[..16]);
        let one_user = File::create(place.with_extension("lock"))?;
        one_user.lock()?;
        Ok(Self {
            repository: Repository::private(&place)?,
            branch: branch.into(),
            folder: folder.into(),
            tip: None,
            _one_user: one_user,
            _scratch: scratch,
            url,
            login,
        })
    }

    /// As the remote has them now. One that is over `limit` comes back empty.
    pub fn files(
        &mut self,
        is_wanted: fn(&str) -> bool,
        limit: usize,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        self.catch_up()?;
        let Some(tip) = &self.tip else { return Ok(Vec::new()) };
        let listed =
            self.repository.run(&["ls-tree", "-z", tip, "--", &format!("{}/", self.folder)])?;
        let mut files = Vec::new();
        for (path, id) in tree_entries(&listed) {
            let Some(name) = path.rsplit('/').next().filter(|name| is_wanted(name)) else {
                continue;
            };
            let read =
                |_, body: &mut dyn Read| Ok(disk::read_limited(body, limit).unwrap_or_default());
            files.push((name.to_owned(), self.repository.object(&id, read)?.unwrap_or_default()));
        }
        Ok(files)
    }

    /// If another writer was first, the same files go on top of theirs.
    pub fn add_files(&mut self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let store = |(name, bytes): &(String, Vec<u8>)| {
            let id = feed(&mut self.repository.command(&["hash-object", "-w", "--stdin"]), bytes)?;
            Ok((decode(&id).trim().to_owned(), format!("{}/{name}", self.folder)))
        };
        let stored = files.iter().map(store).collect::<Result<Vec<_>>>()?;
        let mut unexplained = 0;
        for tries in 1.. {
            let commit = self.commit(&stored)?;
            let Err(error) = self.remote().push(&commit, &self.branch) else {
                return self.remember(commit);
            };
            let pause = RandomState::new().hash_one(tries) % (40 * tries.min(25));
            std::thread::sleep(Duration::from_millis(pause));
            let before = self.tip.clone();
            self.catch_up()?;
            unexplained += u64::from(self.tip == before);
            if tries == PUSH_TRIES || unexplained == PLAIN_TRIES {
                return Err(error);
            }
        }
        unreachable!("the last try returns")
    }

    fn remote(&self) -> Remote<'_> {
        Remote { repository: &self.repository, name: self.url.clone(), login: self.login }
    }

    fn catch_up(&mut self) -> Result<()> {
        let known = self.repository.ask(&["rev-parse", "--quiet", "--verify", TIP])?;
        self.tip = match self.remote().tip_of(&self.branch)? {
            Some(tip) if Some(&tip) != known.as_ref() => {
                let tip = self.remote().fetch_tip(&format!("refs/heads/{}", self.branch))?;
                return self.remember(tip);
            }
            unchanged => unchanged,
        };
        Ok(())
    }

    fn commit(&self, files: &[(String, String)]) -> Result<String> {
        let index = ScratchIndex::empty(&self.repository)?;
        self.tip
            .iter()
            .try_for_each(|tip| run(&mut index.command(&["read-tree", tip])).map(drop))?;
        index.add(files.iter().map(|(id, path)| (id.as_str(), path.as_bytes())))?;
        let tree = run(&mut index.command(&["write-tree"]))?;
        let mut command = self.repository.committing();
        // A branch of the project's own repository would otherwise start its pipelines.
        let message = format!("Add to the state of {} [skip ci]", self.folder);
        command.args(["commit-tree", "-m", &message, decode(&tree).trim()]);
        command.args(self.tip.iter().flat_map(|tip| ["-p", tip]));
        Ok(decode(&run(&mut command)?).trim().to_owned())
    }

    /// Written whole, since git's own way leaves a lock if it is killed.
    fn remember(&mut self, tip: String) -> Result<()> {
        let (folder, next) = (&self.repository.root, self.repository.root.join("next"));
        fs::write(&next, format!("{tip}\n"))
            .and_then(|()| fs::rename(&next, folder.join(TIP)))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        self.tip = Some(tip);
        Ok(())
    }
}
