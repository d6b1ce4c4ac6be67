//! The order of a review with models: plan, price, ask, ground, merge, rule, check the intent.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::budget::{estimate, refusal};
use super::emily::Emily;
use super::ground::Grounder;
use super::merge::{Raised, is_same, mention_all, merge};
use super::nando::Nando;
use super::part::Part;
use super::replies::Stated;
use super::session::Session;
use super::specialists::Specialists;
use super::{Squad, triage};
use crate::change::{ChangedFile, LeftOut};
use crate::finding::{Finding, KnownSecrets, Mode, Severity};
use crate::models::{Cost, Stop};
use crate::review::context::{Library, renamed_sensitive_files};
use crate::review::pass::Pass;
use crate::review::report::{Opinion, Overturned, PlannedCall, Reason};
use crate::review::{Engine, Options};
use crate::settings::ClassifierKind;
use crate::wording::some_of;

#[derive(Default)]
pub struct Outcome {
    pub plan: Vec<PlannedCall>,
    pub estimate: Cost,
    /// The estimate was accepted, and so requests could be made.
    pub started: bool,
    pub nando_summaries: Option<Vec<String>>,
    pub emily: Option<Opinion>,
    /// Each agent and model whose answers were used, fresh or cached.
    pub heard: BTreeSet<(String, String)>,
    pub notices: Vec<String>,
}

/// The last of `passes` is the whole change. Any before it are its commits, which the specialists
/// then read in its place.
pub fn run(
    squad: &Squad,
    engine: &Engine,
    options: &Options,
    secrets: &KnownSecrets,
    passes: &mut [Pass],
) -> Outcome {
    let mut outcome = Outcome::default();
    if let Err(error) = try_run(squad, engine, options, secrets, passes, &mut outcome) {
        let whole = passes.last_mut().expect("there is a pass");
        whole.errors.push((Reason::ReviewIncomplete, Stop::unmasked(error).message));
    }
    outcome
}

fn try_run(
    squad: &Squad,
    engine: &Engine,
    options: &Options,
    secrets: &KnownSecrets,
    passes: &mut [Pass],
    outcome: &mut Outcome,
) -> Result<()> {
    engine.progress.begin("Gathering context", 0);
    let is_from_fork = engine.pull_request.is_some_and(|it| it.is_from_fork);
    let renamed = renamed_sensitive_files(passes[passes.len() - 1].change, is_from_fork);
    let changes: Vec<_> = passes.iter().map(|pass| pass.change).collect();
    let libraries = changes
        .iter()
        .map(|change| {
            Library::new(change, engine.plugins.secrets(), engine.is_ignored, &renamed, secrets)
        })
        .collect::<Result<Vec<_>>>()?;
    let sessions: Vec<Session> =
        libraries.iter().map(|library| Session::new(squad, library, engine.progress)).collect();
    let grounders = sessions.iter().map(|session| {
        Ok(Grounder::new(session.library, session.library.mask(&session.background.intent)?))
    });
    let grounders = grounders.collect::<Result<Vec<_>>>()?;
    for (pass, session) in passes.iter_mut().zip(&sessions) {
        pass.outlines.drain().for_each(|(path, outline)| session.library.adopt(&path, outline));
        let withheld = pass
            .change
            .files
            .iter()
            .filter(|file| file.left_out.is_none() && session.library.is_sensitive(&file.path));
        withheld.for_each(|file| {
            _ = pass.left_out.entry(file.path.clone()).or_insert(LeftOut::Sensitive)
        });
        if squad.is_ci
            && squad.settings.classifier == ClassifierKind::Model
            && options.mode.is_none()
            && !options.dry_run
        {
            triage::reroute(session, &mut pass.routing);
            pass.routing.cap(engine.max_mode);
        }
    }

    let last = passes.len() - 1;
    outcome.notices.extend(sessions[last].background.directives.notices.clone());
    let read = 0..last.max(1);
    let parts: Vec<Vec<Part>> =
        read.clone().map(|index| parts(&sessions[index], engine, &passes[index])).collect();
    let emily = passes[last]
        .routing
        .route
        .as_ref()
        .and_then(|route| Emily::new(&sessions[last], route.mode));
    let unread =
        Vec::from_iter(parts.iter().flatten().flat_map(Part::unread).collect::<BTreeSet<_>>());
    if !unread.is_empty() {
        outcome.notices.push(format!(
            "no agent's `modes` and `paths` cover {}, so only the offline reviewers read that",
            some_of(&unread, 5)
        ));
    }
    if emily.is_none() && squad.plan.is_some() && engine.pull_request.is_none() {
        outcome.notices.push("Emily, who holds a change to its stated intent, does not run in this mode. `--mode full` brings her in".into());
    }
    let offline: Vec<Vec<Finding>> =
        passes.iter().map(|pass| pass.all_raised().cloned().collect()).collect();
    let specialists = |index: usize| Specialists {
        session: &sessions[index],
        grounder: &grounders[index],
        parts: &parts[index],
        offline: &offline[index],
        by_commit: last > 0,
    };

    outcome.plan = read.clone().flat_map(|index| estimate(&specialists(index))).collect();
    outcome.plan.extend(emily.as_ref().and_then(Emily::estimate));
    outcome.plan.iter().for_each(|call| outcome.estimate += call.cost);
    if options.dry_run {
        return Ok(());
    }
    if let Some(refusal) = refusal(squad, engine, outcome) {
        passes[last].errors.push(refusal);
        return Ok(());
    }

    outcome.started = true;
    let fault = squad.cache.fault().filter(|_| !outcome.plan.is_empty());
    outcome
        .notices
        .extend(fault.map(|it| format!("the next review will pay for these answers again: {it}")));
    let mut prior = String::new();
    for index in read {
        review(&specialists(index), &prior, engine, &mut passes[index], outcome);
        let library = sessions[index].library;
        let shown = passes[index].findings.iter().filter(|it| !library.withholds(&it.file));
        prior.extend(shown.map(|finding| {
            format!("- {} in {}: {}\n", finding.class, finding.file, finding.title)
        }));
    }
    if let Some(emily) = emily.filter(|_| passes.iter().all(|pass| pass.stops.is_empty())) {
        check_intent(emily, &sessions[last], &grounders[last], engine, passes, outcome);
    }
    Ok(())
}

fn parts<'a>(session: &Session<'a>, engine: &Engine, pass: &Pass) -> Vec<Part<'a>> {
    let Some(route) = pass.routing.route.as_ref().filter(|_| pass.routing.error.is_none()) else {
        return Vec::new();
    };
    let is_high_risk = |file: &Arc<ChangedFile>| {
        let alone = engine.plugins.classifier.classify(std::slice::from_ref(file), &[]);
        alone.is_ok_and(|route| route.mode == Mode::Deep)
    };
    if pass.routing.chunks.is_empty() {
        return vec![Part::new(
            session,
            pass.change.description.clone(),
            route.mode,
            &pass.change.files,
            &is_high_risk,
        )];
    }
    pass.routing
        .chunks
        .iter()
        .map(|chunk| {
            Part::new(session, chunk.label.clone(), chunk.route.mode, &chunk.files, &is_high_risk)
        })
        .collect()
}

/// The specialists and then Nando, for one pass.
fn review(
    specialists: &Specialists,
    prior: &str,
    engine: &Engine,
    pass: &mut Pass,
    outcome: &mut Outcome,
) {
    let Specialists { session, grounder, parts, offline, .. } = *specialists;
    let (mut opinions, jobs) = specialists.plan();
    for (job, result) in jobs.iter().zip(specialists.run(&jobs, prior)) {
        match result {
            Ok(fresh) => opinions
                .extend(job.pieces.iter().map(|piece| (job.part, job.seat, *piece)).zip(fresh)),
            Err(stop) => {
                let part = &parts[job.part];
                pass.left_out.extend(
                    job.pieces
                        .iter()
                        .map(|piece| (part.pieces[*piece].file.path.clone(), LeftOut::Failed)),
                );
                pass.stops.push((part.roster[job.seat].0.agent.name.clone(), stop));
            }
        }
    }

    let mut raised = Vec::new();
    for ((chunk, seat, piece), opinion) in opinions {
        let agent = parts[chunk].roster[seat].0.agent;
        outcome.heard.insert((agent.name.clone(), opinion.model));
        for (stated, was_grounded) in opinion.findings {
            match grounder.ground(&stated, &agent.reviewer) {
                Ok(finding) => raised.push(Raised {
                    finding,
                    quote: stated.quote,
                    caused_by: stated.caused_by,
                    piece,
                    chunk,
                    needs: opinion.needs.clone(),
                }),
                // A cached finding about another file, whose code has since been mended.
                Err(_) if was_grounded => {}
                Err(finding) => pass.overturn(ungrounded(*finding, &stated)),
            }
        }
    }
    raised.retain_mut(|raised| !pass.dismiss(&mut raised.finding, engine));
    mention_all(&mut pass.findings, raised.iter().map(|raised| &raised.finding));
    let dismissed = pass
        .overturned
        .iter()
        .filter(|overturned| overturned.by == "user")
        .map(|overturned| &overturned.original);
    let settled: Vec<&Finding> = offline.iter().chain(dismissed).collect();

    let nando = &session.squad.agents.nando.name;
    let judgement = Nando { session, parts, offline, settled: &settled }.judge(raised);
    pass.left_out.extend(judgement.unheard.into_iter().map(|path| (path, LeftOut::Failed)));
    if !judgement.models.is_empty() {
        outcome.nando_summaries.get_or_insert_default().extend(judgement.summaries);
    }
    outcome.heard.extend(judgement.models.into_iter().map(|model| (nando.clone(), model)));
    pass.stops.extend(judgement.stops.into_iter().map(|stop| (nando.clone(), stop)));
    judgement.overturned.into_iter().for_each(|overturned| pass.overturn(overturned));
    pass.findings.extend(judgement.standing.into_iter().map(|raised| raised.finding));
}

/// Her challenge counts only through findings that are grounded.
fn check_intent(
    emily: Emily,
    session: &Session,
    grounder: &Grounder,
    engine: &Engine,
    passes: &mut [Pass],
    outcome: &mut Outcome,
) {
    engine.progress.begin("Checking the intent", 0);
    let agent = &session.squad.agents.emily;
    let standing: Vec<Finding> = passes.iter().flat_map(|pass| pass.findings.clone()).collect();
    let overturned = passes.iter().flat_map(|pass| &pass.overturned);
    let overturned: Vec<Finding> = overturned.map(|it| it.original.clone()).collect();
    let whole = passes.last_mut().expect("there is a pass");
    // What a linter says of a file may quote it.
    let shown = standing.iter().filter(|it| !session.library.withholds(&it.file)).cloned();
    let (conclusion, stated) = match emily.run(grounder, &Vec::from_iter(shown)) {
        Ok(answer) => answer,
        Err(stop) => return whole.stops.push((agent.name.clone(), stop)),
    };
    let mut findings = Vec::new();
    for stated in stated {
        match grounder.ground(&stated, &agent.reviewer) {
            Ok(finding) => findings.push(finding),
            Err(finding) => whole.overturn(ungrounded(*finding, &stated)),
        }
    }
    findings.retain_mut(|finding| !whole.dismiss(finding, engine));
    mention_all(&mut whole.findings, &findings);
    let offline = standing.iter().filter(|finding| finding.rule.is_some());
    let settled: Vec<&Finding> = offline.chain(&overturned).collect();
    let mut findings = merge(findings, |finding| finding, &settled);
    // Of hers and a colleague's on the same code, the worse one stays.
    findings.retain(|hers| {
        !standing.iter().any(|it| is_same(hers, it) && it.severity >= hers.severity)
    });
    mention_all(&mut findings, &standing);
    whole.findings.retain(|it| !findings.iter().any(|hers| is_same(hers, it)));
    let challenges = conclusion.challenges
        || findings.iter().any(|finding| finding.severity >= Severity::MustFix);
    whole.findings.extend(findings);
    outcome.emily = Some(Opinion {
        verdict: if challenges { "CHALLENGE" } else { "CONFIRM" }.into(),
        summary: conclusion.summary,
    });
    outcome.heard.insert((agent.name.clone(), conclusion.model));
}

fn ungrounded(finding: Finding, stated: &Stated) -> Overturned {
    let reason = format!("Its quote is not in the code: `{:.120}`", stated.quote.trim());
    Overturned::new(finding, "grounding", reason)
}
