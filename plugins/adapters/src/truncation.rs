//! Notices that a server answered after dropping part of the prompt, as Ollama does with a 200.

use squad_sdk::adapter::{FailureKind, Reply, Target};

use crate::failure;

/// No server's default window is smaller.
const SMALLEST_WINDOW: u64 = 2048;
/// Ollama keeps a few tokens from the start, beside half of the window.
const KEPT_TOKENS: u64 = 8;

pub fn check(target: &Target, reply: Reply) -> Reply {
    let Some(usage) = reply.usage.filter(|_| !target.is_maker) else { return reply };
    let cached = usage.cache_read_tokens.saturating_add(usage.cache_write_tokens);
    let (read, estimate) = (usage.input_tokens.saturating_add(cached), target.estimated_tokens);
    if !was_cut(read, estimate.into()) {
        return reply;
    }
    let message = format!(
        "the server read only {read} tokens of a prompt of about {estimate}. Raise its context \
         size (OLLAMA_CONTEXT_LENGTH for Ollama), or lower the `max_request_tokens` setting"
    );
    Reply { outcome: Err(failure::new(FailureKind::TooLong, message)), ..reply }
}

/// The estimate is a token for 3 bytes. No real prompt reaches 12 bytes a token. Deeply indented
/// code can reach 6, so that counts only if the server stopped just where a window would end.
fn was_cut(read: u64, estimate: u64) -> bool {
    let is_at_window_edge =
        (0..10).any(|doublings| read.abs_diff((SMALLEST_WINDOW / 2) << doublings) <= KEPT_TOKENS);
    let least_believable = if is_at_window_edge { estimate / 2 } else { estimate / 4 };
    estimate > SMALLEST_WINDOW && (1..least_believable).contains(&read)
}
