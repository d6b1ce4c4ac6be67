//! The `impact` reviewer. Each case is a folder of one repository, so that a table of cases takes
//! one review.

mod compiled;
mod javascript;
mod python;
mod safeguards;

use serde_json::json;

use crate::support::{PROJECT, Repo, list, text};

/// Files, each after a line `== PATH`. In them, a line that starts with `-` is only on the old
/// side and one that starts with `+` only on the new. A file with no lines on a side is not there.
/// `§` stands for a word that no other case has.
struct Case {
    name: &'static str,
    /// The rule of its one finding, or nothing.
    rule: Option<&'static str>,
    files: &'static str,
}

const fn flags(rule: &'static str, name: &'static str, files: &'static str) -> Case {
    Case { name, rule: Some(rule), files }
}

const fn removes(name: &'static str, files: &'static str) -> Case {
    flags("removed-definition", name, files)
}

const fn resigns(name: &'static str, files: &'static str) -> Case {
    flags("changed-signature", name, files)
}

const fn passes(name: &'static str, files: &'static str) -> Case {
    Case { name, rule: None, files }
}

fn write_side(repo: &Repo, number: usize, case: &Case, (own, other): (char, char)) {
    let letter = |offset: usize| char::from(b'a' + (offset % 26) as u8);
    let files = case.files.replace('§', &format!("q{}{}", letter(number / 26), letter(number)));
    for file in files.split("== ").skip(1) {
        let (path, lines) = file.split_once('\n').unwrap();
        let path = format!("case{number}/{path}");
        let lines = lines.lines().filter(|line| !line.starts_with(other));
        let content: String = lines.map(|line| format!("{}\n", line.trim_prefix(own))).collect();
        if !content.is_empty() {
            repo.write(path, content);
        } else if repo.path.join(&path).exists() {
            repo.remove(&path);
        }
    }
}

fn check_together(cases: &[Case]) -> Vec<String> {
    let repo = Repo::unborn();
    cases.iter().enumerate().for_each(|(number, case)| write_side(&repo, number, case, ('-', '+')));
    repo.commit("Start");
    cases.iter().enumerate().for_each(|(number, case)| write_side(&repo, number, case, ('+', '-')));
    repo.git("add -A");
    let review = repo.review("");
    assert_eq!(review.json["errors"], json!([]));
    let findings = review.findings();
    let failure = |(number, case): (usize, &Case)| {
        let is_own = |file: &str| file.starts_with(&format!("case{number}/"));
        let own = findings
            .iter()
            .filter(|found| found["raised_by"] == "impact" && is_own(text(&found["file"])));
        let rules: Vec<_> = own.map(|found| text(&found["rule"])).collect();
        (rules != Vec::from_iter(case.rule)).then(|| format!("{}: {rules:?}", case.name))
    };
    cases.iter().enumerate().filter_map(failure).collect()
}

#[track_caller]
fn check(cases: &[Case]) {
    assert_eq!(check_together(cases), [""; 0]);
}

/// For checks that look at the rest of the change.
#[track_caller]
fn check_apart(cases: &[Case]) {
    assert_eq!(cases.chunks(1).flat_map(check_together).collect::<Vec<_>>(), [""; 0]);
}

const PRICE: &str = "import math\n\n\ndef net_price(x):\n    return x\n";
const CART: &str = "import price\n\n\ndef total(x):\n    return price.net_price(x)\n";

#[test]
fn a_break_fails_the_review_sits_on_the_change_and_names_the_callers() {
    let repo = Repo::with(&[("price.py", PRICE), ("cart.py", CART), ("till.py", CART)]);
    let review = repo.write("price.py", PRICE.replace("net_", "final_")).review("");
    assert_eq!((review.run.code, review.places()), (1, vec!["price.py:4".to_owned()]));
    let finding = review.findings()[0];
    assert_eq!(
        (text(&finding["severity"]), text(&finding["class"])),
        ("must-fix", "breaking-change")
    );
    assert!(text(&finding["detail"]).contains("`cart.py` and `till.py`"), "{finding}");
    let related: Vec<_> = list(&finding["related"])
        .iter()
        .map(|place| (text(&place["file"]), &place["line"]))
        .collect();
    assert_eq!(related, [("cart.py", &json!(5)), ("till.py", &json!(5))]);
}

#[test]
fn a_file_that_is_being_typed_raises_nothing() {
    let repo = Repo::with(&[("price.py", PRICE), ("cart.py", CART)]);
    let review = repo.write("price.py", "import math\n\n\ndef (x:\n    return x\n").review("");
    assert!(review.findings().iter().all(|finding| finding["raised_by"] != "impact"));
}

#[test]
fn an_old_version_too_large_to_read_is_not_taken_for_clean() {
    let huge = PRICE.to_owned() + &"x = 1\n".repeat(3 << 20);
    let repo = Repo::with(&[("price.py", &huge), ("cart.py", CART)]);
    let review = repo.write("price.py", "x = 1\n").review("");
    assert_eq!(review.places(), ["price.py:1"]);
    assert_eq!(review.findings()[0]["class"], "not-reviewed");
    assert_eq!(repo.remove("price.py").review("").findings()[0]["class"], "not-reviewed");
    assert!(
        repo.settings(&serde_json::json!({"ignore": ["price.py"]}))
            .review("")
            .findings()
            .is_empty()
    );
}

#[test]
fn files_with_very_many_names_are_reviewed_in_time() {
    let each = |line: fn(usize) -> String| (100_000..180_000).map(line).collect::<String>();
    let names = each(|number| format!("  icon{number},\n"));
    let barrel =
        |last| format!("import {{\n{names}}} from 'icons';\nexport {{\n{names}{last}}};\n");
    let unparsed = |values| format!("{values}def (x:\n");
    let repo = Repo::with(&[
        ("icons.js", &barrel("  net,\n")),
        ("cart.js", "import { net } from './icons.js';\n"),
        ("table.py", &unparsed(each(|number| format!("old{number} = 1\n")))),
    ]);
    repo.write("icons.js", barrel(""));
    repo.write("table.py", unparsed(each(|number| format!("new{number} = 1\n"))));
    let review = repo.review("");
    assert_eq!(review.json["errors"], json!([]));
    assert!(review.findings().iter().any(|finding| finding["rule"] == "removed-definition"));
}

#[test]
fn odd_text_is_reviewed_to_the_end() {
    let nested =
        format!("def net_price(x):\n    return {}x{}\n", "(".repeat(3000), ")".repeat(3000));
    let odd =
        ["\"", "é'\\", "/*", "{\"dependencies\": {\"é", "def é(\n\tclass é", "}}]]\n[[", &nested];
    let names = [
        "a.py",
        "a.ts",
        "a.js",
        "a.go",
        "a.rs",
        "A.java",
        "a.c",
        "A.cs",
        "a.php",
        "package.json",
        "Cargo.toml",
        "migrations/1.sql",
        "tests/test_a.py",
    ];
    let repo = Repo::new();
    for shift in 0..2 {
        repo.commit("Odd text");
        for (number, content) in odd.iter().cycle().skip(shift).take(odd.len()).enumerate() {
            names.iter().for_each(|name| _ = repo.write(format!("{number}/{name}"), content));
        }
    }
    assert_eq!(repo.review("").json["errors"], json!([]));
}

#[test]
fn the_manual_lists_each_rule() {
    let manual = std::fs::read_to_string(format!("{PROJECT}/docs/impact.md")).unwrap();
    let rules: Vec<_> =
        manual.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(rules.len(), 8);
    let listing = Repo::new().run("rules").stdout;
    rules.iter().for_each(|rule| assert!(listing.contains(rule), "no `{rule}` in: {listing}"));
}

#[test]
fn a_large_repository_is_searched_rightly_with_what_earlier_runs_kept() {
    let repo = Repo::unborn();
    let cache = repo.home().join("cache");
    let repo = repo.env("XDG_CACHE_HOME", cache.to_str().unwrap());
    for number in 0..300 {
        repo.write(format!("m{number}.py"), format!("value_{number} = 1\n"));
    }
    let caller = "from shop import total\n\ntotal()\n";
    repo.write("shop.py", "def total():\n    pass\n").write("m1.py", caller).commit("Start");
    let callers = || {
        let review = repo.write("shop.py", "other = 1\n").review("HEAD");
        let related = list(&review.findings()[0]["related"]).iter();
        related.map(|place| text(&place["file"]).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(callers(), ["m1.py"]);
    let mut entries = std::fs::read_dir(cache.join("squad-host/plugins")).unwrap().flatten();
    assert!(entries.any(|entry| entry.file_name().to_string_lossy().starts_with("words-")));

    repo.write("m2.py", caller).git("commit -m Call m2.py");
    repo.write("m3.py", caller);
    assert_eq!(callers(), ["m1.py", "m2.py", "m3.py"]);
}
