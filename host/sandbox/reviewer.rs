use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use wasmtime::Trap;
use wasmtime::component::{HasSelf, InstancePre, Linker};

use super::bindings::reviewer::exports::squad::plugin::review as wit;
use super::bindings::reviewer::squad::plugin::{repo, syntax};
use super::bindings::reviewer::{Reviewer as Bindings, ReviewerPre};
use super::call::Call;
use super::plugin::{Plugin, World};
use super::records;
use crate::change::{ChangedFile, Origin, Side, Status, Surroundings, Text};
use crate::finding::{Claim, Masker, Severity};
use crate::syntax::{Level, OutOfTime, ParsedFile, RuleCache, RuleMatch, Tree};

pub struct Reviewer {
    plugin: Plugin<Imports>,
    rules: Arc<RuleCache>,
}

pub(super) struct Imports {
    parsed: Arc<ParsedFile>,
    surroundings: Arc<dyn Surroundings>,
    rules: Arc<RuleCache>,
}

impl World for Imports {
    const NAME: &str = "reviewer";
    type Checked = ReviewerPre<Call<Self>>;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()> {
        Bindings::add_to_linker::<_, HasSelf<_>>(linker, |call| call)
    }

    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked> {
        ReviewerPre::new(linked)
    }
}

impl Reviewer {
    pub(super) fn new(plugin: Plugin<Imports>) -> Self {
        Self { plugin, rules: Arc::default() }
    }

    pub fn name(&self) -> &str {
        &self.plugin.name
    }

    pub fn review(
        &self,
        parsed: &Arc<ParsedFile>,
        surroundings: &Arc<dyn Surroundings>,
    ) -> Result<Vec<Claim>> {
        let Some(text) = &parsed.file.new else { return Ok(Vec::new()) };
        let imports = Imports {
            parsed: parsed.clone(),
            surroundings: surroundings.clone(),
            rules: self.rules.clone(),
        };
        let input_bytes = text.len() + parsed.file.old.as_ref().map_or(0, |old| old.len());
        let file = records::changed_file(&parsed.file);
        let findings = self.plugin.call(imports, input_bytes, |plugin, store| {
            plugin.instantiate(&mut *store)?.squad_plugin_review().call_review(store, &file, text)
        })?;
        findings
            .into_iter()
            .map(|finding| {
                self.claim(finding, text).map_err(|problem| self.plugin.nonsense(problem))
            })
            .collect()
    }

    /// Where it finds secrets in any text, taken as a new file of that name.
    pub fn secrets_in(&self, path: &str, text: &Text) -> Result<Vec<Range<usize>>> {
        let file = ChangedFile {
            new: Some(text.clone()),
            origin: Origin::Authored,
            ..ChangedFile::unread(path.into(), None, Status::Added, None)
        };
        let claims = self.review(
            &Arc::new(ParsedFile::new(Arc::new(file))),
            &(Arc::new(Nowhere) as Arc<dyn Surroundings>),
        )?;
        Ok(claims.into_iter().filter(|claim| claim.secret).map(|claim| claim.bytes).collect())
    }

    /// Prose with those secrets masked.
    pub fn masked(&self, text: &str) -> Result<String> {
        let places = self.secrets_in("text.txt", &Text::exact(text.to_owned()))?;
        Ok(Masker::new(places.iter().map(|place| &text[place.clone()]))
            .mask_with(text, places.iter().cloned()))
    }

    fn claim(&self, finding: wit::Finding, text: &Text) -> Result<Claim> {
        let wit::Finding {
            rule,
            class,
            severity,
            span,
            title,
            detail,
            fix,
            secret,
            caused_by_change,
        } = finding;
        ensure!(
            !class.trim().is_empty() && !title.trim().is_empty(),
            "a finding has no class or no title"
        );
        let severity = match severity {
            wit::Severity::Nit => Severity::Nit,
            wit::Severity::Recommended => Severity::Recommended,
            wit::Severity::MustFix => Severity::MustFix,
            wit::Severity::Blocker => Severity::Blocker,
        };
        let (raised_by, bytes) = (self.name().to_owned(), records::bytes(text, span)?);
        Ok(Claim {
            raised_by,
            rule: Some(rule),
            class,
            severity,
            bytes,
            title,
            detail,
            fix,
            secret,
            caused_by_change,
        })
    }
}

/// The surroundings of text that is in no repository.
struct Nowhere;

impl Surroundings for Nowhere {
    fn read(&self, _: &str, _: Side) -> Option<Text> {
        None
    }

    fn paths(&self) -> Vec<String> {
        Vec::new()
    }

    fn renames(&self) -> Vec<(String, String)> {
        Vec::new()
    }
}

impl repo::Host for Call<Imports> {
    fn read(&mut self, path: String, side: repo::Side) -> Option<String> {
        self.imports.surroundings.read(&path, side.into()).map(|text| text.to_string())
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
        let rules = match self.imports.rules.compile(language, &rules) {
            Ok(rules) => rules,
            Err(problem) => return Ok(Err(problem)),
        };
        let added =
            parsed.file.hunks.iter().map(|hunk| &hunk.new).filter(|lines| !lines.is_empty());
        let changed: Vec<_> =
            added.map(|lines| text.bytes_of(&(lines.start..=lines.end - 1))).collect();
        let matches = rules.find(tree, &changed, self.deadline).map_err(interrupt)?;
        Ok(Ok(matches.into_iter().map(|found| rule_match(found, text)).collect()))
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
    fn tree(&self, side: Side) -> wasmtime::Result<Option<(&Tree, &Text)>> {
        let parsed = &self.imports.parsed;
        Ok(parsed.tree(side, self.deadline).map_err(interrupt)?.zip(parsed.file.text(side)))
    }
}

/// Time that the host spends for a plugin is the plugin's time.
fn interrupt(_: OutOfTime) -> wasmtime::Error {
    Trap::Interrupt.into()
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

impl From<repo::Side> for Side {
    fn from(side: repo::Side) -> Self {
        match side {
            repo::Side::Old => Self::Old,
            repo::Side::New => Self::New,
        }
    }
}
