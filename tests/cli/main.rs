//! Drives the real binary in scratch repositories.

mod backlog;
mod change_sets;
mod ci;
#[cfg(unix)]
mod claude_code;
mod context;
mod cost;
mod dashboard;
mod dismissals;
#[cfg(unix)]
mod dispatch;
mod drift;
mod file_kinds;
#[cfg(unix)]
mod fixing;
mod formats;
mod generated;
mod grounding;
mod impact;
mod layers;
mod leaks;
mod learnings;
#[cfg(unix)]
mod linters;
mod long_replies;
mod lsp;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod mishaps;
mod note;
mod output;
mod patches;
mod plugin_commands;
mod programs;
mod providers;
mod report;
mod routing;
mod rules;
mod sandbox;
mod script;
mod set_up;
mod set_up_ci;
mod settings;
#[cfg(unix)]
mod shipped;
mod squad;
mod support;
mod sync;
mod telemetry;
mod tuning;
mod typed_globs;
