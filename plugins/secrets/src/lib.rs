//! Finds credentials that are written in a file. `docs/secrets.md` is the manual.

mod assignments;
mod logins;
mod names;
mod placeholders;
mod prefilter;
mod private_keys;
mod providers;
mod randomness;
mod text;
mod tokens;
mod urls;
mod values;
mod wrapping;

use std::ops::Range;

use squad_sdk::reviewer::{Finding, Reviewer, Rule, Severity};
use squad_sdk::{ChangedFile, FileKind, Lines, Origin, paths};

use providers::Provider;

pub struct Secrets;

impl Reviewer for Secrets {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        Ok(scan(&file, &text))
    }

    fn rules() -> Vec<Rule> {
        let tokens = providers::SHAPES.iter().map(|shape| Kind::Token(shape.provider));
        let rule = |kind| {
            let found =
                Secret { bytes: 0..0, kind }.into_finding(&Lines::new(""), Severity::MustFix);
            Rule {
                id: found.rule,
                class: found.class,
                severity: found.severity,
                language: String::new(),
                title: found.title,
                explanation: found.detail,
                bad: String::new(),
                good: String::new(),
                has_fix: false,
                skips_tests: false,
            }
        };
        let mut all: Vec<Rule> = [Kind::PrivateKey, Kind::InUrl, Kind::Assigned]
            .into_iter()
            .chain(tokens)
            .map(rule)
            .collect();
        all.dedup_by(|a, b| a.id == b.id);
        all
    }
}

squad_sdk::reviewer!(Secrets);

/// Every secret in `text`, on changed lines or not, in order. No two findings overlap.
pub fn scan(file: &ChangedFile, text: &str) -> Vec<Finding> {
    let mut secrets = private_keys::find(text);
    add_uncovered(&mut secrets, tokens::find(text.as_bytes()));
    add_uncovered(&mut secrets, urls::find(text));
    if file.origin != Origin::Lockfile {
        add_uncovered(&mut secrets, logins::in_curl_commands(text));
        add_uncovered(&mut secrets, logins::in_netrc(&file.path, text));
        add_uncovered(&mut secrets, logins::in_pairs(text));
        add_uncovered(&mut secrets, assignments::find(file, text));
    }
    if secrets.is_empty() {
        return Vec::new();
    }

    let may_be_made_up = file.kind == FileKind::Prose || paths::is_test(&file.path);
    let guess = if may_be_made_up { Severity::Recommended } else { Severity::MustFix };
    let lines = Lines::new(text);
    let finding = |secret: Secret| {
        let is_weak = matches!(secret.kind, Kind::Assigned) && file.origin != Origin::Authored;
        secret.into_finding(&lines, if is_weak { Severity::Recommended } else { guess })
    };
    secrets.into_iter().map(finding).collect()
}

struct Secret {
    bytes: Range<usize>,
    kind: Kind,
}

enum Kind {
    PrivateKey,
    Token(Provider),
    InUrl,
    Assigned,
}

/// Adds the candidates that overlap none of `secrets`, which is in order and stays so.
fn add_uncovered(secrets: &mut Vec<Secret>, mut candidates: Vec<Secret>) {
    candidates.retain(|Secret { bytes, .. }| {
        let next = secrets.partition_point(|secret| secret.bytes.end <= bytes.start);
        secrets.get(next).is_none_or(|secret| secret.bytes.start >= bytes.end)
    });
    secrets.append(&mut candidates);
    secrets.sort_by_key(|secret| secret.bytes.start);
}

impl Secret {
    /// `guess` is the severity of a secret that only its surroundings give away.
    fn into_finding(self, lines: &Lines, guess: Severity) -> Finding {
        let (rule, what, severity, first_step) = match self.kind {
            Kind::PrivateKey => {
                ("private-key", "Private key", Severity::Blocker, "Replace the key")
            }
            Kind::Token(Provider { rule, name }) => (rule, name, Severity::Blocker, "Revoke it"),
            Kind::InUrl => ("url-credential", "URL with a credential", guess, "If real, change it"),
            Kind::Assigned => ("assigned-secret", "Likely secret", guess, "If real, change it"),
        };
        Finding {
            rule: rule.to_owned(),
            class: "hardcoded-secret".to_owned(),
            severity,
            span: lines.span(self.bytes),
            title: format!("{what} in the source"),
            detail: format!(
                "{first_step}, and load the new one from the environment or a secret store. \
                 Once committed, it stays in git history even if the line is removed."
            ),
            fix: None,
            secret: true,
            caused_by_change: false,
            subject: None,
            related: Vec::new(),
        }
    }
}
