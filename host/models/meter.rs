//! Lets a request go only when there is a free job and the budget can cover its worst case.

use std::ops::AddAssign;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::Model;
use crate::parallel::lock;
use crate::sandbox::Usage;

/// With less room than this, a reply would be cut off and the money wasted.
const LEAST_OUTPUT_TOKENS: u32 = 1000;

/// Dollars for models that have a price, and tokens for those that do not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub usd: f64,
    pub unpriced_tokens: u64,
}

impl Cost {
    pub fn of(model: &Model, usage: &Usage) -> Self {
        match usage.cost_usd.or(model.price.map(|price| price.of(usage))) {
            Some(usd) => Self { usd, unpriced_tokens: 0 },
            None => Self {
                usd: 0.0,
                unpriced_tokens: usage.prompt_tokens().saturating_add(usage.output_tokens),
            },
        }
    }

    pub fn estimate(model: &Model, input_tokens: u32, output_tokens: u32) -> Self {
        Self::of(model, &Usage::guess(input_tokens, output_tokens))
    }

    pub fn fits(self, cap: Self) -> bool {
        self.usd <= cap.usd && self.unpriced_tokens <= cap.unpriced_tokens
    }

    /// Nothing if a model with no price took part.
    pub fn known_usd(self) -> Option<f64> {
        (self.unpriced_tokens == 0).then_some(self.usd)
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.usd += other.usd;
        self.unpriced_tokens = self.unpriced_tokens.saturating_add(other.unpriced_tokens);
    }
}

/// One request that was answered or billed.
#[derive(Clone, Debug)]
pub struct Spent {
    pub agent: String,
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

pub(super) struct Meter {
    pub most_jobs: usize,
    books: Mutex<Books>,
    settled: Condvar,
}

#[derive(Default)]
struct Books {
    /// Fewer than the most while a provider limits the rate.
    jobs: usize,
    cap: Cost,
    total: Cost,
    /// What replies that never came may have cost. It counts against the cap, and is not reported.
    held_back: Cost,
    requests: Vec<Spent>,
    /// The worst case of each request in flight.
    reserved: Vec<Cost>,
}

/// Frees its job and its reservation when dropped.
pub(super) struct Ticket<'a> {
    meter: &'a Meter,
    reserved: Cost,
    /// How many might be in flight when it went.
    jobs: usize,
    pub output_tokens: u32,
}

impl Meter {
    pub fn new(jobs: usize, cap: Cost) -> Self {
        let books = Mutex::new(Books { jobs, cap, ..Books::default() });
        Self { most_jobs: jobs, books, settled: Condvar::new() }
    }

    /// Waits for its turn. The last of the budget buys a shorter reply; after that, nothing.
    pub fn admit(
        &self,
        model: &Model,
        input_tokens: u32,
        mut output_tokens: u32,
        most_jobs: usize,
    ) -> Option<Ticket<'_>> {
        let mut books = self.books();
        loop {
            let usage =
                Usage { cache_write_tokens: input_tokens.into(), ..Usage::guess(0, output_tokens) };
            let reserved = Cost::of(model, &usage);
            let mut worst = books.charged();
            books.reserved.iter().chain([&reserved]).for_each(|cost| worst += *cost);
            if books.reserved.len() < books.jobs.min(most_jobs) && worst.fits(books.cap) {
                books.reserved.push(reserved);
                return Some(Ticket { meter: self, reserved, jobs: books.jobs, output_tokens });
            } else if !books.reserved.is_empty() {
                books = self.settled.wait(books).unwrap_or_else(PoisonError::into_inner);
            } else {
                output_tokens =
                    Some(output_tokens / 4 * 3).filter(|tokens| *tokens >= LEAST_OUTPUT_TOKENS)?;
            }
        }
    }

    pub fn cap(&self) -> Cost {
        self.books().cap
    }

    pub fn raise_cap(&self, to: Cost) {
        let cap = &mut self.books().cap;
        *cap = Cost {
            usd: cap.usd.max(to.usd),
            unpriced_tokens: cap.unpriced_tokens.max(to.unpriced_tokens),
        };
    }

    pub fn spent(&self) -> (Cost, Vec<Spent>) {
        let books = self.books();
        (books.total, books.requests.clone())
    }

    pub fn charged(&self) -> Cost {
        self.books().charged()
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        lock(&self.books)
    }
}

impl Books {
    fn charged(&self) -> Cost {
        let mut charged = self.total;
        charged += self.held_back;
        charged
    }
}

impl Ticket<'_> {
    /// Halves the requests in flight, once for all that went together, and gives that half.
    pub fn was_rate_limited(&self) -> usize {
        let books = &mut *self.meter.books();
        let half = books.reserved.len().div_ceil(2);
        if self.jobs <= books.jobs {
            books.jobs = half.min(books.jobs);
        }
        half
    }

    /// Makes room for one more, unless others have been turned away since it went.
    pub fn was_answered(&self) {
        let jobs = &mut self.meter.books().jobs;
        *jobs = (*jobs + usize::from(self.jobs <= *jobs)).min(self.meter.most_jobs);
    }

    pub fn hold_back_output(&self, model: &Model, most_tokens: u32) {
        self.meter.books().held_back +=
            Cost::estimate(model, 0, self.output_tokens.min(most_tokens));
    }

    pub fn bill(&self, agent: &str, model: &Model, usage: &Usage) {
        let mut books = self.meter.books();
        books.total += Cost::of(model, usage);
        let (agent, model) = (agent.to_owned(), model.name().to_owned());
        books.requests.push(Spent {
            agent,
            model,
            input_tokens: usage.prompt_tokens(),
            output_tokens: usage.output_tokens,
        });
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let mut books = self.meter.books();
        if let Some(index) = books.reserved.iter().position(|cost| *cost == self.reserved) {
            books.reserved.swap_remove(index);
        }
        self.meter.settled.notify_all();
    }
}
