//! No token is written out here: each is built at run time, so this folder passes its own review.

mod assignments;
mod hostile;
mod logins;
mod private_keys;
mod properties;
mod support;
mod tokens;
mod urls;
