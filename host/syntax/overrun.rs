use std::fmt;

use crate::change::limits;

/// Why work on a tree was given up. Native code is outside the sandbox, so it watches its own limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    Time,
    Steps,
    Depth,
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time => write!(f, "it takes too long"),
            Self::Steps => write!(
                f,
                "it takes over {} million steps to parse",
                limits::PARSE_STEPS / 1_000_000
            ),
            Self::Depth => write!(f, "the code is nested or chained thousands deep"),
        }
    }
}

impl std::error::Error for Overrun {}
