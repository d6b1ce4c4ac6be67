//! Passes on the client's messages. tower-lsp stops for good at one that it cannot read, and an
//! editor may well send a buffer with a stray byte or half a surrogate pair in it.

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tower_lsp::jsonrpc::{Request, Response};

/// Far above a file that can be reviewed, even with every character escaped.
const MESSAGE_BYTES: u64 = 512 << 20;
const HEADER_BYTES: u64 = 4096;
pub const CHUNK_BYTES: usize = 256 << 10;

/// Until stdin ends, or stops being LSP.
pub async fn forward(mut server: impl AsyncWrite + Unpin) -> Result<()> {
    let mut client = BufReader::with_capacity(CHUNK_BYTES, tokio::io::stdin());
    loop {
        let mut length = None;
        loop {
            let mut line = String::new();
            if (&mut client).take(HEADER_BYTES).read_line(&mut line).await? == 0 {
                return Ok(());
            }
            match line.split_once(':') {
                Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                    length = value.trim().parse::<u64>().ok();
                }
                Some(_) => {}
                None => break,
            }
        }
        let length = length
            .context("a message has no Content-Length. This command is for editors to run")?;
        ensure!(length <= MESSAGE_BYTES, "a message is over {} MiB", MESSAGE_BYTES >> 20);
        let mut bytes = Vec::with_capacity(length as usize);
        (&mut client).take(length).read_to_end(&mut bytes).await?;
        let body = without_lone_surrogates(String::from_utf8_lossy(&bytes).into_owned());
        match serde_json::from_str::<Request>(&body) {
            Err(error) if serde_json::from_str::<Response>(&body).is_err() => {
                eprintln!(
                    "squad-host: left out a message that is not JSON-RPC ({:?} error)",
                    error.classify()
                );
            }
            _ => {
                server
                    .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
                    .await?
            }
        }
    }
}

/// U+FFFD is one UTF-16 unit too, so positions hold.
fn without_lone_surrogates(mut json: String) -> String {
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
