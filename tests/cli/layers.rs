//! The source keeps to the code map in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::support::PROJECT;

/// The top module of each file in `host/`, its path, and its text without its unit tests.
fn sources() -> Vec<(String, String, String)> {
    let host = Path::new(PROJECT).join("host");
    let files = ignore::Walk::new(&host).flatten().map(ignore::DirEntry::into_path);
    let source = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&host).unwrap().to_str().unwrap().replace('\\', "/");
        let module = path.split(['/', '.']).next().unwrap().to_owned();
        let text = fs::read_to_string(&file).unwrap();
        (module, path, text.split("#[cfg(test)]").next().unwrap().to_owned())
    };
    let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(source);
    sources.filter(|(module, ..)| !["lib", "main"].contains(&&**module)).collect()
}

#[test]
fn imports_go_down_the_map_or_rightwards() {
    let page = fs::read_to_string(format!("{PROJECT}/docs/architecture.md")).unwrap();
    let rows = page.split("| Module |").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let cells = rows.filter_map(|row| row.strip_prefix("| `")?.split("` |").next());
    let order: Vec<&str> = cells.flat_map(|cell| cell.split("`, `")).collect();
    let rank = |module: &str| {
        order
            .iter()
            .position(|it| *it == module)
            .unwrap_or_else(|| panic!("`{module}` is not on the map"))
    };
    let import = Regex::new(r"\bcrate::(\w+|\{[\w, ]*\})").unwrap();
    for (module, path, text) in sources() {
        let own = rank(&module);
        for found in import.captures_iter(&text) {
            for used in found[1].trim_matches(['{', '}']).split(", ") {
                assert!(rank(used) >= own, "{path} imports `{used}`, which is above it");
            }
        }
    }
}

#[test]
fn each_outside_world_has_one_module() {
    let owners = [
        (r"\bwasmtime\w*::", "sandbox"),
        (r"\btower_lsp::", "lsp"),
        (r"\baxum::", "dashboard"),
        (r"\b(tree_sitter|ast_grep_\w+)::", "syntax"),
        (r"cfg!?\(.*\b(unix|windows|target_os)\b|std::os::", "platform"),
    ];
    let sources = sources();
    for (sign, owner) in owners {
        let sign = Regex::new(sign).unwrap();
        let users = sources.iter().filter(|(_, _, text)| sign.is_match(text));
        let (own, others): (Vec<_>, Vec<_>) = users.partition(|(module, ..)| module == owner);
        let others: Vec<&str> = others.iter().map(|(_, path, _)| path.as_str()).collect();
        assert!(
            !own.is_empty() && others.is_empty(),
            "only `{owner}` may have `{sign}`: {others:?}"
        );
    }
}
