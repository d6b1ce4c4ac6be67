//! A classifier that looks harder at `billing/`. `wit/classifier.wit` documents its records.

wit_bindgen::generate!("classifier" in "wit");

use exports::squad::plugin::classify::{Candidate, Commit, Guest, Mode, Route};

struct Plugin;

impl Guest for Plugin {
    fn classify(files: Vec<Candidate>, _commits: Vec<Commit>) -> Result<Route, String> {
        let route = |mode, rule: &str, reason| Route { mode, rule: rule.into(), reason };
        Ok(match files.iter().find(|candidate| candidate.file.path.starts_with("billing/")) {
            Some(Candidate { file, .. }) => {
                route(Mode::Deep, "billing", format!("{} handles money", file.path))
            }
            None => route(Mode::Full, "ordinary", "no file is in billing/".into()),
        })
    }
}

export!(Plugin);
