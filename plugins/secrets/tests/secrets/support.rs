use squad_sdk::reviewer::{Finding, Severity};
use squad_sdk::{ChangedFile, FileKind, Position};

pub fn file(path: &str) -> ChangedFile {
    let kind = match path.rsplit('.').next() {
        Some("md") => FileKind::Prose,
        Some("json") => FileKind::Data,
        Some("env" | "yml" | "toml" | "properties" | "xml") => FileKind::Config,
        _ => FileKind::Code,
    };
    ChangedFile::added(path, kind, 1)
}

pub fn scan(path: &str, text: &str) -> Vec<Finding> {
    squad_secrets::scan(&file(path), text)
}

pub fn covered<'a>(text: &'a str, finding: &Finding) -> &'a str {
    let offset = |position: Position| {
        let lines_before = text.split_inclusive('\n').take(position.line as usize - 1);
        lines_before.map(str::len).sum::<usize>() + position.column as usize
    };
    &text[offset(finding.span.start)..offset(finding.span.end)]
}

pub fn secrets<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    scan(path, text).iter().map(|finding| covered(text, finding)).collect()
}

pub fn severities(path: &str, text: &str) -> Vec<Severity> {
    scan(path, text).iter().map(|finding| finding.severity).collect()
}

#[track_caller]
pub fn assert_passes(path: &str, text: &str) {
    assert_eq!(secrets(path, text), [""; 0], "in {path}: {text}");
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    /// Replaces each `<a36>` with that many random characters of the alphabet that the letter names.
    pub fn fill(&mut self, pattern: &str) -> String {
        let mut parts = pattern.split('<');
        let mut filled = parts.next().unwrap().to_owned();
        for part in parts {
            let (field, rest) = part.split_once('>').unwrap();
            let alphabet = alphabet(&field[..1]);
            for _ in 0..field[1..].parse().unwrap() {
                filled.push(alphabet[self.below(alphabet.len())]);
            }
            filled.push_str(rest);
        }
        filled
    }
}

fn alphabet(name: &str) -> Vec<char> {
    let alnum_and = |symbols: &str| [alphabet("a"), symbols.chars().collect()].concat();
    match name {
        "d" => ('0'..='9').collect(),
        "h" => ('0'..='9').chain('a'..='f').collect(),
        "l" => ('0'..='9').chain('a'..='z').collect(),
        "U" => ('0'..='9').chain('A'..='Z').collect(),
        "B" => ('2'..='7').chain('A'..='Z').collect(),
        "L" => ('a'..='z').chain('A'..='Z').collect(),
        "a" => ('0'..='9').chain('a'..='z').chain('A'..='Z').collect(),
        "b" => alnum_and("+/"),
        "u" => alnum_and("-_"),
        "p" => alnum_and("!@#$%^&*(-_=+)"),
        _ => panic!("no alphabet is called {name}"),
    }
}
