//! Compiles ast-grep rules and runs them on the changed part of a tree.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

pub use ast_grep_config::Severity as Level;
use ast_grep_config::{GlobalRules, RuleConfig, SerializableRuleConfig};
use ast_grep_core::Matcher;
use ast_grep_core::matcher::MatcherExt;
use ast_grep_language::SupportLang;
use tree_sitter::Node;

use super::tree::Next;
use super::{Language, Overrun, Tree};
use crate::change::limits;
use crate::parallel::lock;

/// Plugins choose the keys, so the cache must not grow for ever in a long-lived server.
const MOST_RULES: usize = 10_000;
/// Levels that do not count as nesting, so that a large file is not taken for a deep one.
const USUAL_DEPTH: usize = 100;

pub struct RuleMatch {
    pub id: String,
    pub level: Level,
    pub message: String,
    pub note: Option<String>,
    pub metadata: Vec<(String, String)>,
    pub bytes: Range<usize>,
    /// The text that replaces `bytes`.
    pub fix: Option<String>,
}

type Rule = Arc<RuleConfig<SupportLang>>;
/// Nothing for a rule that is switched off.
type Compiled = Result<Option<Rule>, String>;
type Key = (Language, String);

/// Compiles each rule once for each language.
#[derive(Default)]
pub struct RuleCache(Mutex<HashMap<Key, Arc<OnceLock<Compiled>>>>);

impl RuleCache {
    /// Each of `sources` is one YAML document. Its own `language` gives way to this one.
    pub fn compile(&self, language: Language, sources: &[String]) -> Result<RuleSet, String> {
        let slots: Vec<_> = {
            let mut all = lock(&self.0);
            if all.len() > MOST_RULES {
                all.clear();
            }
            let slot = |source: &String| all.entry((language, source.clone())).or_default().clone();
            sources.iter().map(slot).collect()
        };
        // Threads that need the same rules start at opposite ends, and so share the work.
        let mut order: Vec<_> = slots.iter().zip(sources).collect();
        if slots.iter().any(|slot| Arc::strong_count(slot) > 2) {
            order.reverse();
        }
        order
            .into_iter()
            .for_each(|(slot, source)| _ = slot.get_or_init(|| compile(language, source)));

        let mut set = RuleSet { language, rules: Vec::new(), by_kind: Vec::new() };
        for slot in &slots {
            let Some(rule) = slot.wait().clone()? else { continue };
            for kind in rule.matcher.potential_kinds().iter().flatten() {
                set.by_kind.resize(set.by_kind.len().max(kind + 1), Vec::new());
                set.by_kind[kind].push(set.rules.len());
            }
            set.rules.push(rule);
        }
        Ok(set)
    }
}

fn compile(language: Language, source: &str) -> Compiled {
    let mut config: SerializableRuleConfig<SupportLang> = ast_grep_config::from_str(source)
        .map_err(|error| format!("a rule cannot be read: {error}"))?;
    if config.severity == Level::Off {
        return Ok(None);
    }
    config.language = language.grammar;
    let id = config.id.clone();
    let rule = RuleConfig::try_from(config, &GlobalRules::default()).map_err(|error| {
        format!("rule `{id}` is not valid {}: {:#}", language.name, anyhow::Error::new(error))
    })?;
    Ok(Some(Arc::new(rule)))
}

pub struct RuleSet {
    language: Language,
    rules: Vec<Rule>,
    /// For each kind of node, the rules that can match it.
    by_kind: Vec<Vec<usize>>,
}

impl RuleSet {
    /// The matches on nodes that overlap `changed`, which is sorted. Unlike ast-grep's own scan,
    /// this obeys no `ast-grep-ignore` comment, since the code under review would control it.
    pub fn find(
        &self,
        tree: &Tree,
        changed: &[Range<usize>],
        deadline: Instant,
    ) -> Result<Vec<RuleMatch>, Overrun> {
        assert_eq!(tree.language, self.language, "kinds of node differ between grammars");
        let rules_for =
            |node: Node| self.by_kind.get(usize::from(node.kind_id())).into_iter().flatten();
        let (mut candidates, mut nesting, mut ahead) = (Vec::new(), 0, changed);
        tree.walk(|node, depth| {
            let start = node.start_byte();
            ahead = &ahead[ahead.iter().take_while(|range| range.end < start).count()..];
            match ahead.first() {
                None => return Next::Stop,
                Some(range) if node.end_byte() <= range.start => return Next::Sibling,
                Some(_) => {}
            }
            if rules_for(node).next().is_some() {
                nesting += depth.saturating_sub(USUAL_DEPTH);
                candidates.push(node);
            }
            Next::Children
        });
        if nesting > limits::NESTING {
            return Err(Overrun::Depth);
        }
        let mut matches = Vec::new();
        for node in candidates {
            if Instant::now() > deadline {
                return Err(Overrun::Time);
            }
            matches.extend(
                rules_for(node).filter_map(|&index| try_rule(&self.rules[index], tree, node)),
            );
        }
        Ok(matches)
    }
}

fn try_rule<'t>(
    rule: &RuleConfig<SupportLang>,
    tree: &'t Tree,
    node: Node<'t>,
) -> Option<RuleMatch> {
    let found = rule.matcher.match_node(tree.ast.adopt(node))?;
    let edit = rule.fixer.first().map(|fixer| found.make_edit(&rule.matcher, fixer));
    let metadata = serde_json::to_value(&rule.metadata).unwrap_or_default();
    let strings = metadata.as_object().into_iter().flatten();
    Some(RuleMatch {
        id: rule.id.clone(),
        level: rule.severity.clone(),
        message: rule.get_message(&found),
        note: rule.note.clone(),
        metadata: strings
            .filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())))
            .collect(),
        // A fix may replace more or less than the node, such as the comma after it.
        bytes: edit
            .as_ref()
            .map_or(found.range(), |edit| edit.position..edit.position + edit.deleted_length),
        fix: edit.map(|edit| String::from_utf8_lossy_owned(edit.inserted_text)),
    })
}
