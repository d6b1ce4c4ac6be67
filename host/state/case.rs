use serde::{Deserialize, Serialize};

use crate::change::Text;
use crate::finding::{Finding, Scene};

const FINGERPRINT_DIGITS: usize = 32;
const QUOTE_CHARS: usize = 200;

/// What is kept of a finding: enough to dismiss it, find it again and learn from it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    /// Its id in the last review.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub fingerprint: String,
    /// The fingerprint without the path.
    pub anchor: String,
    pub scene: Scene,
    pub file: String,
    pub line: Option<u32>,
    pub end_line: Option<u32>,
    pub class: String,
    pub reviewer: String,
    pub finding: String,
    /// The flagged code, masked.
    pub quote: String,
    /// Who overturned it. Empty while it stands.
    pub by: String,
    pub reason: String,
    pub date: String,
}

pub fn is_fingerprint(text: &str) -> bool {
    text.len() == FINGERPRINT_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Case {
    /// What the review hid in the quote, wherever its file still has that code.
    pub fn masked_in<'a>(&self, file: &'a Text) -> Vec<&'a str> {
        let from = |line| file[file.line_range(line).start..].trim_start_matches([' ', '\t']);
        (1..=file.line_count()).filter_map(|line| self.masked_at(from(line))).flatten().collect()
    }

    fn masked_at<'a>(&self, code: &'a str) -> Option<Vec<&'a str>> {
        let (mut end, mut hidden) = (0, Vec::new());
        for run in self.quote.as_bytes().chunk_by(|a, b| (*a == b'*') == (*b == b'*')) {
            let start = end;
            end += run.len();
            if run[0] != b'*' {
                code.get(start..end).filter(|original| original.as_bytes() == run)?;
                continue;
            }
            // The quote may have been cut amid the secret.
            let rest = if end == self.quote.len() { code.get(end..)? } else { "" };
            let more =
                rest.find(|c: char| c.is_whitespace() || "\"'`".contains(c)).unwrap_or(rest.len());
            hidden.push(code.get(start..end + more)?);
        }
        Some(hidden)
    }

    pub fn of(finding: &Finding) -> Self {
        let code = finding.excerpt.as_ref().map_or("", |excerpt| excerpt.text.trim());
        Self {
            id: finding.id.clone(),
            fingerprint: finding.fingerprint.clone(),
            anchor: finding.anchor.clone(),
            scene: finding.scene.clone(),
            file: finding.file.clone(),
            line: finding.line,
            end_line: finding.end_line,
            class: finding.class.clone(),
            reviewer: finding.raised_by.clone(),
            finding: finding.title.clone(),
            quote: code.chars().take(QUOTE_CHARS).collect(),
            ..Self::default()
        }
    }
}
