//! The world that chooses the mode of a review.

use crate::bindings::classifier::exports::squad::plugin::classify::Guest;
pub use crate::bindings::classifier::exports::squad::plugin::classify::{
    Candidate, Commit, Edits, Mode, Route,
};

pub trait Classifier {
    /// An error is shown to the user, and the review does not pass.
    fn classify(files: Vec<Candidate>, commits: Vec<Commit>) -> Result<Route, String>;
}

impl<T: Classifier> Guest for T {
    fn classify(files: Vec<Candidate>, commits: Vec<Commit>) -> Result<Route, String> {
        crate::report_panics();
        <T as Classifier>::classify(files, commits)
    }
}

/// Makes a type that implements [`Classifier`] the classifier of this component.
#[macro_export]
macro_rules! classifier {
    ($plugin:ident) => {
        #[cfg(target_family = "wasm")]
        $crate::bindings::classifier::export_classifier!($plugin);
    };
}
