//! Brings each provider's token counts to one meaning.

use serde_json::Value;
use squad_sdk::adapter::Usage;

use crate::json::Loose;

/// For counts that do not overlap.
pub fn from_separate([input, read, written, output]: [u64; 4]) -> Usage {
    Usage {
        input_tokens: input,
        cache_read_tokens: read,
        cache_write_tokens: written,
        output_tokens: output,
        cost_usd: None,
    }
}

/// For a prompt count that includes the tokens read from the cache and written to it.
pub fn from_inclusive([prompt, read, written, output]: [u64; 4]) -> Usage {
    from_separate([prompt.saturating_sub(read).saturating_sub(written), read, written, output])
}

/// Each named count, added up over the records.
pub fn totals(records: &[&Value], names: [&str; 4]) -> [u64; 4] {
    names.map(|name| records.iter().map(|record| record[name].count()).fold(0, u64::saturating_add))
}

/// Gemini counts thoughts apart from the answer, and bills both as output.
pub fn from_gemini([prompt, cached, answer, thoughts]: [u64; 4]) -> Usage {
    from_inclusive([prompt, cached, 0, answer.saturating_add(thoughts)])
}
