//! What one review on save may spend of the day's budget.

use std::sync::Mutex;

use anyhow::Result;

use crate::models::Cost;
use crate::parallel::lock;
use crate::settings::Settings;
use crate::state::{Allowance, UserFolders};

/// A request goes out only if its longest reply could be paid for, which is far above the estimate.
const RESERVED_ESTIMATES: u64 = 4;
/// For Nando, whom the estimate leaves out when the others' answers are cached.
const LEAST_RESERVED: (f64, u64) = (0.4, 100_000);

pub struct Share {
    user: UserFolders,
    most_usd: f64,
    days_cap: (f64, u64),
    reserved: Mutex<Option<Result<Allowance>>>,
}

impl Share {
    pub fn new(user: UserFolders, settings: &Settings) -> Self {
        let days_cap = (settings.daily_cost_usd, settings.max_tokens);
        Self { user, most_usd: settings.max_cost_usd, days_cap, reserved: Mutex::default() }
    }

    /// Nothing if the day's count cannot be kept, and `settle` then says why.
    pub fn reserve(&self, estimate: Cost) -> Option<Cost> {
        let wanted = (
            (estimate.usd * RESERVED_ESTIMATES as f64).max(LEAST_RESERVED.0).min(self.most_usd),
            (estimate.unpriced_tokens * RESERVED_ESTIMATES).max(LEAST_RESERVED.1),
        );
        let mut reserved = lock(&self.reserved);
        let allowance = reserved.insert(Allowance::reserve(&self.user, wanted, self.days_cap));
        let (usd, unpriced_tokens) = allowance.as_ref().ok()?.amount;
        Some(Cost { usd, unpriced_tokens })
    }

    pub fn settle(&self, spent: Cost) -> Result<()> {
        let Some(allowance) = lock(&self.reserved).take() else { return Ok(()) };
        allowance?.settle((spent.usd, spent.unpriced_tokens))
    }
}
