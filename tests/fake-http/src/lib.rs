//! As much of HTTP/1.1 as the fake servers need, on loopback.

mod listener;
mod request;
mod response;

pub use listener::Listener;
pub use request::{Request, header};
pub use response::Response;
