//! Starts a task's agent in its worktree, and hears its last words.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tokio::process::Command;

use super::message::Message;
use super::{Run, Task, prompt};
use crate::finding::Mode;
use crate::git::absolute;
use crate::linters::confined;
use crate::models::{Access, Chooser, tokens_in};
use crate::platform::SHELL_TAKES_ARGUMENTS;
use crate::process::{self, Ended, Output, SHELL};
use crate::sandbox::{ProgramOutput, Prompt, Request, Response, Target, Work};
use crate::session::variable;
use crate::settings::{Provider, Settings};

const OUTPUT_BYTES: usize = 256 << 20;

pub enum Runner {
    Cli { provider: Provider, program: String, chooser: Box<Chooser> },
    Shell(String),
}

/// Why a run gave no words to read.
pub(super) enum Silence {
    /// It ended by itself, so another try may do better.
    Ended(String),
    Stopped(String),
}

impl Runner {
    pub fn cli(provider: Provider, settings: &Settings) -> Result<Self> {
        let access = Access::to(provider, settings, &variable)?;
        let Access::Program { program, .. } = &access else {
            bail!("`{}` is not an agent CLI", provider.name());
        };
        ensure!(process::is_on_path(program), "`{program}` is not on PATH");
        // The CLI runs its maker's models, under whichever name they were given.
        let maker = format!("{}/", provider.maker().name());
        let own = |name: &String| name.trim_prefix(&maker).to_owned();
        let mut settings = Settings {
            providers: vec![provider],
            model: settings.model.as_ref().map(own),
            agent_models: settings
                .agent_models
                .iter()
                .map(|(agent, it)| (agent.clone(), own(it)))
                .collect(),
            ..settings.clone()
        };
        // Another maker's model for an agent is meant for its reviews.
        let all = Chooser::new(&settings)?;
        settings.agent_models.retain(|_, name| all.unnamed_maker(name).is_none());
        let chooser = Box::new(Chooser::new(&settings)?);
        chooser.check_gateway(&access)?;
        Ok(Self::Cli { provider, program: program.clone(), chooser })
    }

    /// Nothing leaves the choice to the program.
    pub fn model(&self, task: &Task) -> Option<String> {
        let Self::Cli { provider, chooser, .. } = self else { return None };
        let chain = chooser.choose(&task.agent, Mode::Full).chain;
        chain.into_iter().find(|model| model.provider == *provider)?.id
    }

    /// What the user should know of it before approving these tasks.
    pub fn notices(&self, tasks: &[Task]) -> Vec<String> {
        let lacks_shell =
            |(task, _): &(&Task, usize)| !task.tools.iter().any(|it| it.starts_with("Bash"));
        let cannot_commit = |(_, number)| {
            format!("task {number} has no `Bash` among its tools, so it cannot commit")
        };
        match self {
            Self::Shell(_) => Vec::new(),
            Self::Cli { provider: Provider::CodexCli, .. } => {
                vec!["codex cannot be held to a list of tools, so it is only told them".into()]
            }
            Self::Cli { .. } => {
                tasks.iter().zip(1..).filter(lacks_shell).map(cannot_commit).collect()
            }
        }
    }
}

impl Run<'_> {
    pub(super) fn hear(&self, task: &Task, worktree: &Path) -> Result<Result<String, Silence>> {
        let (plugins, runner) = (self.of.plugins, self.of.runner);
        let prompt = plugins.secrets().masked(&prompt::of(task, self.of.plan))?;
        let (provider, program) = match runner {
            Runner::Cli { provider, program, .. } => (provider, program),
            Runner::Shell(line) => {
                let command = self.shell(line, worktree);
                return Ok(self.start(command, &prompt, task, worktree)?.and_then(|output| {
                    let has_crashed = output.exit_code != Some(0) && !output.stdout.contains('{');
                    if has_crashed {
                        Err(Silence::Ended(confined::complaint(&output)))
                    } else {
                        Ok(output.stdout)
                    }
                }));
            }
        };

        // Outside the worktree, where they would count as the task's work.
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let target = Target {
            provider: provider.name().into(),
            model: runner.model(task),
            is_maker: true,
            is_listed: true,
            estimated_tokens: tokens_in(prompt.len()),
        };
        let work = Work {
            tools: task.tools.clone(),
            scratch_folder: scratch.path().to_string_lossy().into(),
            git_folder: self.repository.common_dir.to_string_lossy().into(),
        };
        let prompt = Prompt {
            system: String::new(),
            shared: String::new(),
            task: prompt,
            is_shared_again: false,
            schema: Some(Message::schema()),
            max_output_tokens: 0,
            effort: None,
            work: Some(work),
        };
        let Request::Program(run) = plugins.adapter.encode(&target, &prompt)? else {
            bail!("the adapter described no run of `{program}`");
        };
        run.files
            .iter()
            .try_for_each(|(name, text)| std::fs::write(scratch.path().join(name), text))?;
        let mut command = Command::new(program);
        command.args(&run.arguments);
        let Output { exit_code, stdout, stderr } =
            match self.start(command, &run.stdin, task, worktree)? {
                Ok(output) => output,
                Err(silence) => return Ok(Err(silence)),
            };
        let response = Response::Program(ProgramOutput { exit_code, stdout, stderr });
        let outcome = plugins.adapter.decode(&target, &response)?.outcome;
        Ok(outcome.map_err(|failure| Silence::Ended(format!("failed: {}", failure.message))))
    }

    /// A leading `./agent.sh` is meant from where it was typed. The worktree's copy runs if there
    /// is one, as a script may look for the repository beside itself.
    fn shell(&self, line: &str, worktree: &Path) -> Command {
        let (session, line) = (self.of.session, line.trim_start());
        let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        let typed = absolute(&session.folder, Path::new(word));
        let mut command = Command::new(SHELL[0]);
        let is_script = word.contains('/') && Path::new(word).is_relative() && typed.is_file();
        if is_script && SHELL_TAKES_ARGUMENTS {
            let copy = session.workspace.relative(&typed).map(|path| worktree.join(path));
            command.args([SHELL[1], &format!("\"$0\"{rest}")]);
            command.arg(copy.filter(|copy| copy.is_file()).unwrap_or(typed));
        } else {
            command.args([SHELL[1], line]);
        }
        command
    }

    fn start(
        &self,
        mut command: Command,
        input: &str,
        task: &Task,
        worktree: &Path,
    ) -> Result<Result<Output, Silence>> {
        command.current_dir(worktree).env("SQUAD_AGENT", &task.agent.name);
        command.env("SQUAD_MODEL", self.of.runner.model(task).unwrap_or_default());
        self.repository.shield_from(command.as_std_mut());
        let (timeout, cancelled) = (self.of.timeout, self.of.cancel.cancelled());
        Ok(process::run_to_end(command, input, OUTPUT_BYTES, timeout, cancelled).map_err(|ended| {
            let words = ended.words("`--timeout`");
            if matches!(ended, Ended::Failed(_)) {
                Silence::Ended(words)
            } else {
                Silence::Stopped(words)
            }
        }))
    }
}
