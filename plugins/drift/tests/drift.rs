use squad_drift::BySection;
use squad_sdk::drift::Status::{Drifted, Missing, Modified, Synced};
use squad_sdk::drift::{Document, Drift, Edit, Outcome, Status};

fn compare(agents: &[(&str, &str)], references: &[(&str, &str)], threshold: u8) -> Outcome {
    let documents = |files: &[(&str, &str)]| {
        let document = |(name, text): &(&str, &str)| Document {
            name: name.trim_end_matches('*').into(),
            text: text.to_string(),
            built_in: name.ends_with('*'),
        };
        files.iter().map(document).collect()
    };
    BySection::compare(documents(agents), documents(references), threshold).unwrap()
}

fn pair(agent: &str, reference: &str) -> Outcome {
    compare(&[("jared-review", agent)], &[("jared-rules", reference)], 70)
}

fn statuses(agent: &str, reference: &str) -> Vec<(Status, u8)> {
    let sections = pair(agent, reference).ranking.remove(0).sections;
    sections.iter().map(|section| (section.status, section.similarity)).collect()
}

fn fixed(agent: &str, reference: &str) -> String {
    let sections = pair(agent, reference).ranking.remove(0).sections;
    let mut edits: Vec<&Edit> = sections.iter().flat_map(|section| &section.fix).collect();
    edits.sort_by_key(|edit| (edit.start, edit.count));
    let mut lines: Vec<&str> = agent.lines().collect();
    for Edit { start, count, text } in edits.into_iter().rev() {
        lines.splice(*start as usize - 1..(start + count) as usize - 1, [text.as_str()]);
    }
    lines.join("\n") + "\n"
}

#[test]
fn similarity_is_rounded_down_and_the_threshold_is_modified() {
    let lines = |count: usize| (0..count).fold("## A\n".to_owned(), |all, n| format!("{all}{n}\n"));
    for (own, canonical, expected) in [
        (0, 0, (Synced, 100)),
        (999, 1000, (Modified, 99)),
        (7, 10, (Modified, 70)),
        (699, 1000, (Drifted, 69)),
        (3, 2, (Drifted, 66)),
        (0, 1, (Drifted, 0)),
    ] {
        assert_eq!(statuses(&lines(own), &lines(canonical)), [expected]);
    }
}

#[test]
fn spelling_order_and_comments_are_no_drift() {
    for agent in [
        "##   the  RULES ##\n\n  TWO \t\nÉté\nété\n",
        " ## The rules <!-- v2 -->\nÉté <!-- a\n\n## Other\n```\nb --> \n<!-->two<!-- c --><!-- d -->\n",
        "---\ndescription: Use it when: asked\n## The rules\n---\n<role>\n## The rules\nété\ntwo\n</role>\nBye\n",
        "## The rules\nold\n## The rules\nété\ntwo\n# Appendix\nmore\n",
    ] {
        assert_eq!(
            statuses(agent, "# Title\n## The rules\nété\ntwo\n"),
            [(Synced, 100)],
            "{agent}"
        );
    }
}

#[test]
fn only_a_real_heading_starts_a_section() {
    for hidden in [
        "```md\n## B\n```",
        "~~~\n```\n## B\n~~~",
        "````\n```\n## B\n```\n````",
        "1. ```\n   ## B\n   ```",
        "```\n    ```\n## B\n```",
        "```\n- Types:\n  ```ts\n  a\n  ```\n## B\n```",
        "<!--\n## B\n-->",
        "```inline``` and `<!--`",
        "    ## B\n### B\n##B",
    ] {
        let sections = pair("", &format!("## C#\n{hidden}\n## Z\n-->")).ranking.remove(0).sections;
        let headings: Vec<_> = sections.iter().map(|section| &section.heading).collect();
        assert_eq!(headings, ["C#", "Z"], "{hidden}");
    }
}

#[test]
fn a_comment_in_code_is_content() {
    let code = |comment| format!("## A\n```\n<!-- {comment} -->\n```\n");
    assert_eq!(statuses(&code("old"), &code("new")), [(Drifted, 33)]);
}

#[test]
fn a_repeated_heading_is_paired_in_order() {
    let reference = "## A\none\n## A\ntwo\n## A\nthree\n";
    assert_eq!(
        statuses("## A\none\n## A\n2\n", reference),
        [(Synced, 100), (Drifted, 0), (Missing, 0)]
    );
}

#[test]
fn the_worst_agent_comes_first() {
    let agents =
        [("nando-a", "## A\na\n## B\nb"), ("nando-b", "## A\nx\n## B\nb"), ("nando-c", "## A\nx")];
    let ranking = compare(&agents, &[("nando-rules", "## A\na\n## B\nb")], 70).ranking;
    let scores: Vec<_> = ranking.iter().map(|it| (it.agent, it.score)).collect();
    assert_eq!(scores, [(2, 2.5), (1, 1.0), (0, 0.0)]);
}

#[test]
fn an_agent_finds_its_reference() {
    let names = [
        "father-christmas-craft",
        "stevey-design-principles",
        "pm-cory-notes",
        "jared-security*",
        "jared-ours",
        "dba-reads",
        "dba-writes",
    ];
    for (agent, front, expected) in [
        ("Father-Christmas-audit", "", "father-christmas-craft"),
        ("stevey-boy-choi-review", "", "stevey-design-principles"),
        ("pm-cory-early", "", "pm-cory-notes"),
        ("jared", "", "jared-ours"),
        ("jared-review", "canonical: Jared-Security", "jared-security*"),
        ("x", "about: a: [b\nCanonical: \"_shared/dba-reads.md\" # ours", "dba-reads"),
        ("father-time", "", ""),
        ("jaredine-review", "", ""),
        ("jared-ours", "", ""),
        ("jared-review", "canonical: none", ""),
        ("x", "about: |\n  canonical: dba-reads", ""),
        ("x", "canonical: gone", "`_shared/` has no reference named `gone`"),
        ("dba-review", "", "its name fits both `dba-reads` and `dba-writes`"),
    ] {
        let outcome =
            compare(&[(agent, &format!("---\n{front}\n---\n"))], &names.map(|it| (it, "")), 70);
        let found = outcome.ranking.iter().map(|it| names[it.reference as usize]);
        let problems = outcome.problems.iter().flat_map(|it| it.message.split('.').next());
        assert_eq!(found.chain(problems).collect::<String>(), expected, "{agent}");
    }
}

#[test]
fn copies_keep_the_order_of_the_reference_and_the_agents_own_text() {
    let reference = "## A\n\na\n\n## B\n\nb\n\n## C\n\nc\n";
    let agent = "Intro\n\n## B\nold\n\n<!-- Mine -->\n\n## Own\nmine\n";
    let expected =
        "Intro\n\n## A\n\na\n\n## B\n\nb\n\n<!-- Mine -->\n\n## C\n\nc\n\n## Own\nmine\n";
    assert_eq!(fixed(agent, reference), expected);
}

#[test]
fn tagged_blocks_are_spared_only_at_the_end_of_a_section() {
    let (rules, reference) = ("<rules>\n- Be kind\n</rules>\n", "## A\nnew\n");
    assert_eq!(fixed(&format!("## A\nold\n\n{rules}"), reference), format!("{reference}\n{rules}"));
    assert_eq!(statuses(&format!("## A\n{rules}new\n"), reference), [(Drifted, 25)]);
}

#[test]
fn nothing_is_copied_into_or_from_what_is_left_open() {
    for (agent, reference, line, cause) in [
        ("## A\n```\n## Own\n", "## A\na", 2, "this code fence"),
        ("Hi\n\n<!-- to do\n", "## A\na", 3, "this comment"),
        ("---\nname: x\n", "## A\na", 1, "this front matter"),
        ("", "## A\n~~~\n", 1, "the code fence on line 2 of `jared-rules`"),
    ] {
        let Outcome { ranking, problems } = pair(agent, reference);
        assert_eq!((&ranking[0].sections[0].fix, problems[0].line), (&None, line));
        assert!(problems[0].message.starts_with(cause), "{problems:?}");
    }
}

#[test]
fn one_fix_settles_any_agent() {
    let pieces = [
        "## A",
        "## a ##",
        "## B",
        "## C",
        "# Top",
        "",
        "",
        "x",
        "y",
        "z",
        "```\n## A\n```",
        "<!-- c -->",
        "x <!--\n## B\n-->",
        "<!--\n--> y",
        "<rules>\nr\n</rules>",
        "</role>",
        "<role>",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20_000 {
        let mut text = || -> String {
            (0..random.usize(..12)).flat_map(|_| [random.choice(pieces).unwrap(), "\n"]).collect()
        };
        let (agent, reference) = (text(), text());
        let after = statuses(&fixed(&agent, &reference), &reference);
        let is_settled = after.iter().all(|(status, _)| matches!(status, Synced | Modified));
        assert!(is_settled, "{agent:?} with {reference:?}: {after:?}");
    }
}
