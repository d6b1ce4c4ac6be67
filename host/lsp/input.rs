//! Passes on the client's messages. tower-lsp stops for good at one that it cannot read, and an
//! editor may well send a buffer with a stray byte or half a surrogate pair in it.

use anyhow::{Result, ensure};
use serde::Deserialize;
use tokio::io::{
    self, AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt,
    BufReader,
};
use tower_lsp::jsonrpc::{Id, Request, Response};

/// Above any file that can be reviewed, even with every character escaped.
const MESSAGE_BYTES: u64 = 128 << 20;
const HEADER_BYTES: usize = 4096;
const LENGTH_HEADER: &str = "content-length:";
pub const CHUNK_BYTES: usize = 256 << 10;

/// Until the client's stream ends.
pub async fn forward(
    client: impl AsyncRead + Unpin,
    mut server: impl AsyncWrite + Unpin,
    complain: impl Fn(&str),
) -> Result<()> {
    let mut client = BufReader::with_capacity(CHUNK_BYTES, client);
    let mut is_first = true;
    while let Some(length) = next_length(&mut client, std::mem::take(&mut is_first)).await? {
        let mut body = (&mut client).take(length);
        if length > MESSAGE_BYTES {
            complain(&format!(
                "a message of over {} MiB was left out. A file that large is not checked",
                MESSAGE_BYTES >> 20
            ));
            io::copy_buf(&mut body, &mut io::sink()).await?;
            continue;
        }
        let mut bytes = Vec::with_capacity(length as usize);
        body.read_to_end(&mut bytes).await?;
        let json = without_lone_surrogates(String::from_utf8_lossy_owned(bytes));
        let message = rewritten(&json).or_else(|| {
            complain("a message from the editor was left out, as it is not JSON-RPC");
            stand_in(&json)
        });
        drop(json);
        if let Some(message) = message {
            let header = format!("Content-Length: {}\r\n\r\n", message.len());
            server.write_all(header.as_bytes()).await?;
            server.write_all(&message).await?;
        }
    }
    Ok(())
}

/// Reads up to the next body. What comes before its header is passed over, since that is the rest
/// of a message whose length was wrong.
async fn next_length(
    client: &mut (impl AsyncBufRead + Unpin),
    is_first: bool,
) -> Result<Option<u64>> {
    let (mut length, mut line) = (None, Vec::new());
    while (&mut *client).take(HEADER_BYTES as u64).read_until(b'\n', &mut line).await? > 0 {
        if !line.ends_with(b"\n") {
            line.drain(..line.len().saturating_sub(HEADER_BYTES));
            continue;
        }
        let text = String::from_utf8_lossy(&std::mem::take(&mut line)).to_ascii_lowercase();
        match text.rsplit_once(LENGTH_HEADER) {
            Some((_, value)) => length = value.trim().parse().ok(),
            None if text.trim().is_empty() && length.is_some() => return Ok(length),
            None => ensure!(
                !is_first || text.contains(':'),
                "a message has no Content-Length. This command is for editors to run"
            ),
        }
    }
    Ok(None)
}

/// The message as tower-lsp itself would write it, and so is sure to read.
fn rewritten(json: &str) -> Option<Vec<u8>> {
    match serde_json::from_str::<Request>(json) {
        Ok(request) if !request.method().is_empty() => serde_json::to_vec(&request).ok(),
        _ => serde_json::to_vec(&serde_json::from_str::<Response>(json).ok()?).ok(),
    }
}

/// A request without its parameters, so that its sender is answered with an error.
fn stand_in(json: &str) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Id,
        method: String,
    }
    let Envelope { id, method } = serde_json::from_str(json).ok()?;
    serde_json::to_vec(&Request::build(method).id(id).finish()).ok()
}

/// U+FFFD is one UTF-16 unit too, so positions hold.
pub(super) fn without_lone_surrogates(mut json: String) -> String {
    let unit = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut next = 0;
    while let Some(at) = json.as_bytes().get(next..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        let at = next + at;
        next = at + 2;
        match unit(&json, at) {
            Some(0xD800..=0xDBFF) if matches!(unit(&json, at + 6), Some(0xDC00..=0xDFFF)) => {
                next = at + 12
            }
            Some(0xD800..=0xDFFF) => json.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    json
}
