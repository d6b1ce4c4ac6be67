//! `--format NAME[=FILE]`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::files::write_output;
use super::terminal;
use crate::output::{self, Format, Screen};
use crate::review::Report;
use crate::session::{Session, variable};

#[derive(Clone)]
pub struct Destination {
    pub format: Format,
    /// Nothing for stdout.
    pub file: Option<PathBuf>,
}

impl FromStr for Destination {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, file) = text.split_once('=').unwrap_or((text, "-"));
        let names = Format::value_variants().iter().filter_map(Format::to_possible_value);
        let names: Vec<String> = names.map(|value| value.get_name().to_owned()).collect();
        let format = Format::from_str(name, true)
            .map_err(|_| format!("the formats are {}", names.join(", ")))?;
        if file.is_empty() {
            return Err(format!("name a file after the `=`, or write just `{name}`"));
        }
        Ok(Self { format, file: (file != "-").then(|| file.into()) })
    }
}

impl Destination {
    /// Those asked for, with exactly one for stdout, which comes first.
    pub fn complete(mut asked: Vec<Self>, json: bool) -> Result<Vec<Self>> {
        let mut for_stdout: Vec<Format> =
            asked.extract_if(.., |asked| asked.file.is_none()).map(|asked| asked.format).collect();
        for_stdout.extend(json.then_some(Format::Json));
        for_stdout.dedup();
        let format = match for_stdout[..] {
            [] if terminal::is_terminal() => Format::Text,
            [] => Format::Markdown,
            [format] => format,
            _ => bail!(
                "only one format can go to stdout. Send the others to files with `--format NAME=FILE`"
            ),
        };
        asked.insert(0, Self { format, file: None });
        Ok(asked)
    }

    pub fn write(&self, report: &Report, session: &Session) -> Result<()> {
        let Some(file) = &self.file else {
            let result = output::render(report, self.format, terminal::screen());
            if self.format != Format::Github {
                return terminal::print(&result);
            }
            append_step_summary(report);
            return terminal::print_verbatim(&result);
        };
        write_output(session, file, &output::render(report, self.format, Screen::PLAIN))
    }

    /// What the `github` format adds to a job, for a run whose stdout carries another format.
    pub fn annotate_on_stderr(report: &Report) -> Result<()> {
        append_step_summary(report);
        io::stderr()
            .write_all(output::workflow_annotations(report).as_bytes())
            .context("cannot write the annotations")
    }
}

/// The log has the same findings, so a failure here does not fail the review.
fn append_step_summary(report: &Report) {
    let Some(path) = variable("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let appended = File::options().create(true).append(true).open(&path).and_then(|mut file| {
        let used = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        file.write_all(output::step_summary(report, used).as_bytes())
    });
    if let Err(error) = appended {
        terminal::notice(&format!("cannot write the step summary {path}: {error}"));
    }
}
