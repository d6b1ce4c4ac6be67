//! `init --ci`: fills in the templates of `ci/templates`, and never overwrites a file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::files::write_in_repository;
use crate::change::{Text, decode};
use crate::disk::{self, Found};
use crate::models::{Access, Chooser};
use crate::session::variable;
use crate::settings::{Provider, Settings};

const GITHUB_REVIEW: &str = include_str!("../../ci/templates/github-review.yml");
const GITHUB_REVIEW_AND_FIX: &str = include_str!("../../ci/templates/github-review-and-fix.yml");
const GITLAB_REVIEW: &str = include_str!("../../ci/templates/gitlab-review.yml");
const GITLAB_PIPELINE: &str = include_str!("../../ci/templates/gitlab-ci.yml");

const GITHUB_FILE: &str = ".github/workflows/squad-host.yml";
const GITLAB_FILE: &str = ".gitlab/squad-host.yml";
const GITLAB_PIPELINE_FILE: &str = ".gitlab-ci.yml";
const PLACEHOLDER: &str = "YOUR_ORG/squad-host";
const FILE_BYTES: usize = 1 << 20;

#[derive(Args)]
pub struct CiFlags {
    /// Also write a workflow that reviews each pull request
    #[arg(long, value_name = "FORGE", ignore_case = true)]
    ci: Option<Forge>,

    /// Your copy of squad-host on that forge [default: the placeholder YOUR_ORG/squad-host@main]
    #[arg(long, value_name = "OWNER/NAME[@REF]", requires = "ci", value_parser = Source::parse)]
    source: Option<Source>,

    /// Have the workflow push safe fixes too
    #[arg(long, requires = "ci")]
    fix: bool,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Forge {
    Github,
    Gitlab,
}

#[derive(Clone)]
struct Source {
    project: String,
    reference: String,
}

/// The providers that a job can call.
#[derive(Default)]
struct Models {
    providers: Vec<&'static str>,
    secrets: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Pipeline {
    forge: Forge,
    files: Vec<File>,
    secrets: Vec<&'static str>,
    next_steps: Vec<String>,
}

#[derive(Serialize)]
struct File {
    file: &'static str,
    /// False if it was there already, with this text.
    written: bool,
    #[serde(skip)]
    text: String,
}

impl CiFlags {
    /// Writes nothing. `named` are the providers of the command line.
    pub fn plan(
        &self,
        root: &Path,
        settings: &Settings,
        named: &[Provider],
    ) -> Result<Option<Pipeline>> {
        let Some(forge) = self.ci else { return Ok(None) };
        let models = Models::of(settings, named)?;
        let placeholder = Source { project: PLACEHOLDER.into(), reference: "main".into() };
        let source = self.source.as_ref().unwrap_or(&placeholder);
        let (file, text) = match forge {
            Forge::Github => (GITHUB_FILE, self.github_workflow(source, &models)),
            Forge::Gitlab => (GITLAB_FILE, self.gitlab_job(source, &models)),
        };
        let mut files = vec![File::plan(root, file, text)?];
        let mut next_steps = Vec::from_iter(self.source.is_none().then(|| {
            format!("Push a copy of squad-host, which has no public address, to your forge. Replace {PLACEHOLDER} in {file} with its name.")
        }));
        let secrets = models.secrets.iter();
        let label = (!models.providers.is_empty()).then(|| {
            "Create the label `squad:approve-budget`, which lets a review exceed its budget.".into()
        });
        match forge {
            Forge::Github => {
                next_steps.extend(secrets.map(|name| format!("Add the Actions secret {name}.")));
                next_steps.extend(label);
                next_steps.push("Commit this, and run the workflow once on the default branch, so that pull requests find the binary built.".into());
            }
            Forge::Gitlab => {
                if matches!(disk::find(root, Path::new(GITLAB_PIPELINE_FILE))?, Found::Missing) {
                    files.push(File::plan(root, GITLAB_PIPELINE_FILE, GITLAB_PIPELINE.into())?);
                } else {
                    next_steps.push(format!("See that your {GITLAB_PIPELINE_FILE} has `local: {file}` under `include`, and runs merge request pipelines."));
                }
                let scopes =
                    if self.fix { "scopes `api` and `write_repository`" } else { "scope `api`" };
                let add =
                    |name: &&str| format!("Add the masked, unprotected CI/CD variable {name}");
                next_steps.push(format!(
                    "{}: a project access token with the role Developer and the {scopes}.",
                    add(&"GITLAB_TOKEN")
                ));
                next_steps.extend(secrets.map(|name| add(name) + "."));
                next_steps.extend(label);
                next_steps.push("Commit this, and open a merge request.".into());
            }
        }
        Ok(Some(Pipeline { forge, files, secrets: models.secrets, next_steps }))
    }

    fn github_workflow(&self, source: &Source, models: &Models) -> String {
        let template = if self.fix { GITHUB_REVIEW_AND_FIX } else { GITHUB_REVIEW };
        let action = format!("{}@{}", source.project, source.reference);
        let workflow = template.replace(&format!("{PLACEHOLDER}@main"), &action);
        if models.providers.is_empty() {
            return workflow;
        }
        let secret = |name: &&str| format!("{name}: ${{{{ secrets.{name} }}}}");
        let secrets: Vec<String> = models.secrets.iter().map(secret).collect();
        workflow
            .replace("# provider: anthropic", &format!("provider: {}", models.providers.join(",")))
            .replace("# env:", "env:")
            .replace(
                &format!("#   {}", secret(&"ANTHROPIC_API_KEY")),
                &format!("  {}", secrets.join("\n          ")),
            )
    }

    fn gitlab_job(&self, source: &Source, models: &Models) -> String {
        let mut job = GITLAB_REVIEW
            .replace(PLACEHOLDER, &source.project)
            .replace("REF: \"main\"", &format!("REF: \"{}\"", source.reference));
        if self.fix {
            job = job.replace("gitlab.sh\"", "gitlab.sh\" --fix --push");
        }
        if models.providers.is_empty() {
            return job;
        }
        let providers = format!("SQUAD_PROVIDERS: {}", models.providers.join(","));
        job.replace("# SQUAD_PROVIDERS: anthropic", &providers)
    }
}

impl Source {
    /// It goes into YAML as it is, so only harmless characters are let through.
    fn parse(text: &str) -> Result<Self> {
        let (project, reference) = text.split_once('@').unwrap_or((text, "main"));
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        ensure!(
            project.contains('/') && project.split('/').chain(reference.split('/')).all(is_name),
            "write it as OWNER/NAME or OWNER/NAME@REF, without the forge's address"
        );
        Ok(Self { project: project.into(), reference: reference.into() })
    }
}

impl Models {
    /// A program that the user has only in their own settings is passed over.
    fn of(settings: &Settings, named: &[Provider]) -> Result<Self> {
        let mut models = Self::default();
        for provider in Chooser::new(settings)?.providers {
            match Access::to(provider, settings, &variable)? {
                Access::Api(api) => {
                    models.providers.push(provider.name());
                    models.secrets.extend(api.key_variables.first());
                }
                Access::Program { .. } if named.contains(&provider) => bail!(
                    "the provider `{}` runs a program that a CI job does not have. Name one with an API, such as `anthropic`",
                    provider.name()
                ),
                Access::Program { .. } => {}
            }
        }
        Ok(models)
    }
}

impl File {
    fn plan(root: &Path, file: &'static str, text: String) -> Result<Self> {
        let found = disk::read(root, Path::new(file), FILE_BYTES)
            .with_context(|| format!("cannot write {file}"))?;
        ensure!(
            found.as_ref().is_none_or(|bytes| Text::new(&decode(bytes)).trim() == text.trim()),
            "{file} is there already, with other content. Edit it, or delete it and run this again"
        );
        Ok(Self { file, written: found.is_none(), text })
    }
}

impl Pipeline {
    pub fn write(&self, root: &Path) -> Result<()> {
        let mut new = self.files.iter().filter(|file| file.written);
        new.try_for_each(|File { file, text, .. }| write_in_repository(root, file, text))
    }

    pub fn lines(&self) -> Vec<String> {
        let outcome = |File { file, written, .. }: &File| {
            if *written { format!("Wrote {file}.") } else { format!("{file} is already set up.") }
        };
        let steps = self.next_steps.iter().zip(1..).map(|(step, nth)| format!("  {nth}. {step}"));
        let outcomes = self.files.iter().map(outcome);
        outcomes.chain([String::new(), "Next:".into()]).chain(steps).collect()
    }
}
