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
    /// What the review hid in the quote, if its file still has that code on that line.
    pub fn masked_in<'a>(&self, file: &'a Text) -> Vec<&'a str> {
        let Some(line) = self.line.filter(|line| (1..=file.line_count()).contains(line)) else {
            return Vec::new();
        };
        let code = file[file.line_range(line).start..].trim_start();
        let (mut end, mut hidden) = (0, Vec::new());
        for run in self.quote.as_bytes().chunk_by(|a, b| (*a == b'*') == (*b == b'*')) {
            let Some(original) = code.get(end..end + run.len()) else { break };
            end += run.len();
            match original.as_bytes() == run {
                true => {}
                false if run[0] == b'*' => hidden.push(original),
                false => break,
            }
        }
        hidden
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
