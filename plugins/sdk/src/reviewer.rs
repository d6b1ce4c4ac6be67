//! The world that finds problems without a model.

use crate::bindings::reviewer::exports::squad::plugin::review::Guest;
pub use crate::bindings::reviewer::exports::squad::plugin::review::{
    Finding, Place, Rule, Severity,
};
pub use crate::bindings::reviewer::squad::plugin::{repo, syntax};
use crate::{ChangedFile, Span};

pub trait Reviewer {
    /// An error is shown to the user, and the review does not pass.
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String>;

    /// Its checks, for `squad-host rules`.
    fn rules() -> Vec<Rule> {
        Vec::new()
    }
}

impl Finding {
    /// With no detail, fix or related code.
    pub fn new(rule: &str, class: &str, severity: Severity, span: Span, title: &str) -> Self {
        Self {
            rule: rule.to_owned(),
            class: class.to_owned(),
            severity,
            span,
            title: title.to_owned(),
            detail: String::new(),
            fix: None,
            secret: false,
            caused_by_change: false,
            subject: None,
            related: Vec::new(),
        }
    }
}

impl<T: Reviewer> Guest for T {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        crate::report_panics();
        <T as Reviewer>::review(file, text)
    }

    fn rules() -> Vec<Rule> {
        <T as Reviewer>::rules()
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
