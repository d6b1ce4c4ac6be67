//! Chooses models, calls them with fallback, and keeps to the budget.

mod access;
mod cancel;
mod catalogue;
mod choice;
mod client;
mod health;
mod meter;
mod reply;
pub mod schema;
mod stop;
mod transport;
mod warmup;

pub use access::Access;
pub use cancel::Cancel;
pub use catalogue::{Catalogue, Model};
pub use choice::{Choice, Chooser};
pub use client::{Answer, Client, Fallback, Question, tokens_in};
pub use meter::{Cost, Spent};
pub use reply::{read_json, read_masked_json};
pub use stop::{Stop, StopKind};
pub use warmup::{Turn, Warmup};
