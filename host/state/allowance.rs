//! What reviews on save have spent today, in all of a user's editors and repositories.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{UserFolders, events, write};
use crate::change::decode;
use crate::disk;

const FILE_LIMIT: usize = 1 << 20;

/// Dollars, and tokens of models that have no price.
pub type Amount = (f64, u64);

#[derive(Default, Serialize, Deserialize)]
struct Day {
    /// UTC.
    date: String,
    usd: f64,
    unpriced_tokens: u64,
}

/// A share of the day's cap. It counts as spent until it is settled, in case its holder is killed.
pub struct Allowance {
    pub amount: Amount,
    file: PathBuf,
    date: String,
}

impl Allowance {
    /// As much of `wanted` as `cap` still allows.
    pub fn reserve(user: &UserFolders, wanted: Amount, cap: Amount) -> Result<Self> {
        let mut own = Self {
            amount: wanted,
            file: user.data.join("spent-on-save.json"),
            date: events::today(),
        };
        own.amount = own.update(|day| {
            let usd = wanted.0.min(cap.0 - day.usd).max(0.0);
            let tokens = wanted.1.min(cap.1.saturating_sub(day.unpriced_tokens));
            (day.usd, day.unpriced_tokens) = (day.usd + usd, day.unpriced_tokens + tokens);
            (usd, tokens)
        })?;
        Ok(own)
    }

    pub fn settle(self, spent: Amount) -> Result<()> {
        self.update(|day| {
            let reserved = if day.date == self.date { self.amount } else { (0.0, 0) };
            day.usd = (day.usd - reserved.0).max(0.0) + spent.0;
            day.unpriced_tokens =
                day.unpriced_tokens.saturating_sub(reserved.1).saturating_add(spent.1);
        })
    }

    fn update<T>(&self, change: impl FnOnce(&mut Day) -> T) -> Result<T> {
        let update = || -> Result<T> {
            std::fs::create_dir_all(self.file.parent().expect("it is in a folder"))?;
            let one_writer = File::create(self.file.with_extension("lock"))?;
            one_writer.lock()?;
            let stored = disk::read_own(&self.file, FILE_LIMIT)?;
            let stored: Option<Day> =
                stored.map(|bytes| serde_json::from_str(&decode(&bytes))).transpose()?;
            let today = Day { date: events::today(), ..Day::default() };
            let mut day = stored.filter(|day| day.date == today.date).unwrap_or(today);
            let result = change(&mut day);
            write::replace(&self.file, &[&serde_json::to_vec(&day)?])?;
            Ok(result)
        };
        update().with_context(|| format!("cannot count the day's cost in {}", self.file.display()))
    }
}
