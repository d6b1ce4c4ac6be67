//! A reviewer that flags environment variables that code reads, and `.env.example` does not list.

use extism_pdk::{FnResult, Json, host_fn, plugin_fn};
use serde::Deserialize;
use serde_json::{Value, json};

const LIST: &str = ".env.example";
/// What comes before a variable's name in JavaScript, Python, Go and Rust.
const READS: [&str; 5] =
    ["process.env.", "os.environ[\"", "os.getenv(\"", "os.Getenv(\"", "env::var(\""];

/// The fields of `changed-file` that are needed here.
#[derive(Deserialize)]
struct ChangedFile {
    kind: String,
}

#[host_fn]
extern "ExtismHost" {
    fn squad_host(call: Json<Value>) -> Json<Value>;
}

/// The host drops findings on lines that the change did not touch.
#[plugin_fn]
pub fn review(Json((file, text)): Json<(ChangedFile, String)>) -> FnResult<Json<Vec<Value>>> {
    let mut findings = Vec::new();
    if file.kind != "Code" {
        return Ok(Json(findings));
    }
    let call = json!({"function": "repo.read", "arguments": [LIST, "New"]});
    // SAFETY: squad-host defines this function, with this signature.
    let Json(Value::String(list)) = (unsafe { squad_host(Json(call)) })? else {
        return Ok(Json(findings));
    };
    for (code, line) in text.lines().zip(1..) {
        let missing = variables(code).filter(|(_, name)| !is_listed(name, &list));
        findings.extend(missing.map(|(column, name)| finding(line, column, name)));
    }
    Ok(Json(findings))
}

/// Each name, with its column.
fn variables(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let starts =
        READS.iter().flat_map(|read| code.match_indices(read).map(|(at, _)| at + read.len()));
    starts.filter_map(|start| {
        let name = code[start..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        name.starts_with(|c: char| c.is_ascii_uppercase()).then_some((start, name))
    })
}

/// A variable that is optional may be commented out.
fn is_listed(name: &str, list: &str) -> bool {
    let assigned = list.lines().filter_map(|line| line.split_once('='));
    assigned.map(|(left, _)| left.rsplit([' ', '#']).next()).any(|listed| listed == Some(name))
}

fn finding(line: u32, column: usize, name: &str) -> Value {
    json!({
        "rule": "unlisted-variable",
        "class": "convention",
        "severity": "Recommended",
        "span": {
            "start": {"line": line, "column": column},
            "end": {"line": line, "column": column + name.len()},
        },
        "title": format!("{name} is missing from {LIST}"),
        "detail": "Whoever sets the project up from that file will not know of it.",
        "secret": false,
        "caused_by_change": false,
        "subject": name,
        "related": [],
    })
}
