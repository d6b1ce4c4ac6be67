//! What this server adds to LSP, and what it needs to know of a client.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{ClientCapabilities, MarkupKind, PositionEncodingKind, Range, Url};

use super::text::Encoding;
use crate::finding::Verdict;

pub const REVIEW_RANGE: &str = "squad.reviewRange";
pub const REVIEW_FILE: &str = "squad.reviewFile";
pub const REVIEW_CHANGES: &str = "squad.reviewChanges";
pub const OVERTURN: &str = "squad.overturn";
pub const REINSTATE: &str = "squad.reinstate";
pub const ADD_TO_BACKLOG: &str = "squad.addToBacklog";
pub const CANCEL: &str = "squad.cancel";
pub const COMMANDS: [&str; 7] =
    [REVIEW_RANGE, REVIEW_FILE, REVIEW_CHANGES, OVERTURN, REINSTATE, ADD_TO_BACKLOG, CANCEL];

/// The one argument of any command. Each reads the keys that it needs.
#[derive(Default, Serialize, Deserialize)]
pub struct Argument {
    pub uri: Option<Url>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// How many reviews are running, and how the last one ended.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub running: usize,
    pub verdict: Option<String>,
    pub summary: Option<String>,
    pub cost_usd: Option<f64>,
}

impl Status {
    pub fn ended(verdict: Verdict, summary: String, cost_usd: Option<f64>) -> Self {
        Self { running: 0, verdict: Some(verdict.name().into()), summary: Some(summary), cost_usd }
    }
}

impl Notification for Status {
    type Params = Self;
    const METHOD: &str = "squad/status";
}

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub markdown: bool,
    pub versioned_edits: bool,
    pub progress: bool,
    pub status: bool,
}

impl Abilities {
    pub fn of(client: &ClientCapabilities) -> Self {
        let encodings = client.general.iter().flat_map(|general| &general.position_encodings);
        let has_utf8 = encodings.flatten().any(|kind| *kind == PositionEncodingKind::UTF8);
        let hover = client.text_document.iter().flat_map(|document| &document.hover);
        let mut formats = hover.flat_map(|hover| &hover.content_format).flatten();
        let mut edits = client.workspace.iter().flat_map(|workspace| &workspace.workspace_edit);
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            markdown: formats.any(|format| *format == MarkupKind::Markdown),
            versioned_edits: edits.any(|edit| edit.document_changes == Some(true)),
            progress: client.window.iter().any(|window| window.work_done_progress == Some(true)),
            status: client.experimental.iter().any(|all: &Value| all["squadStatus"] == true),
        }
    }
}
