//! Drives the real binary in scratch repositories.

mod change_sets;
mod file_kinds;
mod generated;
mod output;
mod patches;
mod routing;
mod rules;
mod sandbox;
mod settings;
mod support;
