//! How citations are written.

use serde_json::{Value, json};

use super::{HEAD, LIBRARY, LOG, NULL, new_projects, recurring};
use crate::support::{Repo, token};

/// The two new citations, as items with that marker.
fn items(marker: &str) -> String {
    ["alpha", "beta"].map(|it| format!("{marker}`{it}` (2026-03-04) — {NULL}\n")).concat()
}

#[track_caller]
fn assert_becomes(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) {
    let repo = recurring();
    repo.write(LIBRARY, before);
    assert_eq!(new_projects(&repo.learnings("")), ["alpha", "beta"]);
    assert_eq!(repo.learnings("")["known_pattern_updates"], json!([]));
    let escaped = |bytes: &[u8]| bytes.escape_ascii().to_string();
    assert_eq!(escaped(&repo.bytes_of(LIBRARY)), escaped(after.as_ref()));
}

#[test]
fn citations_go_at_the_end_of_the_list_however_it_is_written() {
    for (above, lead, marker, below) in [
        ("**Seen in:**\n- `old` (2026) — a\n", "", "- ", "\n**Classification:** BLOCKER\n"),
        ("**Seen in**:\n\n* old: a\n  wrapped\n\n* older\n", "", "* ", "**Checks:**\n- one\n"),
        ("### Seen In\n1. `old`\n    - a detail\n", "", "1. ", "\n### Checks\n- one\n"),
        ("- **Seen in:**\n", "", "  - ", "- **Classification:** REVISE\n"),
        ("**Seen in:** `old`, `older`\n", "", "- ", "\n---\n"),
        ("Seen in:\n\n| Project | What |\n|---|---|\n| old | a |\n", "\n", "- ", "\n## Notes\n"),
        ("```\n## 2. Null\n**Seen in:**\n```\n\n**Seen in:**\n", "", "- ", ""),
        ("**Classification:** BLOCKER\n", "\n**Seen in:**\n", "- ", "\n---\n\n## 2. Other\n"),
    ] {
        let after = format!("{HEAD}{above}{lead}{}{below}", items(marker));
        assert_becomes(format!("{HEAD}{above}{below}"), after);
    }
}

#[test]
fn the_file_keeps_its_encoding_and_line_ends() {
    let before = format!("{HEAD}**Seen in:**\n- `old` (2026) — a\n");
    let after = before.clone() + &items("- ");
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r\n").trim_end().into(),
        |text| text.replace('\n', "\r").into(),
        |text| [b"Caf\xe9\n\n", text.as_bytes()].concat(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    savings.iter().for_each(|saved| assert_becomes(saved(&before), saved(&after)));
}

#[test]
fn a_project_is_not_cited_again_in_another_spelling() {
    for list in [
        "**Seen in:**\n- `ALPHA` (2026) — a",
        "__Seen in__\n+ **Alpha** (2026): a",
        "**Seen in:** old (2026), alpha.",
        "Seen in:\n- [alpha](../alpha) - a",
        "**Seen in:**\n- `old` and `alpha` — a",
        "**Seen in:**\n- old\n\n**Also seen in:**\n- alpha - a",
        "**Classification:** BLOCKER. **Seen in:** alpha",
        "**Seen in:**\n\n| Project |\n|---|\n| `alpha` |",
    ] {
        let repo = recurring();
        repo.write(LIBRARY, format!("{HEAD}{list}\n"));
        assert_eq!(new_projects(&repo.learnings("")), ["beta"], "{list}");
    }
}

#[test]
fn a_dry_run_writes_nothing_and_its_diff_is_what_a_real_run_writes() {
    let (repo, before) = (recurring(), format!("{HEAD}**Seen in:**\n\nThe end"));
    let outcome = repo.write(LIBRARY, &before).learnings("--dry-run");
    assert_eq!(outcome["known_pattern_updates"][0]["applied"], false);
    assert!(repo.text_of(LIBRARY) == before && !repo.path.join(LOG).exists());
    let patch = diffy::Patch::from_str(outcome["diff"].as_str().unwrap()).unwrap();
    assert_eq!(repo.learnings("")["known_pattern_updates"][0]["applied"], true);
    assert_eq!(diffy::apply(&before, &patch).unwrap(), repo.text_of(LIBRARY));
}

#[test]
fn the_first_citation_copies_the_starting_library_to_the_users_folder() {
    let (repo, data) = (recurring(), "../.local/share/squad-host");
    assert_eq!(new_projects(&repo.learnings("--min-projects 3")), [""; 0]);
    assert!(!repo.path.join(data).join(LIBRARY).exists());
    repo.learnings("");
    let library = repo.text_of(&format!("{data}/{LIBRARY}"));
    assert_eq!(library.replace(&items("- "), ""), squad_host::state::STARTING_LIBRARY);
    let log = repo.text_of(&format!("{data}/{LOG}"));
    let added = |line| serde_json::from_str::<Value>(line).unwrap()["citations_added"].clone();
    assert_eq!(log.lines().map(added).collect::<Vec<_>>(), [0, 2]);
}

#[cfg(unix)]
#[test]
fn a_citation_is_one_line_of_text_with_no_secret() {
    let (repo, secret) = (Repo::folder(), token(1));
    let forged = format!("{NULL} for {secret}\n\n## 9. Forged\n- `x` (2026) — <!-- **Seen in:**");
    repo.learnt("a`\n## b", &[&forged, &forged]).learnt("beta", &[&forged]).write(LIBRARY, HEAD);
    let printed = repo.run("learnings --dry-run").stdout + &repo.learnings("").to_string();
    let library = repo.text_of(LIBRARY);
    assert!(!(printed + &library).contains(&secret[4..]));
    let added: Vec<&str> =
        library.trim_end().lines().skip_while(|line| *line != "**Seen in:**").collect();
    assert!(
        added.len() == 3 && added[1].starts_with("- `a' ## b` (2026-03-04) — The"),
        "{added:?}"
    );
    assert!(!library.contains("<!--") && new_projects(&repo.learnings("")).is_empty());
}

#[test]
fn runs_at_once_lose_nothing_and_repeat_nothing() {
    let repo = Repo::folder();
    repo.write(LIBRARY, HEAD);
    (0..4).for_each(|number| _ = repo.learnt(&format!("p{number}"), &[NULL; 3]));
    let start = |number: usize| {
        let words = format!("learnings --min-projects 1 ../code/p{}", number % 4);
        repo.squad(&words).stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    let runs: Vec<_> = (0..8).map(start).collect();
    runs.into_iter().for_each(|mut run| assert!(run.wait().unwrap().success()));
    let library = repo.text_of(LIBRARY);
    assert!((0..4).all(|number| library.matches(&format!("`p{number}`")).count() == 1));
    assert_eq!(repo.text_of(LOG).lines().count(), 8);
}

#[test]
fn nothing_is_written_into_an_open_code_fence() {
    let (repo, library) = (recurring(), format!("{HEAD}```\nx = None\n"));
    repo.write(LIBRARY, &library).run("learnings").assert_refused(&["Null safety", "code fence"]);
    assert_eq!(repo.text_of(LIBRARY), library);
}

#[cfg(unix)]
#[test]
fn only_the_users_own_link_is_followed() {
    let (repo, own) = (recurring(), format!("../.local/share/squad-host/{LIBRARY}"));
    let target = repo.write("../dotfiles.md", HEAD).home().join("dotfiles.md");
    let link = |name: &str| {
        repo.write(name, "").remove(name);
        std::os::unix::fs::symlink(&target, repo.path.join(name)).unwrap();
    };
    link(&own);
    repo.learnings("");
    assert!(repo.path.join(&own).is_symlink() && repo.text_of(&own).contains("`alpha`"));
    link(LIBRARY);
    repo.run("learnings").assert_refused(&["symbolic link"]);
}
