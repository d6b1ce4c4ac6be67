//! The host's side of the `repo` and `syntax` interfaces, which reviewers import.

use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};
use wasmtime::Trap;

use super::bindings::reviewer::squad::plugin::{repo, syntax};
use super::bindings::types;
use super::call::Call;
use super::{Repo, Rulebook, records};
use crate::change::{Side, Text};
use crate::syntax::{FlatTree, Language, Level, Overrun, ParsedFile, RuleMatch, Tree};

pub(super) struct Imports {
    pub parsed: Arc<ParsedFile>,
    pub repo: Arc<Repo>,
    pub rules: Arc<Rulebook>,
    has_searched: bool,
}

impl Imports {
    pub fn new(parsed: &Arc<ParsedFile>, repo: &Arc<Repo>, rules: &Arc<Rulebook>) -> Self {
        Self {
            parsed: parsed.clone(),
            repo: repo.clone(),
            rules: rules.clone(),
            has_searched: false,
        }
    }
}

impl repo::Host for Call<Imports> {
    fn read(&mut self, path: String, side: repo::Side) -> Option<String> {
        self.imports.repo.read(&path, side.into()).map(|text| text.to_string())
    }

    fn changed(&mut self, path: String) -> Option<types::ChangedFile> {
        self.imports.repo.changed(&path).map(|file| records::changed_file(file))
    }

    fn paths(&mut self, prefix: String, suffix: String) -> Vec<String> {
        self.imports
            .repo
            .paths(&prefix)
            .iter()
            .filter(|path| path.ends_with(&suffix))
            .cloned()
            .collect()
    }

    fn search(&mut self, word: String, endings: Vec<String>) -> Vec<String> {
        let started = Instant::now();
        let scope = self.imports.repo.scope(endings);
        // A large repository is no fault of the plugin's. Only once, or it could gain time for ever.
        if !std::mem::replace(&mut self.imports.has_searched, true) {
            self.deadline += started.elapsed();
        }
        self.imports.repo.search(&word, &scope)
    }
}

impl syntax::Host for Call<Imports> {
    fn language(&mut self) -> wasmtime::Result<Option<String>> {
        Ok(self.imports.parsed.language.map(|language| language.name.to_owned()))
    }

    fn match_rules(
        &mut self,
        rules: Vec<String>,
    ) -> wasmtime::Result<Result<Vec<syntax::RuleMatch>, String>> {
        let parsed = &self.imports.parsed;
        let (Some(language), Some((tree, text))) = (parsed.language, self.tree(Side::New)?) else {
            return Ok(Ok(Vec::new()));
        };
        let rules = match self.imports.rules.cache.compile(language, &rules) {
            Ok(rules) => rules,
            Err(problem) => return Ok(Err(problem)),
        };
        let matches = rules.find(tree, &parsed.file.added_bytes(), self.deadline).map_err(trap)?;
        Ok(Ok(matches.into_iter().map(|found| rule_match(found, text)).collect()))
    }

    fn team_rules(&mut self) -> wasmtime::Result<Vec<String>> {
        let Imports { parsed, rules, .. } = &self.imports;
        let applying = rules.team.iter().filter(|rule| {
            parsed.language.is_some_and(|language| rule.applies_to(&parsed.file.path, language))
        });
        Ok(applying.map(|rule| rule.source.clone()).collect())
    }

    fn parse(
        &mut self,
        path: String,
        side: repo::Side,
        folded: Vec<String>,
    ) -> wasmtime::Result<Option<syntax::Tree>> {
        match self.flat_tree(&path, side.into(), &folded) {
            Ok(tree) => Ok(tree.map(Into::into)),
            Err(Overrun::Time) => Err(trap(Overrun::Time)),
            // The change may only delete that file, or not touch it at all.
            Err(_) => Ok(None),
        }
    }

    fn first_error(&mut self, side: repo::Side) -> wasmtime::Result<Option<syntax::SyntaxError>> {
        let Some((tree, text)) = self.tree(side.into())? else { return Ok(None) };
        Ok(tree.first_error().map(|error| syntax::SyntaxError {
            span: records::span(text, &error.bytes),
            expected: error.expected,
        }))
    }
}

impl Call<Imports> {
    /// The imports by name, with their arguments in a list.
    pub(super) fn serve(
        &mut self,
        function: &str,
        arguments: Value,
    ) -> anyhow::Result<Option<Value>> {
        use repo::Host as _;
        use syntax::Host as _;
        macro_rules! with {
            ($($name:ident),+ => $answer:expr) => {{
                let ($($name,)+) = serde_json::from_value(arguments)?;
                json!($answer)
            }};
        }
        Ok(Some(match function {
            "repo.read" => with!(path, side => self.read(path, side)),
            "repo.changed" => with!(path => self.changed(path)),
            "repo.paths" => with!(prefix, suffix => self.paths(prefix, suffix)),
            "repo.search" => with!(word, endings => self.search(word, endings)),
            "syntax.language" => json!(self.language()?),
            "syntax.match_rules" => with!(rules => self.match_rules(rules)?),
            "syntax.team_rules" => json!(self.team_rules()?),
            "syntax.parse" => with!(path, side, folded => self.parse(path, side, folded)?),
            "syntax.first_error" => with!(side => self.first_error(side)?),
            _ => return Ok(None),
        }))
    }

    fn flat_tree(
        &self,
        path: &str,
        side: Side,
        folded: &[String],
    ) -> Result<Option<FlatTree>, Overrun> {
        let Imports { parsed: own, repo, .. } = &self.imports;
        let flat = |parsed: &ParsedFile| {
            Ok(parsed.tree(side, self.deadline)?.map(|tree| tree.flatten(folded)))
        };
        let own_path =
            own.file.old_path.as_ref().filter(|_| side == Side::Old).unwrap_or(&own.file.path);
        let Some(language) = Language::of(path) else { return Ok(None) };
        if path == own_path && own.language == Some(language) && own.file.text(side).is_some() {
            return flat(own);
        } else if side == Side::New {
            return repo.parsed_at(path).map_or(Ok(None), |parsed| flat(&parsed));
        }
        let Some(text) = repo.read(path, side) else { return Ok(None) };
        Ok(Tree::parse(language, &text, None, self.deadline)?.map(|tree| tree.flatten(folded)))
    }

    fn tree(&self, side: Side) -> wasmtime::Result<Option<(&Tree, &Text)>> {
        let parsed = &self.imports.parsed;
        Ok(parsed.tree(side, self.deadline).map_err(trap)?.zip(parsed.file.text(side)))
    }
}

/// Time that the host spends for a plugin is the plugin's time.
fn trap(overrun: Overrun) -> wasmtime::Error {
    if overrun == Overrun::Time { Trap::Interrupt.into() } else { wasmtime::Error::new(overrun) }
}

fn rule_match(found: RuleMatch, text: &Text) -> syntax::RuleMatch {
    let RuleMatch { id, level, message, note, metadata, bytes, fix } = found;
    let level = match level {
        Level::Off | Level::Hint => syntax::Level::Hint,
        Level::Info => syntax::Level::Info,
        Level::Warning => syntax::Level::Warning,
        Level::Error => syntax::Level::Error,
    };
    syntax::RuleMatch { id, level, message, note, metadata, span: records::span(text, &bytes), fix }
}

impl From<FlatTree> for syntax::Tree {
    fn from(tree: FlatTree) -> Self {
        let FlatTree {
            kinds,
            fields,
            starts,
            ends,
            descendants,
            kind_names,
            field_names,
            has_error,
        } = tree;
        Self { kinds, fields, starts, ends, descendants, kind_names, field_names, has_error }
    }
}

impl From<repo::Side> for Side {
    fn from(side: repo::Side) -> Self {
        match side {
            repo::Side::Old => Self::Old,
            repo::Side::New => Self::New,
        }
    }
}
