//! Presets for common linters, and readers of their formats.

mod json;
mod lines;
mod native;
mod standard;
mod unfinished;

use squad_sdk::linter::{Linter, Preset, Reading};

pub struct Linters;

squad_sdk::linter!(Linters);

impl Linter for Linters {
    fn preset_of(name: String) -> Option<Preset> {
        let (command, format, paths) = match name.as_str() {
            // With lints capped, a failed build means that some code was never looked at.
            "clippy" => (
                "cargo clippy --workspace --all-targets --message-format json -- --cap-lints warn",
                "cargo",
                "*.rs",
            ),
            "eslint" => (
                "eslint --format json {files}",
                "eslint",
                "*.js *.cjs *.mjs *.jsx *.ts *.cts *.mts *.tsx *.vue",
            ),
            "ruff" => (
                "ruff check --output-format sarif --no-fix --no-fix-only --no-cache --force-exclude {files}",
                "sarif",
                "*.py *.pyi",
            ),
            "shellcheck" => ("shellcheck --format json1 {files}", "shellcheck", "*.sh *.bash"),
            _ => return None,
        };
        let local_program = match name.as_str() {
            "eslint" => Some("node_modules/.bin/eslint".into()),
            "ruff" => Some(".venv/bin/ruff".into()),
            _ => None,
        };
        let words = |text: &str| text.split(' ').map(str::to_owned).collect();
        Some(Preset {
            command: words(command),
            local_program,
            format: format.into(),
            paths: words(paths),
        })
    }

    fn read(format: String, output: String) -> Result<Reading, String> {
        let reading = match format.as_str() {
            "cargo" => native::cargo(&output),
            "eslint" => native::eslint(&output),
            "lines" => Ok(lines::read(&output)),
            "rdjson" => standard::rdjson(&output),
            "sarif" => standard::sarif(&output),
            "shellcheck" => native::shellcheck(&output),
            other => Err(format!("there is no format `{other}`")),
        };
        reading.map(unfinished::noted)
    }
}
