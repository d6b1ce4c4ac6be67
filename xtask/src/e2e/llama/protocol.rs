//! The two protocols of `llama-server`, and how each gets a complete reply from a tiny model.

use crate::e2e::server::Server;

/// One finding and its ruling. It serves the specialist and the lead alike, since each ignores the
/// other's key. The model chooses the line, the quote, the title and the ruling.
const REPLY_GRAMMAR: &str = r#"
root ::= "{\"findings\":[{" place "," claim "}],\"rulings\":[{" ruling "}]}"
place ::= "\"file\":\"stats.py\",\"line\":" [0-9] ",\"quote\":\"" ("mean" | "sum") "(values)\""
claim ::= "\"class\":\"logic-error\",\"severity\":\"must-fix\",\"title\":\"" [A-Z] [a-z ]{1,20} "\""
ruling ::= "\"id\":\"F1\",\"ruling\":\"" ("uphold" | "overturn") "\""
"#;

#[derive(Clone, Copy)]
pub enum Protocol {
    OpenAi,
    Anthropic,
}

impl Protocol {
    pub const ALL: [Self; 2] = [Self::OpenAi, Self::Anthropic];

    pub fn provider(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
        }
    }

    pub fn base_url_variable(self, server: &Server) -> (&'static str, String) {
        match self {
            Self::OpenAi => ("OPENAI_BASE_URL", format!("{}/v1", server.url())),
            Self::Anthropic => ("ANTHROPIC_BASE_URL", server.url()),
        }
    }

    pub fn server_flags(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &[],
            // `/v1/messages` silently ignores the request's schema, so the server needs its own.
            // With `--json-schema` instead, it rejects the request.
            Self::Anthropic => &["--grammar", REPLY_GRAMMAR],
        }
    }

    /// What replaces the specialist's prompt.
    pub fn specialist_prompt(self) -> Option<String> {
        match self {
            // The schema puts no bound on a list, and left alone the model repeats a finding until
            // it is cut off. `--logit-bias` does not stop that, but examples do.
            Self::OpenAi => {
                Some("Reply:\n{\n  \"findings\": [],\n  \"needs\": []\n}\n\n".repeat(4))
            }
            Self::Anthropic => None,
        }
    }
}
