//! Results go to stdout, and everything else to stderr.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use anyhow::{Context, Result};
use serde::Serialize;

use crate::output::{self, Layout, Page, Screen, one_line, printable, without_commands};

pub fn is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Follows `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn screen() -> Screen {
    let width =
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    Screen {
        color: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
        columns: width.unwrap_or(Screen::PLAIN.columns),
    }
}

pub fn layout() -> Layout {
    if is_terminal() { Layout::Terminal { columns: screen().columns } } else { Layout::Markdown }
}

/// A command's result: the document for `--json`, and otherwise the page.
pub fn show(as_json: bool, document: &impl Serialize, page: impl FnOnce() -> Page) -> Result<()> {
    print(&if as_json { output::json(document) } else { page().render(layout()) })
}

/// As [`show`], for a result that is plain text in a pipe too.
pub fn tell(as_json: bool, document: &impl Serialize, message: &str) -> Result<()> {
    print(&if as_json { output::json(document) } else { printable(message) })
}

/// Nothing in it reaches a CI runner as a command.
pub fn print(result: &str) -> Result<()> {
    print_verbatim(&without_commands(result))
}

/// A reader that has left, as `head` does, is no error.
pub fn print_verbatim(result: &str) -> Result<()> {
    let mut stdout = AutoStream::always(io::stdout().lock());
    match stdout.write_all(result.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

/// In CI nothing prompts, even on a terminal.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal() && !crate::session::is_ci()
}

/// The answer, trimmed and in lower case.
pub fn ask(question: &str) -> String {
    let _ = write!(io::stderr(), "{} ", inert(question));
    let mut answer = String::new();
    let _ = io::stdin().read_line(&mut answer);
    answer.trim().to_lowercase()
}

pub fn notice(message: &str) {
    say("notice", AnsiColor::Yellow, message);
}

pub fn notices(messages: &[String]) {
    messages.iter().for_each(|message| notice(message));
}

pub fn error(message: &str) {
    say("error", AnsiColor::Red, message);
}

fn say(label: &str, color: AnsiColor, message: &str) {
    let style = color.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", inert(message));
}

/// A line of progress.
pub fn log(line: &str) {
    let _ = writeln!(io::stderr(), "{}", inert(&one_line(line)));
}

fn inert(text: &str) -> String {
    without_commands(&printable(text))
}
