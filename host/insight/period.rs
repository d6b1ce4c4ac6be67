use clap::ValueEnum;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// The last 7, 30 or 90 days, or all time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Week,
    Month,
    Quarter,
    All,
}

impl Period {
    pub fn days(self) -> Option<i64> {
        match self {
            Self::Week => Some(7),
            Self::Month => Some(30),
            Self::Quarter => Some(90),
            Self::All => None,
        }
    }

    /// Nothing for all time.
    pub fn start(self) -> Option<Timestamp> {
        self.days().map(|days| Timestamp::now() - SignedDuration::from_hours(24 * days))
    }

    /// `the last 30 days`.
    pub fn words(self) -> String {
        self.days().map_or("all time".into(), |days| format!("the last {days} days"))
    }
}
