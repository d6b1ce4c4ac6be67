//! Write squad-host plugins in Rust: implement the trait of one world, and name the type in that
//! world's macro. The records are documented in `wit/`.
//!
//! A plugin is also an ordinary library, so its logic can be tested natively. Only the calls into
//! the host need the sandbox.

pub mod adapter;
#[doc(hidden)]
pub mod bindings;
pub mod chunker;
pub mod classifier;
pub mod drift;
mod lines;
pub mod linter;
pub mod paths;
pub mod reviewer;

pub use bindings::classifier::squad::plugin::types::{
    ChangedFile, FileKind, Hunk, Origin, Position, Span, Status,
};
pub use lines::Lines;

impl ChangedFile {
    /// A new, authored file of that many lines.
    pub fn added(path: &str, kind: FileKind, lines: u32) -> Self {
        Self {
            path: path.to_owned(),
            old_path: None,
            status: Status::Added,
            kind,
            origin: Origin::Authored,
            hunks: vec![Hunk { old_start: 1, old_count: 0, new_start: 1, new_count: lines }],
        }
    }

    /// Whether the change added or altered this line of the new side.
    pub fn touches(&self, line: u32) -> bool {
        let next = self.hunks.partition_point(|hunk| hunk.new_start + hunk.new_count <= line);
        self.hunks.get(next).is_some_and(|hunk| hunk.new_start <= line)
    }

    /// Lines added plus lines removed.
    pub fn changed_lines(&self) -> u32 {
        self.hunks.iter().map(|hunk| hunk.old_count + hunk.new_count).sum()
    }
}

/// Without this, a panic reaches the host as a bare `unreachable`. A formatted message is left
/// out, because it may quote the file, and with it a secret.
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let what = panic.payload().downcast_ref::<&str>().unwrap_or(&"panic");
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        bindings::classifier::squad::plugin::log::write(&format!("{what}{place}"));
    }));
}
