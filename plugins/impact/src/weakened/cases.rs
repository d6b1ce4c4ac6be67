//! Recognises tests, assertions and skips by their lines, in the usual frameworks.

use std::ops::Range;

use crate::edit::Text;
use crate::text::{identifiers, indentation, is_among, is_code, leaves_parenthesis_open};

pub struct Case<'a> {
    pub name: &'a str,
    /// The line that names it.
    pub header: u32,
    /// From its first attribute to the end of its body.
    pub lines: Range<u32>,
}

const MARKERS: [&str; 8] = [
    "#[test]",
    "#[tokio::test",
    "#[rstest",
    "@Test",
    "@ParameterizedTest",
    "[Fact",
    "[Theory",
    "[Test",
];
/// The longest run of attributes, which may wrap.
const MOST_ATTRIBUTE_LINES: u32 = 12;

fn is_attribute(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['@', '[']) || line.starts_with("#[")
}

pub fn is_marker(line: &str) -> bool {
    MARKERS.iter().any(|marker| line.trim_start().starts_with(marker))
}

/// The name of the test, or of the group of tests, that a line opens.
pub fn name_in(line: &str) -> Option<&str> {
    let code = line.trim_start();
    let starts = ["def test", "async def test", "func Test", "public function test"];
    if starts.iter().any(|start| code.starts_with(start)) {
        return function_name(code).filter(|name| *name != "TestMain");
    }
    let (callee, rest) = code.split_at(code.find(['"', '\'', '`'])?);
    let callee = callee.strip_suffix(['(', ' '])?;
    let (base, modifier) = callee.split_once('.').unwrap_or((callee, "only"));
    let opens = is_among(base, "it test xit xtest describe xdescribe")
        && is_among(modifier, "only skip concurrent");
    opens.then(|| rest[1..].split(&rest[..1]).next()).flatten()
}

fn function_name(line: &str) -> Option<&str> {
    identifiers(line.rsplit(']').next()?.split_once('(').map_or(line, |(head, _)| head)).last()
}

pub fn find(text: &Text) -> Vec<Case<'_>> {
    let mut cases: Vec<Case> = Vec::new();
    // The cases whose end has not come, with their indentation.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut attributes: Option<(u32, bool)> = None;
    // The indentation of an attribute whose arguments go on.
    let mut wrapped = None;
    for (number, line) in (1..).zip(text.all.lines()).filter(|(_, line)| is_code(line)) {
        let (depth, code) = (indentation(line), line.trim());
        wrapped = wrapped.filter(|&opened| depth > opened || code.starts_with([')', ']', '}']));
        if wrapped.is_some() {
            continue;
        }
        let continues = code.starts_with([')', '}', '{']) || code == "end";
        while let Some((index, _)) =
            open.pop_if(|(_, opened)| depth < *opened || depth == *opened && !continues)
        {
            cases[index].lines.end = number;
        }
        let (first, is_marked) = attributes
            .filter(|(first, _)| number - first < MOST_ATTRIBUTE_LINES)
            .unwrap_or((number, false));
        let is_marked = is_marked || is_marker(line);
        wrapped = (code.starts_with(['@', '#']) && leaves_parenthesis_open(code)).then_some(depth);
        if wrapped.is_some() || is_attribute(line) && !code.ends_with('{') {
            attributes = Some((first, is_marked));
            continue;
        }
        let name =
            if is_marked && code.contains('(') { function_name(code) } else { name_in(line) };
        attributes = None;
        if let Some(name) = name {
            open.push((cases.len(), depth));
            cases.push(Case { name, header: number, lines: first..text.line_count() + 1 });
        }
    }
    cases
}

pub fn is_assertion(line: &str) -> bool {
    const STARTS: [&str; 12] = [
        "assert",
        "Assert.",
        "self.assert",
        "$this->assert",
        "self::assert",
        "expect(",
        "await expect(",
        "require.",
        "t.Error",
        "t.Fatal",
        "with pytest.raises",
        "with self.assert",
    ];
    let code = line.trim_start();
    STARTS.iter().any(|start| code.starts_with(start))
}

/// Only skips that hold everywhere.
pub fn is_skip(line: &str) -> bool {
    const STARTS: [&str; 15] = [
        "@pytest.mark.skip(",
        "@unittest.skip(",
        "@skip(",
        "it.skip(",
        "test.skip(",
        "describe.skip(",
        "xit(",
        "xit ",
        "xtest(",
        "xdescribe(",
        "#[ignore",
        "@Disabled(",
        "@Ignore(",
        "[Fact(Skip",
        "[Ignore",
    ];
    let code = line.trim();
    let is_conditional = code.starts_with("test.skip(") && name_in(code).is_none();
    !is_conditional && STARTS.iter().any(|start| code.starts_with(start))
        || is_among(code, "@pytest.mark.skip @unittest.skip @Disabled @Ignore")
}

/// A statement that skips, unless a condition is around it.
pub fn is_skip_statement(line: &str) -> bool {
    const STARTS: [&str; 7] = [
        "t.Skip(",
        "t.Skipf(",
        "t.SkipNow(",
        "pytest.skip(",
        "self.skipTest(",
        "this.skip(",
        "$this->markTestSkipped(",
    ];
    STARTS.iter().any(|start| line.trim_start().starts_with(start))
}
