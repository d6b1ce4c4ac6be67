//! The formats that many linters can print.

use std::collections::BTreeMap;

use serde_json::Value;
use squad_sdk::linter::{Diagnostic, Reading, Unit};

use crate::json::{TOP, items, level_of, parse, point, required, text};

const RESULT_KEYS: [&str; 3] = ["diagnostics", "severity", "source"];

pub fn sarif(output: &str) -> Result<Reading, String> {
    let log = parse(output)?;
    let mut reading = Reading { diagnostics: Vec::new(), failure: None };
    for run in required(&log["runs"], "runs")? {
        if items(&run["invocations"]).iter().any(|it| it["executionSuccessful"] == false) {
            reading.failure = Some("its log says that it did not succeed".into());
        }
        let is_live = |result: &&Value| {
            matches!(result["kind"].as_str(), None | Some("fail"))
                && items(&result["suppressions"]).iter().all(|it| it["status"] == "rejected")
        };
        let results = required(&run["results"], "results")?.iter().filter(is_live);
        let rules = items(&run["tool"]["driver"]["rules"]);
        let by_id: BTreeMap<_, _> =
            rules.iter().rev().map(|rule| (rule["id"].as_str(), rule)).collect();
        reading.diagnostics.extend(results.map(|result| {
            let by_index = result["ruleIndex"].as_u64().and_then(|index| rules.get(index as usize));
            let rule = by_index.or_else(|| by_id.get(&result["ruleId"].as_str()).copied());
            sarif_result(run, rule.unwrap_or(&Value::Null), result)
        }));
    }
    Ok(reading)
}

fn sarif_result(run: &Value, rule: &Value, result: &Value) -> Diagnostic {
    let place = &result["locations"][0]["physicalLocation"];
    let (file, region) = (&place["artifactLocation"], &place["region"]);
    let listed = file["index"].as_u64().map(|index| &run["artifacts"][index as usize]["location"]);
    let either = |first: &'_ Value, second: &'_ Value| {
        if first.is_null() { second.clone() } else { first.clone() }
    };
    Diagnostic {
        path: without_escapes(&text(&either(&file["uri"], &listed.unwrap_or(file)["uri"]))),
        start: point(&region["startLine"], &region["startColumn"]).unwrap_or(TOP),
        end: point(&either(&region["endLine"], &region["startLine"]), &region["endColumn"]),
        unit: if run["columnKind"] == "utf16CodeUnits" { Unit::Utf16 } else { Unit::Characters },
        level: level_of(&either(&result["level"], &rule["defaultConfiguration"]["level"])),
        code: text(&either(&result["ruleId"], &rule["id"])),
        message: text(&result["message"]["text"]),
        help: text(&rule["helpUri"]),
    }
}

/// A relative reference is a URI too. The host reads those that start with `file:`.
pub fn without_escapes(uri: &str) -> String {
    if uri.starts_with("file:") {
        return uri.to_owned();
    }
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy_owned(bytes)
}

/// One document, or one diagnostic a line.
pub fn rdjson(output: &str) -> Result<Reading, String> {
    let mut diagnostics = Vec::new();
    for document in serde_json::Deserializer::from_str(output).into_iter::<Value>() {
        let document = document.map_err(|error| error.to_string())?;
        let all = match &document {
            Value::Object(one) if one.contains_key("location") => std::slice::from_ref(&document),
            // Protobuf leaves out a list that is empty.
            Value::Object(all) if all.keys().all(|key| RESULT_KEYS.contains(&key.as_str())) => {
                items(&document["diagnostics"])
            }
            _ => return Err("it is neither a result nor a diagnostic".into()),
        };
        // The format counts bytes, but Ruff does not.
        let unit =
            if document["source"]["name"] == "ruff" { Unit::Characters } else { Unit::Bytes };
        diagnostics.extend(all.iter().map(|one| {
            let (start, end) =
                (&one["location"]["range"]["start"], &one["location"]["range"]["end"]);
            Diagnostic {
                path: text(&one["location"]["path"]),
                start: point(&start["line"], &start["column"]).unwrap_or(TOP),
                end: point(&end["line"], &end["column"]),
                unit,
                level: level_of(one.get("severity").unwrap_or(&document["severity"])),
                code: text(&one["code"]["value"]),
                message: text(&one["message"]),
                help: text(&one["code"]["url"]),
            }
        }));
    }
    Ok(Reading { diagnostics, failure: None })
}
