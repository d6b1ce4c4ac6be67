//! Chooses the fixes that may be applied, and works out each file with them, in memory.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;

use crate::change::{Text, decode, limits, splice};
use crate::disk;
use crate::finding::{Finding, Severity, is_security_class};
use crate::git::fold_case;
use crate::review::FixOutcome;
use crate::syntax::{Language, Tree};

/// These say what CI and the review itself do, so only a person changes them.
const STEERING: [&str; 6] = [
    ".github/actions/",
    ".github/workflows/",
    ".gitlab/",
    ".gitlab-ci.yml",
    ".review-squad/",
    ".squad/",
];

/// A fix that is not applied, and why.
pub(super) type Rejected<'a> = (&'a Finding, FixOutcome, String);

#[derive(Default)]
pub(super) struct Draft<'a> {
    /// Worst first. No two share a line.
    pub fixes: Vec<&'a Finding>,
    pub rejected: Vec<Rejected<'a>>,
    /// By path, each file as it was found.
    pub originals: BTreeMap<&'a str, Vec<u8>>,
}

impl<'a> Draft<'a> {
    /// `findings` have fixes, and the worst comes first.
    pub fn new(root: &Path, findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut draft = Self::default();
        let mut by_file: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
        for finding in findings {
            match objection(finding) {
                Some(reason) => draft.rejected.push((finding, FixOutcome::Left, reason.into())),
                None => by_file.entry(&finding.file).or_default().push(finding),
            }
        }
        by_file.into_iter().for_each(|(path, findings)| draft.add(root, path, findings));
        draft.fixes.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        draft
    }

    /// A file with those of `fixes` that are for it.
    pub fn fixed(&self, path: &str, fixes: &[&Finding]) -> Vec<u8> {
        let own: Vec<_> = fixes.iter().copied().filter(|fix| fix.file == path).collect();
        with_fixes(&self.originals[path], &own).expect("each fix was tried on this file")
    }

    /// A unified diff. It has no context, since other lines may hold a secret.
    pub fn patch(&self) -> String {
        let diff = |(path, original): (&&str, &Vec<u8>)| {
            let [old, new] = [original, &self.fixed(path, &self.fixes)].map(|it| text(it));
            let mut options = diffy::DiffOptions::new();
            options.set_context_len(0).set_original_filename(format!("a/{path}"));
            options.set_modified_filename(format!("b/{path}")).create_patch(&old, &new).to_string()
        };
        self.originals.iter().map(diff).collect()
    }

    fn add(&mut self, root: &Path, path: &'a str, findings: Vec<&'a Finding>) {
        let original = disk::read(root, Path::new(path), limits::FILE_BYTES).ok().flatten();
        let original = original.unwrap_or_default();
        let (on_disk, mut apart) = (text(&original), Vec::<&Finding>::new());
        for finding in findings {
            let overlaps =
                |it: &&Finding| it.line <= finding.end_line && finding.line <= it.end_line;
            let reason = if finding.source.as_ref() != Some(&on_disk) {
                "the file in the working tree is not the one that was reviewed"
            } else if apart.iter().any(overlaps) {
                "another fix changes the same lines"
            } else if with_fixes(&original, &[finding]).is_none() {
                "the file's encoding is not known"
            } else {
                apart.push(finding);
                continue;
            };
            self.rejected.push((finding, FixOutcome::Left, reason.into()));
        }
        let parses = |fixes: &[&Finding]| {
            with_fixes(&original, fixes).is_some_and(|fixed| parses(path, &text(&fixed)))
        };
        if !apart.is_empty() && !parses(&apart) {
            let (outcome, reason) = if parses(&[]) {
                (FixOutcome::Undone, "with it, the file does not parse")
            } else {
                (FixOutcome::Left, "the file does not parse, with it or without")
            };
            let mut sound = Vec::new();
            for finding in apart {
                sound.push(finding);
                if !parses(&sound) {
                    self.rejected.extend(sound.pop().map(|it| (it, outcome, reason.into())));
                }
            }
            apart = sound;
        }
        self.originals.extend((!apart.is_empty()).then_some((path, original)));
        self.fixes.extend(apart);
    }
}

fn objection(finding: &Finding) -> Option<&'static str> {
    let mut reviewers = finding.also_raised_by.iter().chain([&finding.raised_by]);
    if finding.severity == Severity::Blocker {
        Some("a blocker is left to a person")
    } else if reviewers.any(|name| name.starts_with("jared")) || is_security_class(&finding.class) {
        Some("Jared's fixes and security fixes are left to a person")
    } else if STEERING.iter().any(|start| fold_case(&finding.file).starts_with(start)) {
        Some("a file that steers CI or the review is left to a person")
    } else {
        None
    }
}

fn with_fixes(original: &[u8], fixes: &[&Finding]) -> Option<Vec<u8>> {
    let fixes = fixes.iter().map(|it| Some((it.line?..=it.end_line?, it.fix.as_deref()?)));
    let mut fixes = fixes.collect::<Option<Vec<_>>>()?;
    fixes.sort_by_key(|(lines, _)| *lines.start());
    splice(original, &fixes)
}

fn text(bytes: &[u8]) -> Text {
    Text::new(&decode(bytes))
}

/// A kind of file that has no parser here passes.
fn parses(path: &str, text: &str) -> bool {
    match path.to_lowercase().rsplit('.').next() {
        _ if Language::of(path).is_some() => Tree::of(path, text)
            .is_some_and(|tree| tree.first_error().is_none() && !tree.is_misindented()),
        Some("json") if serde_json::from_str::<IgnoredAny>(text).is_ok() => true,
        // Only a file with comments gets the lenient parser.
        Some("json" | "jsonc") => {
            text.lines().any(|line| line.trim_start().starts_with(['/', '*']))
                && jsonc_parser::parse_to_value(text, &Default::default()).is_ok()
        }
        Some("yaml" | "yml") => serde_saphyr::from_multiple::<IgnoredAny>(text).is_ok(),
        _ => true,
    }
}
