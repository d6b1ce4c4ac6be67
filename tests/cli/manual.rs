//! The examples in `--help`, the completions and the man pages.

use std::fs;

use crate::support::{Repo, Run};

/// Folders are entered after the arguments are parsed, and before anything is done.
const PARSE_ONLY: &str = r#"squad-host() { "$BINARY" -C nowhere "$@"; }"#;

fn bash(folder: &Repo, script: &str) -> Run {
    let mut command = folder.command("bash");
    command.args(["-c", script]).env("BINARY", env!("CARGO_BIN_EXE_squad-host"));
    Run::of(command, b"")
}

#[test]
fn every_command_has_examples_that_parse() {
    let folder = Repo::folder();
    for name in folder.command_names() {
        let help = folder.run(&format!("{name} --help")).stdout;
        let (_, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{name}"));
        assert!(examples.contains(&format!("squad-host {name}")), "{name}");
        for line in examples.lines().take_while(|line| !line.is_empty()) {
            // Less its description, and any file that it reads.
            let example = line.trim().split("  ").next().unwrap().split(" < ").next().unwrap();
            let complaint = bash(&folder, &format!("{PARSE_ONLY}; {example}")).stderr;
            assert!(complaint.contains("cannot change to nowhere"), "{example}: {complaint}");
        }
    }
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
