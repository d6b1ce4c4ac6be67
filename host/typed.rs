//! Values as people type them into settings and front matter.

use anyhow::{Result, ensure};

/// The time to compile a glob grows with the square of its length.
const GLOB_BYTES: usize = 1000;

/// Without the curly quotes that an editor puts in place of straight ones.
pub fn bare(value: &str) -> &str {
    value.trim().trim_matches(['“', '”', '‘', '’'])
}

/// With `/` between folders and, for `./`, in front. A backslash that escapes a sign stays.
pub fn glob(written: &str) -> Result<String> {
    ensure!(written.len() <= GLOB_BYTES, "a glob is over {GLOB_BYTES} bytes");
    let glob = bare(written);
    let sign = |(at, c): (usize, char)| {
        let is_escape = || glob[at + 1..].starts_with(['[', ']', '{', '}', '#', '!', ' ']);
        if c == '\\' && !is_escape() { '/' } else { c }
    };
    let glob: String = glob.char_indices().map(sign).collect();
    let is_rooted = glob.trim_prefix('!').starts_with("./");
    Ok(if is_rooted { glob.replacen("./", "/", 1) } else { glob })
}
