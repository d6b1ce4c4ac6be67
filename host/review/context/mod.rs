//! What a model is shown. All of it comes through the library, which masks and withholds.

mod blocks;
mod directives;
mod fence;
mod index;
mod library;
mod listing;
mod needs;
mod patterns;
mod piece;
mod reference;
mod related;
mod sensitive;

pub use blocks::{Background, Room};
pub use directives::DirectiveBlock;
pub use fence::{block, cut, json_data, without_escapes};
pub use library::{Document, Library};
pub use listing::{Listing, Width};
pub use needs::answer_needs;
pub use patterns::Patterns;
pub use piece::{Piece, pack};
pub use reference::Reference;
pub use sensitive::{is_sensitive, renamed_sensitive_files};
