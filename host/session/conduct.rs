//! Puts an engine together from the settings, runs it, and records the result.

use anyhow::Result;

use super::{Session, is_ci, variable};
use crate::agents::Agents;
use crate::change::Change;
use crate::linters::Linters;
use crate::models::{Cancel, Chooser, Client, Cost};
use crate::review::{
    self, Engine, Occasion, Options, Patterns, Progress, PullRequestOverturns, Report, Squad, Steps,
};
use crate::sandbox::Plugins;
use crate::settings::Settings;
use crate::state::{Cache, Directives, Dismissals, Project};
use crate::wording::some_of;

/// One review, as a front end asks for it.
pub struct Commission<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
    pub progress: &'a dyn Progress,
    pub occasion: Occasion,
    pub cancel: Cancel,
    /// Nothing for a review with no model.
    pub models: Option<ModelTerms>,
    pub pull_request: Option<&'a PullRequestOverturns>,
}

#[derive(Default)]
pub struct ModelTerms {
    pub no_cache: bool,
    /// What the change is held to, beside its commit messages.
    pub plan: Option<String>,
    /// How a cost over the budget is accepted, if not by a flag.
    pub approval: Option<String>,
}

impl Commission<'_> {
    /// With the report comes what counted against the budget.
    pub fn run(
        &self,
        change: &Change,
        steps: Steps,
        mut options: Options,
    ) -> Result<(Report, Cost)> {
        let Self { session, settings, plugins, progress, occasion, .. } = *self;
        let root = &session.workspace.root;
        let dismissals = Dismissals::load(&*session.steering());
        let chooser = self.models.as_ref().map(|_| Chooser::new(settings)).transpose()?;
        let squad = (chooser.as_ref().zip(self.models.as_ref()))
            .map(|(chooser, terms)| self.assemble(chooser, terms, &dismissals))
            .transpose()?;
        options.notices.extend(dismissals.notices.clone());
        options.notices.extend(squad.iter().flat_map(|squad| {
            [&squad.agents.notices[..], &squad.client.notices, &squad.memory.notices].concat()
        }));

        options.notices.extend(unknown_rules(settings, plugins)?);
        let linters = || Linters::new(settings, root, plugins, self.cancel.clone());
        let linters = (occasion != Occasion::Save).then(linters).transpose()?;
        let is_ignored = &settings.ignorer()?;
        let engine = Engine {
            plugins,
            linters: linters.as_ref(),
            squad: squad.as_ref(),
            dismissals: &dismissals,
            pull_request: self.pull_request,
            max_mode: settings.max_mode,
            is_ignored,
            progress,
        };
        let project = session.project(settings).filter(|_| !options.dry_run);
        // A failure to write shows when the result is recorded.
        let start = |project: &Project| {
            let _ = review::record_start(change, occasion, project);
            session
                .user
                .iter()
                .for_each(|user| user.remember_repository(session.workspace.main_root()));
        };
        // A review on save counts only if it turns out to ask a model.
        let starts_now = occasion != Occasion::Save && !change.files.is_empty();
        project.iter().filter(|_| starts_now).for_each(start);
        let mut report = review::review(change, steps, &engine, options);
        match session.reminders(change, plugins) {
            Ok(items) => report.backlog = items,
            Err(error) => report.notices.push(format!("the backlog is not shown: {error:#}")),
        }

        let is_recorded = report.metadata.file_count > 0
            && (occasion == Occasion::CommandLine || !self.cancel.is_cancelled())
            && (occasion != Occasion::Save || !report.reviewers.is_empty());
        if let Some(project) = project.filter(|_| is_recorded) {
            if !starts_now {
                start(&project);
            }
            let mut fallbacks =
                squad.iter().flat_map(|squad| squad.client.fallbacks()).collect::<Vec<_>>();
            fallbacks.iter_mut().for_each(|fallback| {
                fallback.reason = plugins.secrets().masked(&fallback.reason).unwrap_or_default()
            });
            // A read-only checkout still gets its review.
            let failure = review::record(&report, occasion, &fallbacks, &project, root)
                .and_then(|()| review::keep(&report, change, &project, root))
                .err();
            report
                .notices
                .extend(failure.map(|error| format!("this review was not recorded: {error:#}")));
        }
        let Some(squad) = squad else { return Ok((report, Cost::default())) };
        if report.reviewers.iter().any(|used| !used.cached) {
            squad.cache.prune();
        }
        Ok((report, squad.client.charged()))
    }

    fn assemble<'a>(
        &'a self,
        chooser: &'a Chooser,
        terms: &ModelTerms,
        dismissals: &Dismissals,
    ) -> Result<Squad<'a>> {
        let Self { session, settings, plugins, .. } = *self;
        let mut memory = session.project(settings).map(|it| it.memory()).unwrap_or_default();
        let patterns = session.steering_patterns().unwrap_or_else(|error| {
            memory.notices.push(format!("{error:#}"));
            Vec::new()
        });
        Ok(Squad {
            agents: Agents::load(&*session.steering())?,
            client: Client::new(
                chooser,
                settings,
                &plugins.adapter,
                &variable,
                self.cancel.clone(),
            )?,
            cache: if terms.no_cache { Cache::default() } else { session.cache("answers") },
            memory,
            patterns: Patterns::new(&patterns),
            directives: Directives::load(&*session.steering()),
            history: session.history(settings, dismissals),
            is_ci: is_ci(),
            chooser,
            settings,
            plan: terms.plan.clone(),
            approval: terms.approval.clone(),
        })
    }
}

/// A misspelt name would quietly change nothing. A linter's codes are not known until it runs.
fn unknown_rules(settings: &Settings, plugins: &Plugins) -> Result<Option<String>> {
    if settings.rules.is_empty() || !settings.linters.is_empty() {
        return Ok(None);
    }
    let all = plugins.all_rules()?;
    let known = || {
        all.iter()
            .flat_map(|rule| [rule.id.as_str(), &rule.class])
            .chain(plugins.reviewers.iter().map(|it| it.name()))
    };
    let names = settings.rules.iter().flat_map(|setting| &setting.names);
    let unknown: Vec<_> = names
        .filter(|name| !known().any(|known| known.eq_ignore_ascii_case(name.trim())))
        .collect();
    Ok((!unknown.is_empty()).then(|| {
        format!(
            "the `rules` setting names {}, which `squad-host rules` does not list",
            some_of(&unknown, 5)
        )
    }))
}
