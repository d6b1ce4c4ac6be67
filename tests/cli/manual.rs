//! The examples in `--help` and in the docs, their links, the completions and the man pages.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::{PROJECT, Repo, Run};

/// Folders are entered after the arguments are parsed, and before anything is done.
const PARSE_ONLY: &str = r#"squad-host() { "$BINARY" -C nowhere "$@"; }"#;

fn bash(folder: &Repo, script: &str) -> Run {
    let mut command = folder.command("bash");
    command.args(["-c", script]).env("BINARY", env!("CARGO_BIN_EXE_squad-host"));
    Run::of(command, b"")
}

fn assert_parses(folder: &Repo, line: &str) {
    // Less its description, and any file that it reads.
    let example = line.trim().split("  ").next().unwrap().split(" < ").next().unwrap();
    let complaint = bash(folder, &format!("{PARSE_ONLY}; {example}")).stderr;
    assert!(complaint.contains("cannot change to nowhere"), "{example}: {complaint}");
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(PROJECT);
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    pages.chain([root.join("README.md")]).collect()
}

/// By GitHub's rule for the anchors of headings.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).any(|line| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
    })
}

#[test]
fn every_command_has_examples_that_parse() {
    let folder = Repo::folder();
    for name in folder.command_names() {
        let help = folder.run(&format!("{name} --help")).stdout;
        let (_, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{name}"));
        assert!(examples.contains(&format!("squad-host {name}")), "{name}");
        for line in examples.lines().take_while(|line| !line.is_empty()) {
            assert_parses(&folder, line);
        }
    }
}

#[test]
fn the_examples_name_agents_that_exist() {
    let repo = Repo::new();
    for name in ["init", "drift"] {
        let help = repo.run(&format!("{name} --help")).stdout;
        let mut examples = help.lines().filter_map(|line| line.strip_prefix("  squad-host "));
        let example = examples.find(|line| line.contains("--agent ")).unwrap();
        let run = repo.run(example.split("  ").next().unwrap());
        assert_eq!(run.code, 0, "{example}: {}", run.stderr);
    }
}

#[test]
fn the_commands_in_the_docs_parse() {
    let folder = Repo::folder();
    let mut examples = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(page).unwrap();
        let scripts = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        let lines = scripts.flat_map(str::lines).filter(|line| line.starts_with("squad-host "));
        examples.extend(lines.map(str::to_owned));
    }
    assert!(!examples.is_empty());
    examples.iter().for_each(|line| assert_parses(&folder, line));
}

#[test]
fn the_links_in_the_docs_resolve() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = target.exists() && (anchor.is_empty() || has_anchor(&target, anchor));
            if !is_there && !file.contains("://") {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let folder = Repo::folder();
    let complete = |words: &str| {
        let script = format!(
            r#"eval "$("$BINARY" completions bash)"
            read -r _ _ function _ < <(complete -p squad-host | sed 's/ -o [a-z]*//g')
            COMP_WORDS=(squad-host {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            "$function" squad-host "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        bash(&folder, &script).stdout
    };
    assert_eq!(complete("overt"), "overturn\n");
    assert_eq!(complete("review --stag"), "--staged\n");
    assert_eq!(complete("review --mode de"), "deep\n");
    folder.run("completions csh").assert_refused(&["csh", "zsh"]);
}

#[test]
fn each_command_gets_a_man_page() {
    let folder = Repo::folder();
    assert_eq!(folder.run("man pages/man1").code, 0);
    let page = |name: &str| fs::read_to_string(folder.path.join(format!("pages/man1/{name}.1")));
    assert!(page("squad-host").unwrap().contains("Exit codes"));
    for name in folder.command_names() {
        assert!(page(&format!("squad-host-{name}")).unwrap().contains("Examples:"), "{name}");
    }
    folder.run("man pages/man1/squad-host.1").assert_refused(&["cannot write the man pages"]);
}
