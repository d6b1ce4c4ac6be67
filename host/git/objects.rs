//! Reads objects through long-lived `git cat-file --batch` processes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, bail};

use super::repository::{Repository, cannot_start};
use crate::change::{Content, limits};
use crate::parallel::lock;

/// Each keeps a cache of its own, and a few outrun the code that takes their output.
const MOST_READERS: usize = 4;

/// A reader is started only when those before it are busy.
#[derive(Default)]
pub(super) struct Objects([Mutex<Option<Batch>>; MOST_READERS]);

impl Objects {
    fn reader(&self) -> MutexGuard<'_, Option<Batch>> {
        self.0.iter().find_map(|slot| slot.try_lock().ok()).unwrap_or_else(|| lock(&self.0[0]))
    }
}

pub(super) struct Header {
    pub id: String,
    pub kind: String,
    pub size: u64,
}

impl Repository {
    /// Gives `read` the object that `name` denotes. Nothing if there is no such object.
    pub(super) fn object<T>(
        &self,
        name: &str,
        read: impl FnOnce(Header, &mut dyn Read) -> io::Result<T>,
    ) -> Result<Option<T>> {
        if name.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        let mut slot = self.objects.reader();
        // It is put back only while its stream is in step.
        let mut batch = slot.take().map_or_else(|| Batch::start(self), Ok)?;
        let Some(header) = batch.request(name)? else {
            *slot = Some(batch);
            return Ok(None);
        };
        let mut body = batch.output.by_ref().take(header.size);
        let value = read(header, &mut body).context("cannot read from git")?;
        // Starting git again is quicker than draining a huge object.
        let rest = body.limit() + 1;
        if rest <= limits::FILE_BYTES as u64 {
            if io::copy(&mut batch.output.by_ref().take(rest), &mut io::sink())? < rest {
                bail!("git stopped in the middle of {name}. Run `git fsck`");
            }
            *slot = Some(batch);
        }
        Ok(Some(value))
    }

    /// The file that `name` denotes. Nothing if it is missing or a folder.
    pub(super) fn blob(&self, name: &str, is_source: bool) -> Result<Option<Content>> {
        let read = |header: Header, mut body: &mut dyn Read| {
            (header.kind == "blob")
                .then(|| Content::read(&mut body, header.size, is_source))
                .transpose()
        };
        Ok(self.object(name, read)?.flatten())
    }

    pub(super) fn object_id(&self, name: &str) -> Result<Option<String>> {
        self.object(name, |header, _| Ok(header.id))
    }
}

struct Batch {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Batch {
    fn start(repository: &Repository) -> Result<Self> {
        // Above this size git streams an object, and does not load it whole first.
        let threshold = format!("core.bigFileThreshold={}", limits::FILE_BYTES);
        let mut command = repository.command(&["-c", &threshold, "cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(cannot_start)?;
        let input = child.stdin.take().expect("stdin is piped");
        let output =
            BufReader::with_capacity(1 << 16, child.stdout.take().expect("stdout is piped"));
        Ok(Self { child, input, output })
    }

    fn request(&mut self, name: &str) -> Result<Option<Header>> {
        let mut line = String::new();
        let sent = self.input.write_all(format!("{name}\n").as_bytes());
        if sent.and_then(|()| self.output.read_line(&mut line)).unwrap_or(0) == 0 {
            bail!("git cannot read {name}. `git cat-file -t {name}` says why");
        }
        // Any other answer ends in a word, such as `missing` or `ambiguous`.
        let [id, kind, size] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        Ok(size.parse().ok().map(|size| Header { id: id.to_owned(), kind: kind.to_owned(), size }))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
