//! What reviews on save have spent today, in all of a user's editors and repositories.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{UserFolders, events, write};
use crate::change::decode;
use crate::disk;

const FILE_LIMIT: usize = 1 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Day {
    /// UTC.
    date: String,
    usd: f64,
    unpriced_tokens: u64,
}

/// One process at a time holds it, so that two editors cannot both spend what is left.
pub struct Allowance {
    file: PathBuf,
    before: Day,
    _lock: File,
}

impl Allowance {
    /// Waits for its turn.
    pub fn take(user: &UserFolders) -> Result<Self> {
        let file = user.data.join("spent-on-save.json");
        let take = || -> Result<Self> {
            std::fs::create_dir_all(&user.data)?;
            let lock = File::create(file.with_extension("lock"))?;
            lock.lock()?;
            let stored = disk::read_own(&file, FILE_LIMIT)?;
            let stored: Option<Day> =
                stored.map(|bytes| serde_json::from_str(&decode(&bytes))).transpose()?;
            let today = Day { date: events::today(), ..Day::default() };
            let before = stored.filter(|day| day.date == today.date).unwrap_or(today);
            Ok(Self { file: file.clone(), before, _lock: lock })
        };
        take().with_context(|| format!("cannot read {}", file.display()))
    }

    /// Dollars, and tokens of models that have no price.
    pub fn spent(&self) -> (f64, u64) {
        (self.before.usd, self.before.unpriced_tokens)
    }

    /// Sets what this holder spent. It states its most first, in case it is killed.
    pub fn charge(&self, usd: f64, unpriced_tokens: u64) -> Result<()> {
        let day = Day {
            usd: self.before.usd + usd,
            unpriced_tokens: self.before.unpriced_tokens.saturating_add(unpriced_tokens),
            ..self.before.clone()
        };
        write::replace(&self.file, &[&serde_json::to_vec(&day)?])
            .with_context(|| format!("cannot write {}", self.file.display()))
    }
}
