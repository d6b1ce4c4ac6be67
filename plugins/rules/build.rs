//! Turns the files in `packs/` into a table, so that adding a rule is adding a file and the plugin
//! reads no YAML when it runs.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use yaml_rust2::YamlLoader;

fn main() {
    println!("cargo::rerun-if-changed=packs");
    let mut table = String::from("&[");
    for file in sorted_children(Path::new("packs")).iter().flat_map(|pack| sorted_children(pack)) {
        let entry = entry(&file).unwrap_or_else(|problem| panic!("{}: {problem}", file.display()));
        writeln!(table, "{entry},").unwrap();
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

/// The source of a `catalogue::Entry`.
fn entry(file: &Path) -> Result<String, String> {
    let source = fs::read_to_string(file).map_err(|error| error.to_string())?;
    let documents = YamlLoader::load_from_str(&source).map_err(|error| error.to_string())?;
    let [rule] = &documents[..] else { return Err("a file holds one rule".into()) };
    let metadata = &rule["metadata"];

    let mut fields = String::new();
    for (field, key, value) in [
        ("id", "id", &rule["id"]),
        ("title", "message", &rule["message"]),
        ("explanation", "note", &rule["note"]),
        ("class", "metadata.class", &metadata["class"]),
        ("bad", "metadata.bad", &metadata["bad"][0]),
        ("good", "metadata.good", &metadata["good"][0]),
    ] {
        let text = value.as_str().ok_or(format!("`{key}` is missing"))?;
        write!(fields, "{field}: {text:?}, ").unwrap();
    }
    let severity = match rule["severity"].as_str() {
        Some("blocker") => "Blocker",
        Some("error") => "MustFix",
        Some("warning") => "Recommended",
        _ => "Nit",
    };
    let words = metadata["words"].as_vec().into_iter().flatten();
    let words: Vec<&str> =
        words.map(|word| word.as_str().ok_or("quote each word")).collect::<Result<_, _>>()?;
    // The examples end a rule's file. Every review would parse them.
    let (matcher, _) = source.split_once("\n  bad:").ok_or("a rule ends with its examples")?;
    Ok(format!(
        "Entry {{ {fields}pack: {:?}, severity: Severity::{severity}, has_fix: {}, \
         skips_tests: {}, skips_scripts: {}, searches_file: {}, words: &{words:?}, \
         matcher: {:?} }}",
        file.parent().and_then(Path::file_name).unwrap_or_default(),
        !rule["fix"].is_badvalue(),
        metadata["tests"].as_str() == Some("skip"),
        metadata["scripts"].as_str() == Some("skip"),
        metadata["searches"].as_str() == Some("file"),
        if rule["rule"].is_badvalue() { "" } else { matcher },
    ))
}
