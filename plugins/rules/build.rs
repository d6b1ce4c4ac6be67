//! Lists the files in `packs/`, so that adding a rule is adding a file.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=packs");
    let mut table = String::from("&[");
    for pack in sorted_children(Path::new("packs")) {
        let rules: Vec<String> =
            sorted_children(&pack).iter().map(|rule| fs::read_to_string(rule).unwrap()).collect();
        let matchers: Vec<&str> = rules.iter().map(|rule| without_examples(rule)).collect();
        write!(table, "({:?}, &{matchers:?}),", pack.file_name().unwrap()).unwrap();
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("packs.rs"), table + "]").unwrap();
}

fn sorted_children(folder: &Path) -> Vec<PathBuf> {
    let mut children: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|child| child.unwrap().path()).collect();
    children.retain(|child| {
        child.is_dir() || child.extension().is_some_and(|extension| extension == "yml")
    });
    children.sort();
    children
}

/// The examples end a rule's file, and only tests need them. Every review would parse them.
fn without_examples(rule: &str) -> &str {
    rule.split_once("\n  bad:").expect("a rule ends with its examples").0
}
