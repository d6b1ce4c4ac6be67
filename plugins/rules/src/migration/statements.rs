//! Splits SQL into statements and those into tokens, without comments.

/// Comments with which migration tools start the part that undoes the rest.
const DOWN_MARKS: [&str; 7] = [
    "+goose down",
    "+migrate down",
    "migrate:down",
    "!downs",
    "//@undo",
    "drop below",
    "down migration",
];

/// The statements before the down part. A string or a `$$` body is one token.
pub fn upward(text: &str) -> Vec<Vec<&str>> {
    let mut statements = vec![Vec::new()];
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        rest = after.trim_start();
        if token.starts_with("--") || token.starts_with("# ") {
            if starts_down_part(token) {
                break;
            }
        } else if token == ";" || token == "GO" {
            statements.push(Vec::new());
        } else if let Some(statement) = statements.last_mut().filter(|_| !token.starts_with("/*")) {
            statement.push(token);
        }
    }
    statements.retain(|statement| !statement.is_empty());
    statements
}

fn starts_down_part(comment: &str) -> bool {
    let words = comment.trim_matches(['-', '#', ' ', '\t', '\r']).to_ascii_lowercase();
    let is_mark =
        |mark: &&str| words.split(" transaction:").next().is_some_and(|it| it.ends_with(mark));
    words == "down" || words.split(' ').count() <= 5 && DOWN_MARKS.iter().any(is_mark)
}

fn token_length(text: &str) -> usize {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let through = |from: usize, closer: &str| {
        text[from..].find(closer).map_or(text.len(), |at| from + at + closer.len())
    };
    match text.as_bytes() {
        [b'-', b'-', ..] | [b'#', b' ', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'\'', ..] => string_length(text),
        [b'"' | b'`', ..] => through(1, &text[..1]),
        [b'$', ..] => match text[1..].trim_start_matches(is_in_word).strip_prefix('$') {
            Some(body) => {
                let tag = &text[..text.len() - body.len()];
                through(tag.len(), tag)
            }
            None => 1,
        },
        _ => match text.find(|c| !is_in_word(c)) {
            Some(0) => text.chars().next().map_or(1, char::len_utf8),
            end => end.unwrap_or(text.len()),
        },
    }
}

/// Dialects disagree on `\'`. Before a letter it is surely an apostrophe.
fn string_length(text: &str) -> usize {
    let is_escaped =
        |at: usize| text[..at].ends_with('\\') && text[at + 1..].starts_with(char::is_alphanumeric);
    let mut quotes = text.match_indices('\'').map(|(at, _)| at).skip(1);
    quotes.find(|&at| !is_escaped(at)).map_or(text.len(), |at| at + 1)
}

/// The tokens of a statement that are still to be read.
#[derive(Clone, Copy)]
pub struct Tokens<'s, 'a>(pub &'s [&'a str]);

impl Tokens<'_, '_> {
    /// Passes these keywords if they come next.
    pub fn eat(&mut self, keywords: &str) -> bool {
        let mut rest = self.0.iter();
        let comes_next = |keyword| rest.next().is_some_and(|it| it.eq_ignore_ascii_case(keyword));
        let found = keywords.split(' ').all(comes_next);
        if found {
            self.0 = rest.as_slice();
        }
        found
    }

    pub fn eat_any(&mut self, choices: &[&str]) -> bool {
        choices.iter().any(|keywords| self.eat(keywords))
    }

    /// Passes everything up to and including these keywords, if they come at all.
    pub fn eat_through(&mut self, keywords: &str) -> bool {
        let after = (0..self.0.len()).find_map(|start| {
            let mut rest = Self(&self.0[start..]);
            rest.eat(keywords).then_some(rest)
        });
        after.map(|rest| *self = rest).is_some()
    }

    pub fn has(mut self, keywords: &str) -> bool {
        self.eat_through(keywords)
    }

    /// Passes a name, and gives it in lower case without its schema or quotes.
    pub fn name(&mut self) -> String {
        self.eat_any(&["if exists", "if not exists"]);
        self.eat("only");
        loop {
            self.eat("[");
            let [name, rest @ ..] = self.0 else { return String::new() };
            self.0 = rest;
            self.eat("]");
            if !self.eat(".") {
                return name.trim_matches(['"', '`', '\'']).to_lowercase();
            }
        }
    }

    /// The parts between the commas that are in no parentheses.
    pub fn clauses(self) -> impl Iterator<Item = Self> {
        let mut depth = 0;
        let is_between = move |token: &&str| {
            depth += i32::from(*token == "(") - i32::from(*token == ")");
            depth == 0 && *token == ","
        };
        self.0.split(is_between).filter(|clause| !clause.is_empty()).map(Tokens)
    }
}
