//! Which repository a document belongs to, and what is in effect there.

mod config;
mod places;
mod records;
mod root;

pub use places::{Place, Places, saved_text};
pub use records::{Records, Standing};
pub use root::{Root, Setup};
