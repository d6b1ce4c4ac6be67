//! `overturn` and `reinstate`.

mod tags;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::disk;
use crate::git::absolute;
use crate::session::{Rulings, Session};
use crate::settings::Layer;
use crate::state::{Case, is_fingerprint};
use crate::wording::some_of;

const MOST_NAMED: usize = 6;
const SHORTEST_PREFIX: usize = 4;

#[derive(Args)]
pub struct OverturnArguments {
    /// An id of the last review such as M1, FILE:LINE, or a fingerprint or its prefix
    #[arg(value_name = "FINDING", required_unless_present = "stdin", requires = "reason")]
    which: Option<String>,

    /// Why it is a false positive; the reviewer learns from this
    #[arg(long, value_name = "TEXT", requires = "which")]
    reason: Option<String>,

    /// Record each `REVIEWER: … | CLASS: … | FINDING: …` line of stdin as an overturn by a model
    #[arg(long, conflicts_with = "which")]
    stdin: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct ReinstateArguments {
    /// FILE:LINE, a fingerprint or its prefix, or its id if no review has run since it was overturned
    #[arg(value_name = "FINDING")]
    which: String,

    /// Why it is real after all
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

struct Records<'a> {
    session: &'a Session,
    rulings: Rulings<'a>,
}

pub fn overturn(arguments: &OverturnArguments) -> Result<Exit> {
    Records::with(|records| overturn_in(records, arguments))
}

pub fn reinstate(arguments: &ReinstateArguments) -> Result<Exit> {
    Records::with(|records| reinstate_in(records, arguments))
}

fn overturn_in(records: &Records, arguments: &OverturnArguments) -> Result<()> {
    let (Some(which), Some(reason)) = (&arguments.which, &arguments.reason) else {
        return tags::record(&records.rulings, arguments.json);
    };
    let last = records.last_review()?;
    let case = match records.select(which, last)? {
        Some(case) => case,
        // Such as one from CI, where the review ran on another machine.
        None if is_fingerprint(which) => {
            Case { fingerprint: which.to_lowercase(), ..Case::default() }
        }
        None => bail!(
            "the last review has no finding `{which}`. Run `squad-host review`, and name one by its id, FILE:LINE or fingerprint"
        ),
    };
    let (case, file) = records.rulings.overturn(case, reason)?;
    let message = format!(
        "Overturned {}\nCommit {} to share this with your team and CI.\n",
        describe(&case),
        file.display()
    );
    terminal::tell(arguments.json, &json!({"overturned": case, "file": file}), &message)
}

fn reinstate_in(records: &Records, arguments: &ReinstateArguments) -> Result<()> {
    let (dismissals, which) = (&records.rulings.dismissals, &arguments.which);
    let last = records.last_review()?;
    // The last review knows where a dismissed finding is now, and under which path.
    let dismissal = |case: &Case| {
        let by = |is_same: &dyn Fn(&Case) -> bool| {
            dismissals.all().find(|other| is_same(other)).cloned()
        };
        by(&|other| other.fingerprint == case.fingerprint)
            .or_else(|| by(&|other| case.by == "user" && other.anchor == case.anchor))
    };
    let mut overturned: Vec<Case> = last
        .into_iter()
        .filter(|case| ["nando", "user"].contains(&&*case.by) || dismissal(case).is_some())
        .collect();
    let elsewhere = dismissals
        .all()
        .filter(|case| overturned.iter().all(|other| other.fingerprint != case.fingerprint));
    overturned.extend(elsewhere.cloned().collect::<Vec<_>>());
    let named: Vec<String> = overturned.iter().map(name_with_place).collect();
    let Some(case) = records.select(which, overturned)? else {
        let choice = if named.is_empty() {
            "There is none".into()
        } else {
            format!("Those are {}", some_of(&named, MOST_NAMED))
        };
        bail!("`{which}` is not a finding that you or Nando overturned. {choice}");
    };

    if case.by == "user" && dismissal(&case).is_none() {
        bail!(
            "`{which}` has no dismissal to remove. If a `squad-ignore` comment overturns it, delete that"
        );
    }
    let reason = arguments.reason.as_deref().unwrap_or_default();
    let (case, next_step) = records.rulings.reinstate(dismissal(&case).unwrap_or(case), reason)?;
    terminal::tell(
        arguments.json,
        &json!({"reinstated": case}),
        &format!("Reinstated {}\n{next_step}\n", describe(&case)),
    )
}

impl Records<'_> {
    fn with(work: impl FnOnce(&Records) -> Result<()>) -> Result<Exit> {
        let session = &Session::open()?;
        let settings = session.settings(Layer::new(), false)?.settings;
        let plugins = session.plugins(&settings)?;
        work(&Records { session, rulings: Rulings::open(session, &settings, &plugins)? })?;
        Ok(Exit::Fine)
    }

    fn last_review(&self) -> Result<Vec<Case>> {
        self.rulings.project.last_review(&self.session.workspace.root)
    }

    fn select(&self, which: &str, mut cases: Vec<Case>) -> Result<Option<Case>> {
        let place =
            which.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse::<u32>().ok()?)));
        let from_here = place.and_then(|(path, _)| {
            self.session.workspace.relative(&absolute(&self.session.folder, path.as_ref()))
        });
        let from_here = from_here.map(|path| disk::report_name(&path));
        let has_id = cases.iter().any(|case| case.id.eq_ignore_ascii_case(which));
        cases.retain(|case| match place {
            Some((path, line)) => {
                (case.file == path || Some(&case.file) == from_here.as_ref())
                    && (case.line..=case.end_line).contains(&Some(line))
            }
            None if has_id && !which.is_empty() => case.id.eq_ignore_ascii_case(which),
            None => {
                which.len() >= SHORTEST_PREFIX
                    && case.fingerprint.starts_with(&which.to_lowercase())
            }
        });
        cases.dedup_by(|a, b| a.fingerprint == b.fingerprint);
        if cases.len() > 1 {
            let named: Vec<String> = cases
                .iter()
                .map(|case| format!("{:.12} ({})", case.fingerprint, case.class))
                .collect();
            bail!(
                "`{which}` could be any of {}. Name one by its fingerprint",
                some_of(&named, MOST_NAMED)
            );
        }
        Ok(cases.pop())
    }
}

fn name_with_place(case: &Case) -> String {
    let place = case.line.map(|line| format!(" at {}:{line}", case.file));
    format!("{:.12}{}", case.fingerprint, place.unwrap_or_default())
}

fn describe(case: &Case) -> String {
    match case.line {
        _ if case.finding.is_empty() => case.fingerprint.clone(),
        Some(line) => format!("{}:{line}: {}", case.file, case.finding),
        None => case.finding.clone(),
    }
}
