//! Measures the offline reviewers on real repositories: what they find, and how often they cry wolf.

pub mod catch;
pub mod noise;
