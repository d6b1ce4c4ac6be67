//! The world that speaks a model provider's protocol.

use crate::bindings::adapter::exports::squad::plugin::adapt::Guest;
pub use crate::bindings::adapter::exports::squad::plugin::adapt::{
    Effort, Failure, FailureKind, HttpRequest, HttpResponse, ProgramOutput, ProgramRun, Prompt,
    Reply, Request, Response, Target, Usage, Work,
};

/// An error is the adapter's own. What went wrong at the provider is a [`Failure`].
pub trait Adapter {
    fn encode(target: Target, prompt: Prompt) -> Result<Request, String>;
    fn decode(target: Target, response: Response) -> Result<Reply, String>;
}

impl<T: Adapter> Guest for T {
    fn encode(target: Target, prompt: Prompt) -> Result<Request, String> {
        crate::report_panics();
        <T as Adapter>::encode(target, prompt)
    }

    fn decode(target: Target, response: Response) -> Result<Reply, String> {
        crate::report_panics();
        <T as Adapter>::decode(target, response)
    }
}

/// Makes a type that implements [`Adapter`] the adapter of this component.
#[macro_export]
macro_rules! adapter {
    ($plugin:ident) => {
        #[cfg(target_family = "wasm")]
        $crate::bindings::adapter::export_adapter!($plugin);
    };
}
