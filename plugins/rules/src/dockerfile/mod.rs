//! The rules for Dockerfiles.

mod instructions;

use std::collections::BTreeSet;

use squad_sdk::paths;

use crate::by_line::Hit;
use instructions::{Instruction, variables};

pub fn is_one(path: &str) -> bool {
    let name = paths::file_name(path).to_ascii_lowercase();
    let is_named = |part| matches!(part, "dockerfile" | "containerfile");
    // Templates have a syntax of their own.
    let others = ["dockerignore", "md", "txt", "j2", "jinja", "tmpl", "template", "erb", "in"];
    name.split('.').any(is_named) && !others.contains(&name.rsplit('.').next().unwrap_or_default())
}

pub fn find(text: &str) -> Vec<Hit<'_>> {
    let all = instructions::all(text);
    let mut hits = Vec::new();
    for instruction in &all {
        if is_broken_list(instruction) {
            hits.push(("dockerfile-broken-exec-form", instruction.source));
        }
        if instruction.keyword == "RUN" {
            let switches = tls_switches(&instruction.words);
            hits.extend(switches.map(|at| ("dockerfile-tls-verification-off", at)));
            if only_sets_up_its_shell(&instruction.words) {
                hits.push(("dockerfile-lost-shell-state", instruction.source));
            }
        }
    }
    let last_stage = all.rsplit(|it| it.keyword == "FROM").next().unwrap_or_default();
    hits.extend(baked_secrets(last_stage).map(|at| ("dockerfile-secret-in-image", at)));
    hits
}

/// Docker takes a list that is not JSON for a shell command.
fn is_broken_list(instruction: &Instruction) -> bool {
    let list = instruction.words.concat();
    matches!(instruction.keyword.as_str(), "CMD" | "ENTRYPOINT" | "RUN")
        // `[ "$a" = b ]` is the shell's test.
        && (instruction.words.first() != Some(&"[") || instruction.keyword != "RUN")
        && list.ends_with(']')
        && (list.starts_with("['") || list.starts_with("[\"") && !is_json_list(&list))
}

fn is_json_list(list: &str) -> bool {
    let unescaped = list.replace("\\\\", "").replace("\\\"", "");
    let outside_strings: Vec<&str> = unescaped.split('"').step_by(2).collect();
    matches!(&outside_strings[..], ["[", commas @ .., "]"] if commas.iter().all(|it| *it == ","))
}

/// The options with which a download stops checking certificates.
fn tls_switches<'a>(words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let commands = words.split_inclusive(|word| word.ends_with([';', '&', '|']));
    // A checksum vouches for the download by itself.
    let is_checked =
        words.iter().any(|word| matches!(*word, "sha256sum" | "sha512sum" | "--verify"));
    commands.filter(move |_| !is_checked).filter_map(|command| {
        let start = command.iter().position(|word| matches!(*word, "curl" | "wget" | "git"))?;
        let is_local = command.iter().any(|it| it.contains("//localhost") || it.contains("//127."));
        let is_switch = |word: &&str| match command[start] {
            "curl" => {
                let is_flags = word
                    .strip_prefix('-')
                    .is_some_and(|it| it.chars().all(|c| "fsSLkOJvo".contains(c)));
                *word == "--insecure" || is_flags && word.contains('k')
            }
            "wget" => *word == "--no-check-certificate",
            _ => word.eq_ignore_ascii_case("http.sslVerify=false"),
        };
        command[start..].iter().copied().find(is_switch).filter(|_| !is_local)
    })
}

fn only_sets_up_its_shell(words: &[&str]) -> bool {
    let goes_on = words.iter().any(|word| word.contains([';', '&', '|', '>']));
    !goes_on
        && match words {
            ["cd", _] | ["export", _, ..] => true,
            ["source" | ".", script] => script.ends_with("/activate"),
            _ => false,
        }
}

/// Each `ENV` name that keeps a build argument whose name says that it is a credential.
fn baked_secrets<'a>(stage: &[Instruction<'a>]) -> impl Iterator<Item = &'a str> {
    let set_by = |keyword: &'static str| {
        stage.iter().filter(move |it| it.keyword == keyword).flat_map(Instruction::assignments)
    };
    let arguments: BTreeSet<&str> = set_by("ARG").map(|(name, _)| name).collect();
    let is_secret = move |name: &str| {
        let endings = [
            "TOKEN",
            "PASSWORD",
            "SECRET",
            "SECRET_KEY",
            "PRIVATE_KEY",
            "API_KEY",
            "SECRET_ACCESS_KEY",
        ];
        arguments.contains(name)
            && endings.iter().any(|ending| name.ends_with(ending))
            // These prefixes mark values that are built into a web page anyway.
            && !["PUBLIC", "VITE_", "REACT_APP_"].iter().any(|mark| name.contains(mark))
    };
    set_by("ENV").filter(move |(_, value)| variables(value).any(&is_secret)).map(|(name, _)| name)
}
