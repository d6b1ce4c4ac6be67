use squad_drift::BySection;
use squad_sdk::drift::{Document, Drift, Section, Status};

/// An agent, and its reference.
const SAMPLES: [&str; 3] = [
    "---\nname: a # x\ncanonical: \"_shared/a-craft.md\"\n---\n# A\n\n## One\n\nold\n</role>\n\n## Own\n\nmine\n\x0c\
     # Craft\n\n## One\n\nnew\n\n## Two ##\n\n```md\n## Not one\n```\n",
    "<role>\n## One <!-- a\nb -->\n- x\n<rules>\nr\n</rules>\n## One\n`<!--` y\n\x0c\
     ## one\n- y\n<!-- end -->\n## One\n1. ~~~\n   z\n   ~~~\n",
    "\x0c---\na: b\n---\n## C#\n\n  ```\n    ```js\n    ```\n  ```\n",
];

/// Nothing if it has no reference, or nothing can be copied.
fn sections(agent: &str, reference: &str) -> Option<Vec<Section>> {
    let document = |name: &str, text: &str| {
        vec![Document { name: name.into(), text: text.into(), built_in: false }]
    };
    let mut outcome =
        BySection::compare(document("a-review", agent), document("a-craft", reference), 70)
            .unwrap();
    let comparison = outcome.ranking.pop().filter(|_| outcome.problems.is_empty())?;
    assert!((0.0..=3.0).contains(&comparison.score));
    Some(comparison.sections)
}

#[test]
fn copies_lie_apart_inside_the_agent_whatever_the_line_ends() {
    mangle::check(2000, &SAMPLES, |text| {
        let (unix, windows) = mangle::unix_and_windows(text);
        let ([agent, reference], [crlf, _]) = (mangle::parts(&unix), mangle::parts(&windows));
        let found = sections(agent, reference);
        assert_eq!(found, sections(crlf, reference));
        let fixes = found.iter().flatten().filter_map(|section| section.fix.as_ref());
        let mut spans: Vec<_> = fixes.map(|fix| (fix.start, fix.start + fix.count)).collect();
        spans.sort_unstable();
        let end = agent.lines().count() as u32 + 1;
        assert!(spans.iter().all(|span| span.0 >= 1 && span.1 <= end), "{spans:?}");
        assert!(spans.windows(2).all(|pair| pair[0].1 <= pair[1].0), "{spans:?}");
    });
}

#[test]
fn no_text_has_drifted_from_itself() {
    mangle::check(2000, &SAMPLES, |text| {
        for section in sections(text, text).into_iter().flatten() {
            assert!(matches!(section.status, Status::Synced), "{section:?}");
        }
    });
}
