//! Markdown that a forge shows as it was written, and acts on in no way.

use super::escape::{code_block, code_span, one_line};
use crate::wording::single_spaced;

/// Tools keep their markers in HTML comments, and look for them in the raw text.
const COMMENT_START: &str = "<!--";

/// One line of Markdown in which only `code` spans have meaning. Mentions, references and
/// addresses become code spans too, since a forge finds them behind a backslash.
pub fn markdown_prose(text: &str) -> String {
    let line = one_line(&single_spaced(text));
    let has_plain_spans = line.matches('`').count().is_multiple_of(2)
        && !line.contains("``")
        && !line.contains(COMMENT_START);
    let parts: Vec<&str> = if has_plain_spans { line.split('`').collect() } else { vec![&line] };
    let mut prose = Prose::default();
    for (index, part) in parts.into_iter().enumerate() {
        if index % 2 == 1 {
            prose.code.push_str(part);
        } else {
            part.split_inclusive(ends_word).for_each(|word| prose.push_word(word));
        }
    }
    prose.close_span();
    prose.written
}

/// Paragraphs of [`markdown_prose`], with none for an empty text.
pub(super) fn markdown_paragraphs(texts: &[String]) -> String {
    let paragraphs = texts.iter().flat_map(|text| text.split("\n\n")).map(markdown_prose);
    paragraphs.filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// The paragraphs, list items and fenced code of a text, each as a block that is only shown.
pub fn markdown_blocks(text: &str) -> Vec<String> {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    let starts_item = |line: &str| {
        let unnumbered = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        ["- ", "* ", ". "].iter().any(|mark| unnumbered.starts_with(mark))
    };
    let (mut blocks, mut lines) = (Vec::new(), text.lines().peekable());
    while let Some(first) = lines.next() {
        if is_fence(first) && first.matches("```").count() == 1 {
            let code: Vec<&str> = lines.by_ref().take_while(|line| !is_fence(line)).collect();
            let code = code.join("\n");
            let is_plain =
                !(code.is_empty() || code.contains(COMMENT_START) || code.contains("```"));
            blocks.push(if is_plain { code_block(&code) } else { markdown_prose(&code) });
        } else {
            let goes_on = |it: &&str| !(it.trim().is_empty() || is_fence(it) || starts_item(it));
            let rest = std::iter::from_fn(|| lines.next_if(goes_on));
            blocks.push(markdown_prose(
                &[first].into_iter().chain(rest).collect::<Vec<_>>().join(" "),
            ));
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks
}

#[derive(Default)]
struct Prose {
    written: String,
    /// Spans that touch are written as one, or their backticks would run together.
    code: String,
}

impl Prose {
    fn push_word(&mut self, word: &str) {
        if !is_live(word) {
            return self.push_plain(word);
        }
        let rest = word.trim_start_matches(['(', '[', '{', '"', '\'']);
        let core = rest.trim_end_matches(|c| ends_word(c) || ".,;:!?)]}\"'".contains(c));
        self.push_plain(&word[..word.len() - rest.len()]);
        self.code.push_str(core);
        self.push_plain(&rest[core.len()..]);
    }

    fn push_plain(&mut self, text: &str) {
        for (at, c) in text.char_indices() {
            self.close_span();
            let starts_block =
                self.written.is_empty() && c.is_ascii_punctuation() && !".\"'(".contains(c);
            let numbers_list = matches!(c, '.' | ')')
                && !self.written.is_empty()
                && self.written.bytes().all(|byte| byte.is_ascii_digit())
                && !text[at + 1..].starts_with(char::is_alphanumeric);
            let starts_comment = c == '!' && self.written.ends_with('<');
            let is_in_word = c == '_'
                && text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && text[at + 1..].starts_with(|c: char| c.is_ascii_alphanumeric());
            let is_markup = "\\`*_[]<>&~|$".contains(c) && !is_in_word;
            if starts_block || numbers_list || starts_comment || is_markup {
                self.written.push('\\');
            }
            self.written.push(c);
        }
    }

    fn close_span(&mut self) {
        if !self.code.is_empty() {
            self.written.push_str(&code_span(&std::mem::take(&mut self.code)));
        }
    }
}

fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '<' | '>')
}

/// Whether GitHub or GitLab could make a mention, a reference or a link of it.
fn is_live(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let has = |sign: &str, follows: fn(char) -> bool| {
        word.split(sign).skip(1).any(|after| after.starts_with(follows))
    };
    ["@", "://", "www."].iter().any(|sign| word.contains(sign))
        || ["#", "!", "gh-"].iter().any(|sign| has(sign, |c| c.is_ascii_digit()))
        || has("%", |c| c.is_alphanumeric() || c == '"')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn markup_and_escapes_lose_their_meaning() {
        for (text, prose) in [
            ("# <b>[x](y)\n\u{1b}[2J `a_b`", "\\# \\<b\\>\\[x\\](y) \u{fffd}\\[2J `a_b`"),
            ("a ` <b>", "a \\` \\<b\\>"),
            ("Ask (@org/team), see #12 or !3.", "Ask (`@org/team`), see `#12` or `!3`."),
            ("At https://a.test/b_c, WWW.a.test", "At `https://a.test/b_c`, `WWW.a.test`"),
            ("`a`@b", "`a@b`"),
            ("/merge", "\\/merge"),
            (".env has API_KEY, _a_ and b__c", ".env has API_KEY, \\_a\\_ and b\\_\\_c"),
            ("1. # a", "1\\. # a"),
            ("C# is 100% fine!", "C# is 100% fine!"),
        ] {
            assert_eq!(markdown_prose(text), prose);
        }
    }

    #[test]
    fn code_and_lists_keep_their_lines_and_no_fence_keeps_its_tag() {
        let text = "It is\noff:\n```suggestion\nif a:\n\n    b\n```\n- one\n2. two\n\n```\n<!-- x";
        let blocks =
            ["It is off:", "```\nif a:\n\n    b\n```", "\\- one", "2\\. two", "\\<\\!-- x"];
        assert_eq!(markdown_blocks(text), blocks);
    }

    fn hostile_text() -> impl Strategy<Value = String> {
        let pieces = "@ @bob # #1 ! !2 GH- 3 1. http ://a.test www . a.test ` ` `` ``` \\ < > <b> \
            <!-- --> ![a](b) [ ] ( ) [^a] &#64; &commat; * _ ~ $ | : :: / /close - + = \" % é";
        let pieces: Vec<&str> = pieces.split(' ').chain([" ", " ", "\n", "\n\n", "\t"]).collect();
        prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|text| text.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_parser_finds_the_same_text_and_nothing_live(text in hostile_text()) {
            let prose = markdown_prose(&text);
            prop_assert!(!prose.contains(COMMENT_START) && !prose.starts_with(['/', ':']), "{prose}");
            let (mut shown, mut outside_code) = (String::new(), String::new());
            for event in Parser::new_ext(&prose, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    Event::Text(text) => {
                        shown.push_str(&text);
                        outside_code.push_str(&text);
                    }
                    Event::Code(code) => {
                        shown.push_str(&code);
                        outside_code.push(' ');
                    }
                    other => prop_assert!(false, "{other:?} in {prose}"),
                }
            }
            for live in ["@", "://", "www.", "#1", "#3", "!1", "!2", "GH-3"] {
                prop_assert!(!outside_code.contains(live), "{live} in {prose}");
            }
            let bare = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '`', "");
            prop_assert_eq!(bare(&shown), bare(&text));
        }
    }
}
