//! Front matter, read line by line, because many agent files hold some that is not valid YAML.

pub enum FrontMatter {
    Absent,
    /// The index of the first line after it.
    EndsBefore(usize),
    /// The index of its opening line.
    Unclosed(usize),
}

impl FrontMatter {
    pub fn of(lines: &[&str]) -> Self {
        let is_rule = |line: &&str| line.trim_end() == "---";
        let opening = lines.iter().position(|line| !line.trim().is_empty());
        let Some(opening) = opening.filter(|index| is_rule(&lines[*index])) else {
            return Self::Absent;
        };
        match lines[opening + 1..].iter().position(is_rule) {
            Some(inside) => Self::EndsBefore(opening + inside + 2),
            None => Self::Unclosed(opening),
        }
    }
}

/// The line of a top-level key, from 1, and its value without quotes or a comment.
pub fn value<'a>(text: &'a str, key: &str) -> Option<(u32, &'a str)> {
    let lines: Vec<&str> = text.lines().collect();
    let FrontMatter::EndsBefore(end) = FrontMatter::of(&lines) else { return None };
    (1..).zip(&lines[..end]).find_map(|(number, line)| {
        let (name, value) = line.split_once(':')?;
        let value = value.split(" #").next()?.trim().trim_matches(['"', '\'']).trim();
        let is_it = name.trim_end().trim_matches(['"', '\'']).eq_ignore_ascii_case(key);
        (is_it && !value.is_empty()).then_some((number, value))
    })
}
