//! The team's own ast-grep rules, in `.squad/rules/`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ast_grep_config::SerializableRuleConfig;
use ast_grep_language::SupportLang;
use globset::{Glob, GlobSet, GlobSetBuilder};
use serde_json::Value;

use super::{Language, Level, RuleCache};
use crate::change::{Text, decode};
use crate::disk::{Files, InFile};

pub const RULES_FOLDER: &str = ".squad/rules";
const FILE_LIMIT: usize = 1 << 20;

pub struct TeamRule {
    pub id: String,
    pub level: Level,
    pub language: Language,
    pub message: String,
    pub note: String,
    pub has_fix: bool,
    pub metadata: Value,
    pub place: InFile,
    /// Its YAML document.
    pub source: String,
    also_tsx: bool,
    files: Option<GlobSet>,
    ignores: Option<GlobSet>,
}

impl TeamRule {
    /// Every rule is compiled, so that a mistake shows at once and not when its language changes.
    pub fn load_all(repository: &dyn Files, cache: &RuleCache) -> Result<Vec<Self>> {
        let (mut rules, mut ids) = (Vec::new(), HashSet::new());
        for file in files(repository)? {
            let place = |line| InFile { file: file.clone(), line };
            let bytes = repository.read(Path::new(&file), FILE_LIMIT).context(place(None))?;
            for (line, source) in
                documents(&Text::new(&decode(&bytes.unwrap_or_default())).replace('\r', "\n"))
            {
                let rule = Self::read(source, place(Some(line)), cache)?;
                if !ids.insert((rule.id.clone(), rule.language)) {
                    let problem = anyhow!("another rule has the id `{}`", rule.id);
                    return Err(problem.context(rule.place));
                }
                rules.extend((rule.level != Level::Off).then_some(rule));
            }
        }
        Ok(rules)
    }

    fn read(source: String, place: InFile, cache: &RuleCache) -> Result<Self> {
        let at = |line: usize| InFile {
            line: place.line.map(|first| first + line as u32),
            ..place.clone()
        };
        let at_key =
            |key: &str| at(source.lines().position(|line| line.starts_with(key)).unwrap_or(0));
        let config: SerializableRuleConfig<SupportLang> = ast_grep_config::from_str(&source)
            .map_err(|error| {
                let line = error.location().map_or(0, |found| found.line().saturating_sub(1));
                let message = error.without_snippet().to_string();
                // Its own line number counts from the start of the document, not of the file.
                let message = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
                anyhow!("{message}").context(at(line as usize))
            })?;
        let Some(language) = Language::with_grammar(config.language) else {
            let problem =
                anyhow!("there is no grammar for {}. {}", config.language, Language::choices());
            return Err(problem.context(at_key("language:")));
        };
        if config.id.trim().is_empty() {
            return Err(anyhow!("a rule needs an `id`").context(place));
        }
        let compile = |language| cache.compile(language, std::slice::from_ref(&source));
        compile(language).map_err(anyhow::Error::msg).context(at_key("rule:"))?;
        let tsx = Language::with_grammar(SupportLang::Tsx).expect("it is compiled in");
        Ok(Self {
            also_tsx: language.grammar == SupportLang::TypeScript && compile(tsx).is_ok(),
            files: globs(serde_json::to_value(&config.files)?).context(at_key("files:"))?,
            ignores: globs(serde_json::to_value(&config.ignores)?).context(at_key("ignores:"))?,
            metadata: serde_json::to_value(&config.metadata)?,
            id: config.id,
            level: config.severity,
            message: config.message,
            note: config.note.unwrap_or_default(),
            has_fix: config.fix.is_some(),
            language,
            place,
            source,
        })
    }

    pub fn applies_to(&self, path: &str, language: Language) -> bool {
        (language == self.language || self.also_tsx && language.grammar == SupportLang::Tsx)
            && self.files.as_ref().is_none_or(|files| files.is_match(path))
            && !self.ignores.as_ref().is_some_and(|ignores| ignores.is_match(path))
    }
}

/// The YAML files in the folder and below it, sorted.
pub fn files(repository: &dyn Files) -> Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![RULES_FOLDER.to_owned()]);
    while let Some(folder) = folders.pop() {
        for name in repository.list(Path::new(&folder)).context(InFile::whole(&folder))? {
            let is_yaml = [".yml", ".yaml"].iter().any(|end| name.to_lowercase().ends_with(end));
            if is_yaml { &mut files } else { &mut folders }.push(format!("{folder}/{name}"));
        }
    }
    files.sort();
    Ok(files)
}

/// Each document that holds more than comments, with its first line.
fn documents(text: &str) -> Vec<(u32, String)> {
    let mut documents = vec![(1, String::new())];
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        match line.strip_prefix("---").filter(|rest| is_blank(rest)) {
            Some(_) => documents.push((number + 1, String::new())),
            None => documents.last_mut().expect("there is one").1.push_str(line),
        }
    }
    documents.retain(|(_, source)| !source.lines().all(is_blank));
    documents
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// Each item is a glob, or an object that holds one.
fn globs(list: Value) -> Result<Option<GlobSet>> {
    let Value::Array(items) = list else { return Ok(None) };
    ensure!(!items.is_empty(), "the list is empty");
    let mut set = GlobSetBuilder::new();
    for item in &items {
        let Some(glob) = item.as_str().or(item["glob"].as_str()) else { bail!("expected a glob") };
        let glob = crate::typed::glob(glob)?;
        let mut builder = globset::GlobBuilder::new(glob.trim_start_matches('/'));
        let glob: Glob = builder.case_insensitive(item["caseInsensitive"] == true).build()?;
        set.add(glob);
    }
    Ok(Some(set.build()?))
}
