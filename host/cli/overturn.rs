//! `overturn` and `reinstate`.

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;

use super::session::Session;
use super::{Exit, terminal};
use crate::change::decode;
use crate::disk;
use crate::git::absolute;
use crate::output::{self, printable};
use crate::sandbox::Plugins;
use crate::settings::Layer;
use crate::state::events::{self, EVENTS_FILE, OVERTURNED, REINSTATED};
use crate::state::{Case, Dismissals, Event, History, Project};
use crate::wording::{count, some_of};

const STDIN_BYTES: usize = 64 << 20;
const SHORTEST_PREFIX: usize = 4;
const FINGERPRINT_DIGITS: usize = 32;

#[derive(Args)]
pub struct OverturnArguments {
    /// An id of the last review such as M1, FILE:LINE, or a fingerprint or its prefix
    #[arg(required_unless_present = "stdin", requires = "reason")]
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
    /// FILE:LINE, a fingerprint or its prefix, or the id by which it was overturned
    which: String,

    /// Why it is real after all
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

struct Records {
    session: Session,
    project: Project,
    dismissals: Dismissals,
    plugins: Plugins,
}

pub fn overturn(arguments: &OverturnArguments) -> Result<Exit> {
    let records = Records::open()?;
    let (Some(which), Some(reason)) = (&arguments.which, &arguments.reason) else {
        return records.record_tags(arguments.json);
    };
    let last = records.last_review()?;
    let case = match records.select(which, last)? {
        Some(case) => case,
        // Such as one from CI, where the review ran on another machine.
        None if which.len() == FINGERPRINT_DIGITS
            && which.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
        {
            Case { fingerprint: which.to_lowercase(), ..Case::default() }
        }
        None => bail!(
            "the last review has no finding `{which}`. Run `squad-host review`, and name one by its id, FILE:LINE or fingerprint"
        ),
    };
    let case =
        Case { by: "user".into(), reason: records.mask(reason)?, date: events::now(), ..case };
    let file = records.dismissals.add(&case)?;
    let mut log = records.project.lock(EVENTS_FILE)?;
    let is_new = !History::from_log(&log.text()?).holds("user", &case.fingerprint);
    log.append(
        is_new.then(|| Event::about(&records.project, "overturn", OVERTURNED, &case).line()),
    )?;

    let message = format!(
        "Overturned {}\nCommit {} to share this with your team and CI.\n",
        describe(&case),
        file.display()
    );
    print(arguments.json, &json!({"overturned": case, "file": file}), &message)
}

pub fn reinstate(arguments: &ReinstateArguments) -> Result<Exit> {
    let (records, which) = (Records::open()?, &arguments.which);
    let last = records.last_review()?;
    // The last review knows where a dismissed finding is now, and under which path.
    let dismissal = |case: &Case| {
        let by = |is_same: &dyn Fn(&Case) -> bool| {
            records.dismissals.all().find(|other| is_same(other)).cloned()
        };
        by(&|other| other.fingerprint == case.fingerprint)
            .or_else(|| by(&|other| case.by == "user" && other.anchor == case.anchor))
    };
    let mut overturned: Vec<Case> =
        last.into_iter().filter(|case| case.by == "nando" || dismissal(case).is_some()).collect();
    let elsewhere = records
        .dismissals
        .all()
        .filter(|case| overturned.iter().all(|other| other.fingerprint != case.fingerprint));
    overturned.extend(elsewhere.cloned().collect::<Vec<_>>());
    let case = records
        .select(which, overturned)?
        .with_context(|| format!("`{which}` is not a finding that you or Nando overturned"))?;

    let (case, next_step) = match dismissal(&case) {
        Some(dismissed) => {
            let file = records.dismissals.remove(&dismissed)?;
            (dismissed, format!("Commit the removal of {} to share this.", file.display()))
        }
        None => (case, "It stands in your next review, whatever Nando rules.".to_owned()),
    };
    let case =
        Case { reason: records.mask(arguments.reason.as_deref().unwrap_or_default())?, ..case };
    records.project.lock(EVENTS_FILE)?.append([Event::about(
        &records.project,
        "reinstate",
        REINSTATED,
        &case,
    )
    .line()])?;
    print(
        arguments.json,
        &json!({"reinstated": case}),
        &format!("Reinstated {}\n{next_step}\n", describe(&case)),
    )
}

impl Records {
    fn open() -> Result<Self> {
        let session = Session::open()?;
        let settings = session.settings(Layer::new(), false)?.settings;
        let project = session
            .project(&settings)
            .context("overturns are kept in a repository, and this is not a git working tree")?;
        let plugins = Plugins::new(&settings, &session.workspace.root, session.cache("plugins"))?;
        Ok(Self {
            dismissals: Dismissals::load(&session.workspace.root),
            session,
            project,
            plugins,
        })
    }

    fn last_review(&self) -> Result<Vec<Case>> {
        self.project.last_review(&self.session.workspace.root)
    }

    /// People paste a secret to say that it is not one, and this is about to be committed.
    fn mask(&self, text: &str) -> Result<String> {
        self.plugins.secrets().masked(text.trim())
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
            bail!("`{which}` could be any of {}. Name one by its fingerprint", some_of(&named, 6));
        }
        Ok(cases.pop())
    }

    /// A line that is already recorded is passed over, so a review's own Markdown can be piped in.
    fn record_tags(&self, as_json: bool) -> Result<Exit> {
        let input =
            disk::read_limited(std::io::stdin(), STDIN_BYTES).context("cannot read stdin")?;
        let tags = decode(&input).lines().filter_map(output::read_tag).collect::<Vec<_>>();
        let mut log = self.project.lock(EVENTS_FILE)?;
        let key = |case: &Case| {
            [&case.reviewer, &case.class, &case.finding]
                .map(|text| text.split_whitespace().collect::<String>())
        };
        let mut known: std::collections::HashSet<_> =
            History::from_log(&log.text()?).overturns().map(key).collect();
        let mut new = Vec::new();
        for [reviewer, class, finding] in &tags {
            let case = Case {
                reviewer: self.mask(reviewer)?,
                class: self.mask(class)?,
                finding: self.mask(finding)?,
                by: "nando".into(),
                ..Case::default()
            };
            new.extend(known.insert(key(&case)).then_some(case));
        }
        log.append(
            new.iter().map(|case| Event::about(&self.project, "overturn", OVERTURNED, case).line()),
        )?;
        let message = format!(
            "Recorded {}; {} already known.\n",
            count(new.len(), "overturn"),
            tags.len() - new.len()
        );
        print(
            as_json,
            &json!({"recorded": new.len(), "already_known": tags.len() - new.len()}),
            &message,
        )
    }
}

fn describe(case: &Case) -> String {
    match case.line {
        _ if case.finding.is_empty() => case.fingerprint.clone(),
        Some(line) => format!("{}:{line}: {}", case.file, case.finding),
        None => case.finding.clone(),
    }
}

fn print(as_json: bool, document: &serde_json::Value, message: &str) -> Result<Exit> {
    terminal::print(&if as_json { output::json(document) } else { printable(message) })?;
    Ok(Exit::Fine)
}
