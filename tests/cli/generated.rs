//! Files that are made from the code. `UPDATE_GENERATED=1 cargo test` rewrites them.

use std::fs;

use crate::rules::all_rules;
use crate::support::{PROJECT, Repo, text};

fn assert_current(file: &str, expected: &str) {
    let path = format!("{PROJECT}/{file}");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, expected).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == expected,
        "{file} is stale. Run `UPDATE_GENERATED=1 cargo test`"
    );
}

/// Replaces what follows `heading` in a page.
fn assert_section(file: &str, heading: &str, expected: &str) {
    let page = fs::read_to_string(format!("{PROJECT}/{file}")).unwrap();
    assert_current(
        file,
        &format!("{}{heading}\n\n{expected}", page.split_once(heading).unwrap().0),
    );
}

#[test]
fn schemas() {
    for name in ["verdict", "settings"] {
        assert_current(
            &format!("schemas/{name}.json"),
            &Repo::folder().run(&format!("schema {name}")).stdout,
        );
    }
}

#[test]
fn command_reference() {
    let folder = Repo::folder();
    let top = folder.run("-h").stdout;
    let sections: String = folder
        .command_names()
        .iter()
        .map(|name| {
            format!("\n## {name}\n\n```text\n{}```\n", folder.run(&format!("{name} -h")).stdout)
        })
        .collect();
    assert_section("docs/commands.md", "# Commands", &format!("```text\n{top}```\n{sections}"));
}

#[test]
fn rule_reference() {
    let mut sections = String::new();
    for pack in all_rules().chunk_by(|(a, _), (b, _)| a == b) {
        sections += &format!("\n## {}\n\n", pack[0].0);
        sections +=
            "| Rule | Finds | Why, and what to do | Severity | In tests |\n|---|---|---|---|---|\n";
        for (_, rule) in pack {
            let [id, title, why] =
                ["id", "message", "note"].map(|key| text(&rule[key]).replace('|', "\\|"));
            let severity = match text(&rule["severity"]) {
                "blocker" => "blocker",
                "error" => "must-fix",
                "warning" => "recommended",
                _ => "nit",
            };
            let in_tests = if rule["metadata"]["tests"] == "skip" { "no" } else { "yes" };
            sections += &format!("| `{id}` | {title} | {why} | {severity} | {in_tests} |\n");
        }
    }
    let introduction = format!(
        "The {} built-in [rules](rules.md), by pack. `squad-host rules ID` shows a rule's examples.\n\
         This page is generated from `plugins/rules/packs/`.\n",
        all_rules().len()
    );
    assert_current(
        "docs/rule-reference.md",
        &format!("# Rule reference\n\n{introduction}{sections}"),
    );
}
