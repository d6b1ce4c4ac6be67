//! The world that reads what linters print.

use crate::bindings::linter::exports::squad::plugin::lint::Guest;
pub use crate::bindings::linter::exports::squad::plugin::lint::{
    Diagnostic, Level, Point, Preset, Reading, Unit,
};

pub trait Linter {
    fn preset_of(name: String) -> Option<Preset>;
    /// An error is shown to the user, and the review does not pass.
    fn read(format: String, output: String) -> Result<Reading, String>;
}

impl<T: Linter> Guest for T {
    fn preset_of(name: String) -> Option<Preset> {
        <T as Linter>::preset_of(name)
    }

    fn read(format: String, output: String) -> Result<Reading, String> {
        crate::report_panics();
        <T as Linter>::read(format, output)
    }
}

/// Makes a type that implements [`Linter`] the linter adapter of this component.
#[macro_export]
macro_rules! linter {
    ($plugin:ident) => {
        #[cfg(target_family = "wasm")]
        $crate::bindings::linter::export_linter!($plugin);
    };
}
