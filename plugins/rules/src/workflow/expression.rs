//! The `${{ … }}` expressions in a value, and the contexts that they read.

/// Each with its braces.
pub fn all(mut value: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let from_start = &value[value.find("${{")?..];
        let (expression, rest) = from_start.split_at(from_start.find("}}")? + 2);
        value = rest;
        Some(expression)
    })
}

/// A dotted name such as `github.event.commits[0].message`.
pub struct Reference<'a> {
    pub path: &'a str,
    /// Its text can be the expression's result, which it cannot if it is only tested.
    pub is_pasted: bool,
    pub is_json: bool,
}

pub fn references(expression: &str) -> Vec<Reference<'_>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.*[]".contains(c);
    let mut references = Vec::new();
    // For each open parenthesis: whether it is within a test, and within `toJSON`.
    let mut calls: Vec<(bool, bool)> = Vec::new();
    let (mut rest, mut previous) = (expression, "");
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '\'' => rest[1..].find('\'').map_or(rest.len(), |end| end + 2),
            _ if is_in_name(first) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token = &rest[..length];
        rest = rest[length..].trim_start();
        let (in_test, is_json) = calls.last().copied().unwrap_or_default();
        let follows = |name: &&str| previous.eq_ignore_ascii_case(name);
        match first {
            '(' => calls.push((
                in_test || ["contains", "startsWith", "endsWith", "!"].iter().any(follows),
                is_json || follows(&"toJSON"),
            )),
            ')' => _ = calls.pop(),
            _ if first.is_ascii_alphabetic() && !rest.starts_with('(') => {
                let is_tested = in_test
                    || ["=", "!", "<", ">"].iter().any(follows)
                    || rest.starts_with(['=', '!', '<', '>', '&']);
                references.push(Reference { path: token, is_pasted: !is_tested, is_json });
            }
            _ => {}
        }
        previous = token;
    }
    references
}
