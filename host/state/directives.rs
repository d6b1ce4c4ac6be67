//! `.squad/decisions/inbox/`: the team's standing rules, a file each so that branches merge.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::write;
use crate::change::{Text, decode};
use crate::digest;
use crate::disk::{self, Files, Found};
use crate::wording::single_spaced;

pub const DIRECTIVES_FOLDER: &str = ".squad/decisions/inbox";
const FILE_LIMIT: usize = 1 << 20;
const WORDS_IN_A_NAME: usize = 6;
const NAME_BYTES: usize = 48;

pub struct Directive {
    /// Its path in the repository.
    pub file: String,
    pub text: String,
}

#[derive(Default)]
pub struct Directives {
    /// No two say the same.
    pub all: Vec<Directive>,
    by_wording: HashMap<String, usize>,
    /// Files that cannot be read, and so direct nothing.
    pub notices: Vec<String>,
}

impl Directives {
    pub fn load(repository: &dyn Files) -> Self {
        let mut directives = Self::default();
        let names = repository.list(Path::new(DIRECTIVES_FOLDER)).unwrap_or_else(|error| {
            directives.notices.push(format!("cannot read {DIRECTIVES_FOLDER}: {error}"));
            Vec::new()
        });
        // Such as `.gitkeep`, and what editors leave behind.
        let is_litter = |name: &str| name.starts_with(['.', '#']) || name.ends_with('~');
        for name in names.iter().filter(|name| !is_litter(name)) {
            let file = format!("{DIRECTIVES_FOLDER}/{name}");
            match read(repository, &file) {
                Ok(text) if text.is_empty() => {}
                Ok(text) => _ = directives.insert(Directive { file, text }),
                Err(error) => {
                    directives.notices.push(format!("reviewers do not follow {file}: {error}"))
                }
            }
        }
        directives
    }

    /// In memory only. Gives the directive that says this, and whether it is new.
    pub fn add(&mut self, text: &str) -> (&Directive, bool) {
        self.insert(Directive { file: file_for(text), text: text.to_owned() })
    }

    fn insert(&mut self, directive: Directive) -> (&Directive, bool) {
        let count = self.all.len();
        let index = *self.by_wording.entry(wording(&directive.text)).or_insert(count);
        if index == count {
            self.all.push(directive);
        }
        (&self.all[index], index == count)
    }
}

impl Directive {
    /// Gives its path. A file of that name that was since edited by hand is kept.
    pub fn write(&self, root: &Path) -> Result<String> {
        let stem = self.file.trim_end_matches(".md");
        let mut files =
            [self.file.clone()].into_iter().chain((2..).map(|it| format!("{stem}-{it}.md")));
        let is_taken = |file: &String| {
            matches!(disk::find(root, Path::new(file)), Ok(Found::File(_)))
                && read(&root.to_owned(), file).ok().as_ref() != Some(&self.text)
        };
        let file = files.find(|file| !is_taken(file)).expect("names do not run out");
        write::replace_in_repository(root, Path::new(&file), format!("{}\n", self.text).as_bytes())
            .with_context(|| format!("cannot write {file}"))?;
        Ok(file)
    }
}

fn read(repository: &dyn Files, file: &str) -> Result<String> {
    let bytes = repository.read(Path::new(file), FILE_LIMIT)?.context("it is not a file")?;
    let text = Text::new(&decode(&bytes));
    ensure!(!text.contains('\0'), "it is not text");
    Ok(text.trim().to_owned())
}

/// The name and the content follow from the text alone, so two branches that add the same
/// directive add the same file.
fn file_for(text: &str) -> String {
    let lower = text.to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.take(WORDS_IN_A_NAME).collect::<Vec<_>>().join("-");
    name.truncate(NAME_BYTES);
    let name = format!("{name}-{:.8}", digest::of(text.as_bytes()));
    format!("{DIRECTIVES_FOLDER}/{}.md", name.trim_start_matches('-'))
}

/// Without what makes no difference: spacing, the full stop, and letter case outside code.
fn wording(text: &str) -> String {
    let text = single_spaced(text.trim_end_matches(['.', '!'])).replace('’', "'");
    let fold = |(index, part): (usize, &str)| {
        if index % 2 == 0 { part.to_lowercase() } else { part.to_owned() }
    };
    text.split('`').enumerate().map(fold).collect()
}
