//! What the agents answer, and the schemas that ask for it.
//!
//! The schemas are written out, because generated ones have keywords that providers reject. In
//! each, the evidence comes before the judgement, since a model writes its fields in order.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::finding::Severity;
use crate::models::schema::{any_case, list, object, one_of, or_default, text};
use crate::review::present::FIX_BYTES;
use crate::wording::shortened;

/// For a title or a class.
const LINE_BYTES: usize = 500;
/// For a detail, a reason, a summary or a path.
const PROSE_BYTES: usize = 8000;

/// A finding as a model states it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stated {
    #[serde(deserialize_with = "or_default")]
    pub file: String,
    #[serde(default, deserialize_with = "line")]
    pub line: u32,
    pub quote: String,
    pub class: String,
    pub title: String,
    #[serde(default, deserialize_with = "or_default")]
    pub detail: String,
    #[serde(deserialize_with = "severity")]
    pub severity: Severity,
    #[serde(default, deserialize_with = "or_default")]
    pub fix: String,
    #[serde(default, deserialize_with = "or_default")]
    pub caused_by: String,
}

#[derive(Deserialize)]
pub struct ReviewerReply {
    #[serde(deserialize_with = "bounded")]
    pub findings: Vec<Stated>,
    #[serde(default, deserialize_with = "or_default")]
    pub needs: Vec<String>,
}

#[derive(Deserialize)]
pub struct NandoReply {
    pub rulings: Vec<Ruling>,
    #[serde(default, deserialize_with = "prose")]
    pub summary: String,
    #[serde(default, deserialize_with = "or_default")]
    pub systemic: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ruling {
    pub id: String,
    #[serde(deserialize_with = "any_case")]
    pub ruling: Decision,
    #[serde(default, deserialize_with = "severity_if_any")]
    pub severity: Option<Severity>,
    #[serde(default, deserialize_with = "prose")]
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Uphold,
    Overturn,
    Duplicate,
}

#[derive(Deserialize)]
pub struct EmilyReply {
    #[serde(default, deserialize_with = "bounded_if_any")]
    pub findings: Vec<Stated>,
    pub verdict: String,
    #[serde(default, deserialize_with = "prose")]
    pub summary: String,
}

pub static REVIEWER_SCHEMA: LazyLock<String> =
    LazyLock::new(|| object(json!({"findings": findings(), "needs": list(text())})).to_string());

pub static NANDO_SCHEMA: LazyLock<String> = LazyLock::new(|| {
    let ruling = json!({"id": text(), "reason": text(), "ruling": one_of(&["uphold", "overturn", "duplicate"]), "severity": severities()});
    object(json!({"rulings": list(object(ruling)), "summary": text(), "systemic": list(text())}))
        .to_string()
});

pub static EMILY_SCHEMA: LazyLock<String> = LazyLock::new(|| {
    object(json!({"findings": findings(), "verdict": one_of(&["CONFIRM", "CHALLENGE"]), "summary": text()})).to_string()
});

fn findings() -> Value {
    list(object(json!({
        "file": text(), "line": {"type": "integer"}, "quote": text(), "class": text(), "title": text(), "detail": text(),
        "severity": severities(), "fix": text(), "caused_by": text(),
    })))
}

fn severities() -> Value {
    one_of(&["blocker", "must-fix", "recommended", "nit"])
}

impl Stated {
    /// Words are cut. Code is not: a part of a fix would break the file.
    fn bounded(mut self) -> Self {
        self.detail = shortened(&self.detail, PROSE_BYTES);
        if self.fix.len() > FIX_BYTES {
            self.fix.clear();
            self.detail +=
                &format!("\n\nIts fix is over {} KiB, and is left out.", FIX_BYTES >> 10);
        }
        let [class, title] = [&self.class, &self.title].map(|it| shortened(it.trim(), LINE_BYTES));
        Self { class, title, file: shortened(&self.file, PROSE_BYTES), ..self }
    }
}

fn bounded<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Stated>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(Stated::bounded).collect())
}

fn bounded_if_any<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Stated>, D::Error> {
    or_default(from).map(|all: Vec<Stated>| all.into_iter().map(Stated::bounded).collect())
}

fn prose<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    or_default(from).map(|words: String| shortened(&words, PROSE_BYTES))
}

/// It is only a hint, so one that makes no sense is no reason to ask again.
fn line<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    Ok(Value::deserialize(from)?.to_string().trim_matches('"').parse().unwrap_or(0))
}

/// Whether a line was touched is for the host to say.
fn severity<'de, D: Deserializer<'de>>(from: D) -> Result<Severity, D::Error> {
    any_case(from).map(|severity: Severity| severity.max(Severity::Nit))
}

fn severity_if_any<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Severity>, D::Error> {
    Ok(severity(Value::deserialize(from)?).ok())
}
