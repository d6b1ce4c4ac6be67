//! The world that finds problems without a model.

use crate::ChangedFile;
use crate::bindings::reviewer::exports::squad::plugin::review::Guest;
pub use crate::bindings::reviewer::exports::squad::plugin::review::{Finding, Severity};
pub use crate::bindings::reviewer::squad::plugin::{repo, syntax};

pub trait Reviewer {
    /// An error is shown to the user, and the review does not pass.
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String>;
}

impl<T: Reviewer> Guest for T {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        crate::report_panics();
        <T as Reviewer>::review(file, text)
    }
}

/// Makes a type that implements [`Reviewer`] the reviewer of this component.
#[macro_export]
macro_rules! reviewer {
    ($plugin:ident) => {
        #[cfg(target_family = "wasm")]
        $crate::bindings::reviewer::export_reviewer!($plugin);
    };
}
