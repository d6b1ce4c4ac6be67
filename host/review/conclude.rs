//! Derives the verdict, and accounts for every file.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::pass::Pass;
use super::report::{
    ChunkReport, Chunking, CommitReport, Findings, Metadata, ModelUse, NotReviewed, Opinion,
    Overturned, Reason, Report,
};
use super::routing::RoutedChunk;
use super::squad::Outcome;
use super::{Engine, Options, Squad};
use crate::change::{Change, LeftOut};
use crate::finding::{Finding, Mode, Severity, Verdict};
use crate::models::StopKind;
use crate::state::events;
use crate::syntax::Fingerprint;
use crate::wording::{count, some_of};

/// The last pass is the whole change, and any before it are its commits.
pub(super) fn report(
    mut passes: Vec<Pass>,
    engine: &Engine,
    options: Options,
    outcome: Outcome,
) -> Report {
    passes.iter_mut().for_each(word_stops);
    let mut whole = passes.pop().expect("there is a pass");
    // If no request could be made, the models have judged no part of the change.
    let is_refused = !whole.errors.is_empty() && !outcome.started && !outcome.plan.is_empty();
    let unless_refused = |verdict| {
        if is_refused {
            Verdict::Aborted
        } else if options.dry_run {
            Verdict::Skipped
        } else {
            verdict
        }
    };

    let mut files: BTreeMap<String, Option<LeftOut>> = BTreeMap::new();
    let mut commits = Vec::new();
    for pass in &passes {
        let commit = &pass.change.commits[0];
        let subject = engine
            .plugins
            .secrets()
            .masked(commit.message.lines().next().unwrap_or_default())
            .unwrap_or_default();
        commits.push(CommitReport {
            sha: commit.sha.clone(),
            subject,
            verdict: unless_refused(verdict(pass).0),
        });
        files.extend(
            pass.change.files.iter().map(|file| (file.path.clone(), pass.why_left_out(file))),
        );
    }
    let has_commit_to_review = passes.iter().any(|pass| verdict(pass).0 != Verdict::Skipped);
    gather(&mut whole, passes);
    files.extend(
        whole.change.files.iter().map(|file| (file.path.clone(), whole.why_left_out(file))),
    );
    files
        .iter_mut()
        .for_each(|(path, reason)| *reason = whole.left_out.get(path).copied().or(*reason));

    let (verdict, reason) = match verdict(&whole) {
        (Verdict::Aborted, reason) => (Verdict::Aborted, reason),
        _ if options.dry_run => (Verdict::Skipped, Some(Reason::DryRun)),
        (Verdict::Skipped, _) if has_commit_to_review => (Verdict::Approve, None),
        decided => decided,
    };
    let chunk = |RoutedChunk { label, files, route }: &RoutedChunk| {
        let paths: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        ChunkReport {
            label: label.clone(),
            file_count: files.len(),
            verdict: unless_refused(
                whole
                    .verdict(files, route.mode, |finding| {
                        paths.contains(finding.changed_file.as_str())
                    })
                    .0,
            ),
            files: files.iter().map(|file| file.path.clone()).collect(),
            routing_mode: route.mode,
            routing_reason: route.reason.clone(),
        }
    };
    let chunks: Vec<_> = whole.routing.chunks.iter().map(chunk).collect();

    let Pass { change, routing, findings: mut standing, overturned, errors, was_scanned, .. } =
        whole;
    standing.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    let mut findings = Findings::default();
    standing.into_iter().for_each(|finding| findings.push(finding));
    let nando = outcome.nando_summaries.as_ref().map(|summaries| {
        let judged = findings
            .iter()
            .filter(|finding| finding.rule.is_none() && finding.raised_by != "emily");
        Opinion {
            verdict: Verdict::of(judged.map(|finding| finding.severity).max()).name().into(),
            summary: summaries.join(" "),
        }
    });
    let spent = engine.squad.map(|squad| squad.client.spent().0).unwrap_or_default();
    let route = routing.route.as_ref();
    Report {
        schema_version: "1",
        verdict,
        reason,
        summary: summary(reason, &findings, &overturned, change),
        routing_mode: route.map(|route| route.mode),
        routing_rule: route.map(|route| route.rule.clone()),
        routing_reason: route.map(|route| route.reason.clone()),
        routing_override: options.mode.map(|_| "user-mode"),
        findings,
        overturned_findings: overturned,
        nando,
        chunking: Chunking { chunked: !chunks.is_empty(), strategy: routing.strategy, chunks },
        commits,
        files_reviewed: files
            .iter()
            .filter(|(_, reason)| reason.is_none())
            .map(|(path, _)| path.clone())
            .collect(),
        files_not_reviewed: files
            .iter()
            .filter_map(|(path, reason)| {
                Some(NotReviewed { file: path.clone(), reason: (*reason)? })
            })
            .collect(),
        offline_reviewers: engine
            .plugins
            .reviewers
            .iter()
            .filter(|_| was_scanned)
            .map(|reviewer| reviewer.name().to_owned())
            .collect(),
        reviewers: engine.squad.map(|squad| models_used(squad, &outcome)).unwrap_or_default(),
        notices: options
            .notices
            .into_iter()
            .chain(change.notices.clone())
            .chain(routing.notice)
            .chain(outcome.notices)
            .collect(),
        errors: errors.into_iter().map(|(_, message)| message).collect(),
        metadata: Metadata {
            project: options.project,
            branch: change.branch.as_ref().and_then(|it| engine.plugins.secrets().masked(it).ok()),
            commit_sha: change.head.clone(),
            change: change.description.clone(),
            timestamp_utc: events::now(),
            file_count: files.len(),
            lines_changed: change.files.iter().map(|file| file.changed_lines()).sum(),
            duration_seconds: options.started.elapsed().as_millis() as f64 / 1000.0,
            cost_estimate_usd: if outcome.started { spent } else { outcome.estimate }.known_usd(),
        },
        spent,
        charged: engine.squad.map_or_default(|squad| squad.client.charged()),
        emily: outcome.emily,
        fixes: Vec::new(),
        backlog: Vec::new(),
        plan: if outcome.started { Vec::new() } else { outcome.plan },
    }
}

fn verdict(pass: &Pass) -> (Verdict, Option<Reason>) {
    match (pass.errors.iter().map(|(reason, _)| *reason).min(), &pass.routing.route) {
        (None, Some(route)) => {
            let modes = pass.routing.chunks.iter().map(|chunk| chunk.route.mode);
            pass.verdict(&pass.change.files, modes.fold(route.mode, Mode::max), |_| true)
        }
        (reason, _) => (Verdict::Aborted, reason.or(Some(Reason::ReviewIncomplete))),
    }
}

/// One error for each cause, however many agents it stopped.
fn word_stops(pass: &mut Pass) {
    let mut agents_by_cause: BTreeMap<(StopKind, String), Vec<String>> = BTreeMap::new();
    for (agent, stop) in pass.stops.drain(..) {
        let agents = agents_by_cause.entry((stop.kind, stop.message)).or_default();
        agents.extend((!agents.contains(&agent)).then_some(agent));
    }
    for ((kind, cause), agents) in agents_by_cause {
        let (reason, next_step) = match kind {
            StopKind::AuthMissing => (Reason::AuthMissing, ""),
            StopKind::Budget => (
                Reason::BudgetExceeded,
                ". Raise `--max-cost` or `max_tokens`; what was paid for is kept",
            ),
            StopKind::Cancelled => (Reason::ReviewIncomplete, ". Run it again to resume"),
            StopKind::TooLong if !cause.contains("max_request_tokens") => (
                Reason::ReviewIncomplete,
                ". Give the model a larger window, or lower `max_request_tokens`",
            ),
            StopKind::TooLong | StopKind::Failed => (Reason::ReviewIncomplete, ""),
        };
        pass.errors.push((
            reason,
            format!(
                "{} did not finish: {}{next_step}",
                some_of(&agents, 6),
                cause.trim_end_matches('.')
            ),
        ));
    }
}

/// Moves what the commits found into the whole. A finding that recurs is listed once, at its
/// worst, and with the end state's lines if that has it too.
fn gather(whole: &mut Pass, commits: Vec<Pass>) {
    let renames = Vec::from_iter(commits.iter().map(|pass| {
        let files = pass.change.files.iter();
        HashMap::from_iter(files.filter_map(|it| Some((it.old_path.as_deref()?, &*it.path))))
    }));
    let mut places: HashMap<_, usize> = keys(&whole.findings, &[]).into_iter().zip(0..).collect();
    for (pass, next) in commits.into_iter().zip(1..) {
        let sha = &pass.change.commits[0].sha;
        for (key, finding) in keys(&pass.findings, &renames[next..]).into_iter().zip(pass.findings)
        {
            let finding = Finding { commit: Some(sha.clone()), ..finding };
            let place = *places.entry(key).or_insert(whole.findings.len());
            match whole.findings.get_mut(place) {
                Some(listed) if finding.severity > listed.severity => *listed = finding,
                Some(_) => {}
                None => whole.findings.push(finding),
            }
        }
        pass.overturned.into_iter().for_each(|overturned| whole.overturn(overturned));
        whole.errors.extend(
            pass.errors
                .into_iter()
                .map(|(reason, error)| (reason, format!("commit {sha:.10}: {error}"))),
        );
        whole.left_out.extend(pass.left_out);
        whole.was_scanned |= pass.was_scanned;
    }
}

/// Each finding's fingerprint once its file has had these renames, and its order among those that
/// share a statement.
fn keys(findings: &[Finding], renames: &[HashMap<&str, &str>]) -> Vec<(String, usize)> {
    let mut seen: HashMap<&str, usize> = HashMap::new();
    Vec::from_iter(findings.iter().map(|Finding { file, fingerprint, anchor, .. }| {
        let path = renames.iter().fold(&**file, |path, of| of.get(path).copied().unwrap_or(path));
        let order = *seen.entry(fingerprint).and_modify(|order| *order += 1).or_default();
        match path == file {
            true => (fingerprint.clone(), order),
            false => (Fingerprint::new(path, anchor.clone()).whole, order),
        }
    }))
}

fn models_used(squad: &Squad, outcome: &Outcome) -> Vec<ModelUse> {
    let unused = |(name, model): &(String, String)| ModelUse {
        name: name.clone(),
        model: model.clone(),
        input_tokens: 0,
        output_tokens: 0,
        cached: true,
    };
    let mut uses: BTreeMap<_, _> =
        outcome.heard.iter().map(|key| (key.clone(), unused(key))).collect();
    for spent in squad.client.spent().1 {
        let used = uses.entry((spent.agent, spent.model)).or_insert_with_key(unused);
        used.input_tokens = used.input_tokens.saturating_add(spent.input_tokens);
        used.output_tokens = used.output_tokens.saturating_add(spent.output_tokens);
        used.cached = false;
    }
    let mut uses: Vec<ModelUse> = uses.into_values().collect();
    uses.sort_by_key(|used| squad.agents.reviewers().position(|agent| agent.name == used.name));
    uses
}

fn summary(
    reason: Option<Reason>,
    findings: &Findings,
    overturned: &[Overturned],
    change: &Change,
) -> String {
    let tally = |(severity, tier): (Severity, &[_])| match severity {
        Severity::Blocker | Severity::Nit => count(tier.len(), severity.name()),
        _ => format!("{} {}", tier.len(), severity.name()),
    };
    let found = findings.tiers().map(tally).collect::<Vec<_>>().join(", ");
    let so_far = if found.is_empty() { String::new() } else { format!(" So far: {found}.") };
    let for_a_person = |who: &str, noun: &str, counts: fn(&Overturned) -> bool| match overturned
        .iter()
        .filter(|it| counts(it))
        .count()
    {
        0 => String::new(),
        some => format!(" {who} overturned {}, which a person should read.", count(some, noun)),
    };
    let look = for_a_person("Nando", "blocker", Overturned::is_disputed_blocker)
        + &for_a_person("This change itself", "finding", |it| it.added_by_change);
    match reason {
        Some(Reason::NoFilesChanged) if change.files.is_empty() => {
            format!("Nothing to review in {}.", change.description)
        }
        Some(Reason::NoFilesChanged) => "No changed file is of a kind that is reviewed.".into(),
        Some(Reason::ClassifierSkipMode) => {
            format!("No findings, and this change needs no model.{look}")
        }
        Some(Reason::DryRun) => format!("This was a dry run, and nothing was sent.{so_far}"),
        Some(_) => format!("The review is incomplete.{so_far}"),
        None if found.is_empty() => format!("No findings.{look}"),
        None => format!("{found}.{look}"),
    }
}
