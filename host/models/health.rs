//! Remembers, for one review, what is down and what asked for a pause.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::{Model, Stop};
use crate::parallel::lock;
use crate::settings::Provider;

#[derive(Default)]
pub(super) struct Health(Mutex<HashMap<Provider, State>>);

#[derive(Default)]
struct State {
    down: Option<Stop>,
    models_down: HashMap<Option<String>, Stop>,
    /// Passing faults of each model since it last answered.
    faults: HashMap<Option<String>, u32>,
    paused_until: Option<Instant>,
    has_answered: bool,
}

impl Health {
    /// Why the model is not to be asked.
    pub fn objection(&self, model: &Model) -> Option<Stop> {
        self.with(model, |state| {
            state.down.clone().or_else(|| state.models_down.get(&model.id).cloned())
        })
    }

    /// One fault is bad luck. After more, other models go first.
    pub fn is_shaky(&self, model: &Model) -> bool {
        self.with(model, |state| state.faults.get(&model.id).is_some_and(|faults| *faults > 1))
    }

    pub fn pause_left(&self, model: &Model) -> Duration {
        self.with(model, |state| {
            state
                .paused_until
                .map(|end| end.saturating_duration_since(Instant::now()))
                .unwrap_or_default()
        })
    }

    /// Whether any model of its provider has.
    pub fn has_answered(&self, model: &Model) -> bool {
        self.with(model, |state| state.has_answered)
    }

    pub fn answered(&self, model: &Model) {
        self.with(model, |state| {
            state.faults.remove(&model.id);
            state.has_answered = true;
        });
    }

    pub fn stumbled(&self, model: &Model, pause: Duration) {
        self.with(model, |state| {
            *state.faults.entry(model.id.clone()).or_default() += 1;
            state.paused_until = state.paused_until.max(Some(Instant::now() + pause));
        });
    }

    pub fn model_is_down(&self, model: &Model, why: Stop) {
        self.with(model, |state| state.models_down.insert(model.id.clone(), why));
    }

    pub fn provider_is_down(&self, model: &Model, why: Stop) {
        self.with(model, |state| state.down = Some(why));
    }

    /// After a call has used all its tries: a provider that has never answered is down.
    pub fn gave_up(&self, model: &Model, why: Stop) {
        self.with(model, |state| {
            if !state.has_answered {
                state.down.get_or_insert(why);
            }
        });
    }

    fn with<T>(&self, model: &Model, act: impl FnOnce(&mut State) -> T) -> T {
        let mut states: MutexGuard<_> = lock(&self.0);
        act(states.entry(model.provider).or_default())
    }
}
