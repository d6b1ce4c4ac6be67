use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::Value;
use wasmtime::component::{HasSelf, InstancePre, Linker};

use super::bindings::reviewer::exports::squad::plugin::review as wit;
use super::bindings::reviewer::{Reviewer as Bindings, ReviewerPre};
use super::call::Call;
use super::imports::Imports;
use super::plugin::{Plugin, World};
use super::{Repo, Rule, Rulebook, records};
use crate::change::{ChangedFile, Origin, Status, Text, decode};
use crate::finding::{Claim, KnownSecrets, Masker, Related, Severity};
use crate::syntax::ParsedFile;

pub struct Reviewer {
    pub(super) plugin: Plugin<Imports>,
    rules: Arc<Rulebook>,
    /// It reads only the file under review, and is quick enough for every save.
    pub is_local: bool,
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

    fn serve(call: &mut Call<Self>, function: &str, arguments: Value) -> Result<Option<Value>> {
        call.serve(function, arguments)
    }
}

impl Reviewer {
    pub(super) fn new(plugin: Plugin<Imports>, rules: &Arc<Rulebook>, is_local: bool) -> Self {
        Self { plugin, rules: rules.clone(), is_local }
    }

    pub fn name(&self) -> &str {
        &self.plugin.name
    }

    pub fn review(&self, parsed: &Arc<ParsedFile>, repo: &Arc<Repo>) -> Result<Vec<Claim>> {
        let text = &parsed.file.new.clone().unwrap_or_default();
        let imports = Imports::new(parsed, repo, &self.rules);
        let input_bytes = text.len() + parsed.file.old.as_ref().map_or(0, |old| old.len());
        let file = records::changed_file(&parsed.file);
        let findings = self.plugin.call(
            imports,
            input_bytes,
            ("review", (&file, &**text)),
            |plugin, store| {
                plugin
                    .instantiate(&mut *store)?
                    .squad_plugin_review()
                    .call_review(store, &file, text)
            },
        )?;
        findings
            .into_iter()
            .map(|finding| {
                self.claim(finding, text).map_err(|problem| self.plugin.nonsense(problem))
            })
            .collect()
    }

    pub(super) fn rules(&self) -> Result<Vec<Rule>> {
        let no_file = ChangedFile::unread(String::new(), None, Status::Added, None);
        let parsed = Arc::new(ParsedFile::new(Arc::new(no_file)));
        let imports = Imports::new(&parsed, &Arc::default(), &self.rules);
        let rules = self.plugin.call(imports, 0, ("rules", [(); 0]), |plugin, store| {
            plugin.instantiate(&mut *store)?.squad_plugin_review().call_rules(store).map(Ok)
        })?;
        let rule = |rule: wit::Rule| Rule {
            id: rule.id,
            reviewer: self.name().to_owned(),
            class: rule.class,
            severity: rule.severity.into(),
            language: rule.language,
            title: rule.title,
            explanation: rule.explanation,
            bad: rule.bad,
            good: rule.good,
            has_fix: rule.has_fix,
            skips_tests: rule.skips_tests,
        };
        let mut ids = HashSet::new();
        Ok(rules.into_iter().filter(|it| ids.insert(it.id.clone())).map(rule).collect())
    }

    /// Where it finds secrets in any text, taken as a new file of that name.
    pub fn secrets_in(&self, path: &str, text: &Text) -> Result<Vec<Range<usize>>> {
        let file = ChangedFile {
            new: Some(text.clone()),
            origin: Origin::Authored,
            ..ChangedFile::unread(path.into(), None, Status::Added, None)
        };
        let claims = self.review(&Arc::new(ParsedFile::new(Arc::new(file))), &Arc::default())?;
        Ok(claims.into_iter().filter(|claim| claim.secret).map(|claim| claim.bytes).collect())
    }

    /// Prose with those secrets masked.
    pub fn masked(&self, text: &str) -> Result<String> {
        Ok(Masker::hide(text, &self.secrets_in_prose(text)?))
    }

    /// The same for prose about these files, which may repeat a secret of theirs without its name.
    pub fn masked_about<'a>(
        &self,
        text: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<String> {
        let known = KnownSecrets::default();
        for (path, bytes) in files {
            let file = Text::new(&decode(bytes));
            known.add(&file, &self.secrets_in(path, &file)?);
        }
        Ok(known.masker().mask(&self.masked(text)?))
    }

    pub fn secrets_in_prose(&self, text: &str) -> Result<Vec<Range<usize>>> {
        self.secrets_in("text.txt", &Text::exact(text.to_owned()))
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
            subject,
            related,
        } = finding;
        ensure!(
            !class.trim().is_empty() && !title.trim().is_empty(),
            "a finding has no class or no title"
        );
        let related = (related.into_iter())
            .map(|wit::Place { path, line, message }| Related { file: path, line, message })
            .collect();
        let (raised_by, bytes) = (self.name().to_owned(), records::bytes(text, span)?);
        Ok(Claim {
            raised_by,
            rule: Some(rule),
            class,
            severity: severity.into(),
            bytes,
            title,
            detail,
            fix,
            secret,
            caused_by_change,
            subject,
            related,
        })
    }
}

impl From<wit::Severity> for Severity {
    fn from(severity: wit::Severity) -> Self {
        match severity {
            wit::Severity::Nit => Self::Nit,
            wit::Severity::Recommended => Self::Recommended,
            wit::Severity::MustFix => Self::MustFix,
            wit::Severity::Blocker => Self::Blocker,
        }
    }
}
