//! Keeps two additions to one place of a Markdown text, and what both hold only once.
//!
//! It goes by section and paragraph. By line, two entries that share `Verdict: APPROVE` would mix.

use std::collections::HashMap;

struct Section<'a> {
    /// Its heading, after those that it is under. Empty for what comes before any heading.
    path: Vec<&'a str>,
    /// Its heading, paragraphs and list items, each with the blank lines before it.
    blocks: Vec<String>,
    /// The sections of the other text that go after it.
    followers: String,
}

pub(super) fn union(first: &str, second: &str) -> String {
    let (mut kept, added) = (sections(first), sections(second));
    let (mut places, mut last_below) = (HashMap::new(), HashMap::new());
    for (place, section) in kept.iter().enumerate() {
        places.insert(section.path.clone(), place);
        last_below
            .extend((0..=section.path.len()).map(|depth| (section.path[..depth].to_vec(), place)));
    }
    // The depth of the last section that was added whole, and where it went.
    let mut open: Option<(usize, usize)> = None;
    for Section { path, blocks, .. } in added {
        open = open.filter(|(depth, _)| path.len() > *depth);
        if let Some(&place) = places.get(&path).filter(|_| open.is_none()) {
            add_missing(&mut kept[place].blocks, blocks);
            continue;
        }
        let parent = || (0..path.len()).rev().find_map(|depth| last_below.get(&path[..depth]));
        let (_, place) = *open.get_or_insert_with(|| (path.len(), *parent().unwrap_or(&0)));
        let text = blocks.concat();
        kept[place].followers += if text.starts_with('\n') { "" } else { "\n" };
        kept[place].followers += &text;
    }
    let ending = &first[first.trim_end().len()..];
    let ending = ending.split_once('\n').map_or("", |(_, blank_lines)| blank_lines);
    let text: String =
        kept.iter().map(|section| section.blocks.concat() + &section.followers).collect();
    text + ending
}

fn add_missing(kept: &mut Vec<String>, added: Vec<String>) {
    let mut held: HashMap<String, usize> = HashMap::new();
    kept.iter().for_each(|block| *held.entry(block.trim().into()).or_default() += 1);
    for block in added {
        match held.get_mut(block.trim()) {
            Some(times @ 1..) => *times -= 1,
            _ => kept.push(block),
        }
    }
}

/// Blank lines at the very end are in no block.
fn sections(text: &str) -> Vec<Section<'_>> {
    let new = |path| Section { path, blocks: Vec::new(), followers: String::new() };
    let (mut sections, mut gap, mut is_fenced) = (vec![new(Vec::new())], String::new(), false);
    let mut follows_heading = false;
    for line in text.split_inclusive('\n') {
        if line.trim().is_empty() {
            gap += line;
            continue;
        }
        let depth = if is_fenced { 0 } else { level(line) };
        if depth > 0 {
            let above = sections[sections.len() - 1].path.iter().copied();
            let path =
                above.filter(|heading| level(heading) < depth).chain([line.trim()]).collect();
            sections.push(new(path));
        }
        let is_item = ["- ", "* ", "+ "].iter().any(|bullet| line.starts_with(bullet));
        let starts_block =
            follows_heading || is_item || !gap.is_empty() && !line.starts_with([' ', '\t']);
        let (blocks, text) = (&mut sections.last_mut().expect("there is one").blocks, gap + line);
        match blocks.last_mut() {
            Some(block) if is_fenced || !starts_block => *block += &text,
            _ => blocks.push(text),
        }
        is_fenced ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        (gap, follows_heading) = (String::new(), depth > 0);
    }
    sections
}

/// 0 for a line that is no heading.
fn level(line: &str) -> usize {
    let rest = line.trim_start_matches('#');
    Some(line.len() - rest.len()).filter(|level| *level <= 6 && rest.starts_with(' ')).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::union;

    #[test]
    fn entries_that_share_lines_stay_whole() {
        let entry = |day| format!("\n## {day}\n\n### Verdict\n\nAPPROVE\n");
        assert_eq!(union(&entry("Monday"), &entry("Friday")), entry("Monday") + &entry("Friday"));
    }

    #[test]
    fn what_is_new_goes_under_its_own_heading() {
        let first = "# P\n\n## A\n\n- one\n\n## B\n\n```\n# x\n```\n";
        let second = "# P\n\n## A\n\n- one\n- two\n\n### Why\n\nso\n\n## C\n\n```\n# y\n```\n";
        let both = "# P\n\n## A\n\n- one\n- two\n\n### Why\n\nso\n\n## B\n\n```\n# x\n```\n\n## C\n\n```\n# y\n```\n";
        assert_eq!(union(first, second), both);
    }
}
