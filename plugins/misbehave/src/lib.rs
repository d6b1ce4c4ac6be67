//! A fixture for the sandbox's tests. It is built once for each world, and does the wrong thing that a
//! changed file is named after.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

use squad_sdk::chunker::{Chunk, ChunkPlan, Chunker, Split, Strategy, manifests};
use squad_sdk::classifier::{Candidate, Classifier, Commit, Mode, Route};
use squad_sdk::reviewer::{Finding, Reviewer, Severity, repo, syntax};
use squad_sdk::{ChangedFile, Position, Span};

pub struct Misbehave;

/// What any world can do wrong.
fn misbehave(path: &str) -> Result<(), String> {
    match path.split('.').next().unwrap_or_default() {
        "trap" => panic!("on purpose"),
        "loop" => loop {
            black_box(());
        },
        "hog" => loop {
            black_box(Vec::<u8>::with_capacity(32 << 20).leak());
        },
        "recurse" => misbehave(black_box(path)).map(black_box).map_err(black_box),
        "refuse" => Err("it is not in the mood".into()),
        _ => Ok(()),
    }
}

impl Classifier for Misbehave {
    fn classify(files: Vec<Candidate>, _: Vec<Commit>) -> Result<Route, String> {
        files.iter().try_for_each(|candidate| misbehave(&candidate.file.path))?;
        let reason =
            if files[0].file.path.starts_with("no-reason") { "" } else { "the fixture says so" };
        Ok(Route { mode: Mode::Deep, rule: "fixture".into(), reason: reason.into() })
    }
}

impl Chunker for Misbehave {
    fn plan(mut files: Vec<String>) -> Result<ChunkPlan, String> {
        files.iter().try_for_each(|path| misbehave(path))?;
        let is_named =
            |files: &[String], name: &str| files.iter().any(|path| path.starts_with(name));
        files.retain(|path| !path.starts_with("drop"));
        files.extend(is_named(&files, "repeat").then(|| files[0].clone()));
        files.extend(is_named(&files, "invent").then(|| "imaginary.py".to_owned()));
        let notice = format!("read {:?}", ["package.json", "private.txt"].map(manifests::read));
        let chunks = vec![Chunk { label: "all".into(), files }];
        Ok(ChunkPlan {
            split: Some(Split { strategy: Strategy::PathSegment, chunks }),
            notice: Some(notice),
        })
    }
}

impl Reviewer for Misbehave {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        misbehave(&file.path)?;
        let span = |from: (u32, u32), to: (u32, u32)| Span {
            start: Position { line: from.0, column: from.1 },
            end: Position { line: to.0, column: to.1 },
        };
        let start = span((1, 0), (1, 0));
        let (span, title) = match file.path.split('.').next().unwrap_or_default() {
            "past-the-end" => (span((999, 0), (999, 1)), "Past the end".to_owned()),
            "backwards" => (span((1, 2), (1, 1)), "Backwards".to_owned()),
            "bad-rule" => (start, format!("{:?}", syntax::match_rules(&[text])?)),
            "count" => (start, format!("call {}", CALLS.fetch_add(1, Ordering::Relaxed) + 1)),
            "echo" => (start, text),
            "read" => (
                start,
                format!(
                    "{:?}",
                    text.lines().map(|path| repo::read(path, repo::Side::New)).collect::<Vec<_>>()
                ),
            ),
            _ => return Ok(Vec::new()),
        };
        Ok(vec![Finding {
            rule: "fixture".into(),
            class: "fixture".into(),
            severity: Severity::Nit,
            span,
            detail: title.clone(),
            fix: Some(title.clone()),
            title,
            secret: false,
            caused_by_change: false,
            subject: None,
            related: Vec::new(),
        }])
    }
}

#[cfg(feature = "classifier")]
squad_sdk::classifier!(Misbehave);
#[cfg(feature = "chunker")]
squad_sdk::chunker!(Misbehave);
#[cfg(feature = "reviewer")]
squad_sdk::reviewer!(Misbehave);
