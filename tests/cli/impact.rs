//! The `impact` reviewer.
