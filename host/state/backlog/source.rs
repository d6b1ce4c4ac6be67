//! A Markdown file that people edit, as lines whose bytes stay as they were saved.

use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, UTF_8};
use pulldown_cmark::{Event, Parser, Tag};

use crate::change::{Text, decode};
use crate::disk::{Files, InFile};
use crate::state::write::{encoded_like, replace_in_repository};

pub struct Source {
    /// From the repository root.
    pub path: String,
    limit: usize,
    /// Its byte-order mark, or nothing.
    mark: Vec<u8>,
    /// Each with its line end. UTF-16 is held as UTF-8.
    lines: Vec<Vec<u8>>,
}

impl Source {
    /// A missing file has no lines.
    pub fn read(files: &dyn Files, path: &str, limit: usize) -> Result<Self> {
        let bytes = files.read(Path::new(path), limit).context(InFile::whole(path))?;
        Ok(Self::of(&bytes.unwrap_or_default(), path, limit))
    }

    pub fn of(bytes: &[u8], path: &str, limit: usize) -> Self {
        let (encoding, length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mark, rest) = bytes.split_at(length);
        let body =
            if encoding == UTF_8 { rest.to_vec() } else { decode(bytes).as_bytes().to_vec() };
        let same_line = |a: &u8, b: &u8| *a != b'\n' && (*a != b'\r' || *b == b'\n');
        let lines = body.chunk_by(same_line).map(<[u8]>::to_vec).collect();
        Self { path: path.into(), limit, mark: mark.into(), lines }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let body = self.lines.concat();
        let body =
            str::from_utf8(&body).map_or(body.clone(), |text| encoded_like(&self.mark, text));
        [self.mark.clone(), body].concat()
    }

    pub fn save(&self, root: &Path) -> Result<()> {
        let bytes = self.bytes();
        if bytes.len() > self.limit {
            bail!("{} would be larger than the limit of {} MiB", self.path, self.limit >> 20);
        }
        replace_in_repository(root, Path::new(&self.path), &bytes)
            .with_context(|| format!("cannot write {}", self.path))
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Without its line end. Lines count from 0.
    pub fn line(&self, index: usize) -> &[u8] {
        let line = &self.lines[index];
        line.trim_suffix(b"\n").trim_suffix(b"\r")
    }

    pub fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(self.line(index)).into_owned()
    }

    pub fn replace(&mut self, index: usize, line: Vec<u8>) {
        let length = self.line(index).len();
        self.lines[index].splice(..length, line);
    }

    /// The new line ends as the one above it does, so that no CR and LF of two lines meet.
    pub fn insert(&mut self, index: usize, line: &str) {
        let end_of = |index: usize| self.lines[index][self.line(index).len()..].to_vec();
        let mut near = (0..index.max(1).min(self.lines.len())).rev().map(end_of);
        let usual = near.find(|end| !end.is_empty());
        let end = usual.unwrap_or(b"\n".to_vec());
        if index > 0 && end_of(index - 1).is_empty() {
            self.lines[index - 1].extend(&end);
        }
        self.lines.insert(index, [line.as_bytes(), &end].concat());
    }

    /// The lines that are neither code nor commented out. A merge conflict is an error.
    pub fn prose(&self) -> Result<Vec<usize>> {
        let text = Text::exact((0..self.lines.len()).map(|at| self.text(at) + "\n").collect());
        let mut is_prose = vec![true; self.lines.len()];
        for (event, bytes) in Parser::new(&text).into_offset_iter() {
            let is_hidden = match event {
                Event::Start(Tag::CodeBlock(_)) => true,
                // Browsers take any `<!` for a comment, and the `>` that we write would end it.
                Event::Start(Tag::HtmlBlock) => {
                    ["<!", "<pre"].iter().any(|it| text[bytes.clone()].trim_start().starts_with(it))
                }
                _ => false,
            };
            if is_hidden {
                text.lines_of(&bytes).for_each(|line| is_prose[line as usize - 1] = false);
            }
        }
        let prose: Vec<usize> = (0..self.lines.len()).filter(|at| is_prose[*at]).collect();
        let starts_conflict = |at: &&usize| self.line(**at).starts_with(b"<<<<<<<");
        if let Some(&at) = prose.iter().find(starts_conflict) {
            let place = InFile { file: self.path.clone(), line: Some(at as u32 + 1) };
            return Err(anyhow::anyhow!("a merge conflict starts here. Resolve it first"))
                .context(place);
        }
        Ok(prose)
    }
}
