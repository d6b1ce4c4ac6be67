//! The world that compares agents with their references.

use crate::bindings::drift::exports::squad::plugin::compare::Guest;
pub use crate::bindings::drift::exports::squad::plugin::compare::{
    Comparison, Document, Edit, Outcome, Problem, Section, Status,
};

pub trait Drift {
    /// An error is shown to the user, and the check does not pass.
    fn compare(
        agents: Vec<Document>,
        references: Vec<Document>,
        threshold: u8,
    ) -> Result<Outcome, String>;
}

impl<T: Drift> Guest for T {
    fn compare(
        agents: Vec<Document>,
        references: Vec<Document>,
        threshold: u8,
    ) -> Result<Outcome, String> {
        crate::report_panics();
        <T as Drift>::compare(agents, references, threshold)
    }
}

/// Makes a type that implements [`Drift`] the drift plugin of this component.
#[macro_export]
macro_rules! drift {
    ($plugin:ident) => {
        #[cfg(target_family = "wasm")]
        $crate::bindings::drift::export_drift!($plugin);
    };
}
