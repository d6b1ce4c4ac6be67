//! The text that a grammar is given. Each byte keeps its offset.

use super::Language;

/// Python's grammar reads to the end of a run of comments for each one in it.
const MOST_COMMENTS_IN_A_RUN: usize = 100;

pub(super) fn for_grammar(text: &str, language: Language) -> String {
    // Grammars take NUL for the end of the file, which would hide the code after it.
    // To a compiler a lone CR ends a comment, so it must to the grammar too.
    let source = match memchr::memchr2(0, b'\r', text.as_bytes()) {
        Some(_) => text.replace('\0', " ").replace('\r', "\n"),
        None => text.to_owned(),
    };
    if language.name == "python" { with_long_runs_joined(source) } else { source }
}

/// Makes one line of the rest of a long run. If it is inside a string, it still is.
fn with_long_runs_joined(mut source: String) -> String {
    let (mut gaps, mut run, mut last_end, mut offset) = (Vec::new(), 0, 0, 0);
    for line in source.split('\n') {
        match line.trim_ascii_start().as_bytes().first() {
            None => {}
            Some(b'#') => {
                run += 1;
                gaps.extend((run > MOST_COMMENTS_IN_A_RUN).then_some(last_end..offset));
                last_end = offset + line.len();
            }
            Some(_) => run = 0,
        }
        offset += line.len() + 1;
    }
    gaps.into_iter().for_each(|gap| source.replace_range(gap.clone(), &" ".repeat(gap.len())));
    source
}
