//! Values as people type them into settings and front matter.

/// Without the curly quotes that an editor puts in place of straight ones.
pub fn bare(value: &str) -> &str {
    value.trim().trim_matches(['“', '”', '‘', '’'])
}

/// With `/` between folders and no `./` in front. A backslash that escapes a sign stays.
pub fn glob(written: &str) -> String {
    let glob = bare(written);
    let sign = |(at, c): (usize, char)| {
        let is_escape = || glob[at + 1..].starts_with(['[', ']', '{', '}', '#', '!', ' ']);
        if c == '\\' && !is_escape() { '/' } else { c }
    };
    glob.char_indices().map(sign).collect::<String>().trim_start_matches("./").to_owned()
}
