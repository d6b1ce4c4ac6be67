use ::toml::de::{DeTable, DeValue};
use serde_json::Value;

use super::ecosystems::ALL;
use super::{Difference, Project};
use crate::{json, toml};

/// For each ecosystem, a manifest and a lockfile that lacks one of its dependencies.
const PROJECTS: [&str; 7] = [
    "{\n \"dependencies\": {\"a\": \"^1.0\", \"b\": \"2\"}, \"x\": [\"\\\"{\", {\"y\": \"//\"}]\n}\n\x0c\
     {\"packages\": {\"\": {\"dependencies\": {\n\"a\": \"^1.0\"\n}}}}\n",
    "[package]\nname = \"p\"\ndescription = \"\"\"\nIt's [big\nb = 1\n\"\"\"\n[dependencies]\na = \"1.2\" # ]\n\
     b = { version = \"0.3\", package = 'c' }\n[dev-dependencies.d]\nversion = \"1\"\n\x0c\
     [[package]]\nname = \"p\"\ndependencies = [\n \"a\",\n]\n[[package]]\nname = \"a\"\nversion = \"1.2.3\"\n",
    "[project]\ndependencies = [\n  \"A_b >= 1\", # \"x\"\n  \"c[d]; os_name == \\\"nt\\\"\",\n]\nname = '\\'\n\x0c\
     { name = \"a-b\", specifier = \">=1\" }\n",
    "[packages]\na = \"*\"\n\"b\" = {version = \"==1\"}\n[x]\na = 'y'\n'a=#' = 'z'\n\x0c{\"default\": {\"a\": {}}}\n",
    "module m\nrequire (\n\ta.io/b v1.0.0 // indirect\n)\nrequire c.io/d v2.0.0\n\x0ca.io/b v1.0.0 h1:x\n",
    "gem 'a', '~> 1.0'\ngem \"b\" # c\nif x\n  gem 'c'\nend\n\x0cDEPENDENCIES\n  a (~> 1.0)\n\n",
    "{/* c */ \"require\": {\"a/b\": \"^1\", \"c/d\": \"*\",}}\x0c{\"packages\": [{\"name\": \"a/b\"}]}\n",
];

/// The dependencies that the lockfile would lack, if all were new.
fn stale(ecosystem: usize, text: &str) -> Vec<String> {
    let (ecosystem, [manifest, lockfile]) = (&ALL[ecosystem], mangle::parts(text));
    let project = Project { manifest, lockfile, folder: "a" };
    (ecosystem.is_member)(&project);
    let is_stale = |(name, version): &(String, String)| {
        let is_stale = |old, new| (ecosystem.is_stale)(&project, &Difference { name, old, new });
        is_stale(Some(version), None);
        is_stale(Some("0"), Some(version));
        is_stale(None, Some(version))
    };
    let all = (ecosystem.dependencies)(manifest).into_iter().take(30);
    all.filter(is_stale).map(|(name, _)| name).collect()
}

#[test]
fn manifests_give_the_same_dependencies_whatever_their_line_ends() {
    let found = Vec::from_iter((0..ALL.len()).map(|at| stale(at, PROJECTS[at]).join(" ")));
    assert_eq!(found, ["b", "c d", "c", "b", "c.io/d", "b", "c/d"]);
    mangle::check(500, &PROJECTS, |text| {
        let (unix, windows) = mangle::unix_and_windows(text);
        for (at, ecosystem) in ALL.iter().enumerate() {
            stale(at, text);
            let names = |text: &str| Vec::from_iter((ecosystem.dependencies)(text).into_keys());
            assert_eq!(names(&unix).len(), names(&windows).len());
        }
    });
}

#[test]
fn json_is_read_as_serde_reads_it() {
    mangle::check(2000, &[mangle::parts::<1>(PROJECTS[0])[0]], |text| {
        let Ok(document) = serde_json::from_str::<Value>(text) else { return };
        let (found, plain) = (json::strings(text), document.to_string());
        let rewritten = json::strings(&plain);
        for (name, version) in document["dependencies"].as_object().into_iter().flatten() {
            let Some(version) = version.as_str() else { continue };
            let wanted = (vec!["dependencies", name], version);
            assert!(found.contains(&wanted) && rewritten.contains(&wanted) || has_escape(text));
        }
    });
}

/// Escapes are left as written, so only those of quotes are compared, outside the dependencies.
fn has_escape(text: &str) -> bool {
    text.replace("[\"\\\"", "").contains('\\')
}

#[test]
fn toml_has_the_keys_that_the_toml_crate_finds() {
    let samples = [1, 2, 3].map(|at| mangle::parts::<1>(PROJECTS[at])[0]);
    mangle::check(3000, &samples, |text| {
        let Ok(document) = DeTable::parse(text) else { return };
        let is_bare = |name: &str| !name.is_empty() && name.bytes().all(|c| c.is_ascii_lowercase());
        let entries = toml::entries(text);
        for entry in entries.iter().filter(|entry| is_bare(entry.table) && is_bare(entry.key)) {
            let table = document.get_ref().get(entry.table).expect("the table exists").get_ref();
            let DeValue::Table(table) = table else { continue };
            let value = table.get(entry.key).expect("the key exists").get_ref();
            if let Some(value) = value.as_str().filter(|_| !entry.value.contains(['\\', '\n'])) {
                assert_eq!(toml::strings(&entry.value).next(), Some(value));
            }
        }
        if let Some(table) = document.get_ref().get("dependencies")
            && let Some(version) = table.get_ref().get("a")
            && text[..version.span().start].ends_with("\n[dependencies]\na = ")
        {
            assert!(entries.iter().any(|entry| (entry.table, entry.key) == ("dependencies", "a")));
        }
    });
}

#[test]
fn a_very_long_list_of_requirements_is_read_once() {
    let list: String = (0..40_000).map(|number| format!("\"p{number}>=1\",\n")).collect();
    let manifest = format!("[project]\ndependencies = [\n{list}]\n");
    assert_eq!(mangle::quickly(|| (ALL[2].dependencies)(&manifest)).len(), 40_000);
}
