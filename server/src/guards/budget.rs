//! The daily token budget. Calls count in memory, so that none waits for the store; the count is then shared.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::day;
use crate::metrics::METRICS;
use crate::refusal::{Code, Refusal};
use crate::store::Store;

/// The log warns once a day as the budget passes each of these, in percent.
const WARNINGS: [u64; 3] = [80, 95, 100];

pub struct Budget {
    limit: u64,
    count: Mutex<Count>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    /// Days since 1970, in UTC.
    day: i64,
    /// All replicas' tokens, as the store last told.
    shared: u64,
    /// This replica's, since then.
    own: u64,
    /// The last of the [`WARNINGS`] that was logged.
    warned: Option<u64>,
}

impl Count {
    fn used(&self) -> u64 {
        self.shared.saturating_add(self.own)
    }
}

impl Budget {
    /// How often [`Self::share`] should run.
    pub const SHARED_EVERY: Duration = Duration::from_millis(500);

    pub fn new(limit: u64) -> Self {
        Self { limit, count: Mutex::default() }
    }

    pub fn admit(&self) -> Result<(), Refusal> {
        if self.today().used() < self.limit {
            return Ok(());
        }
        let message = "the server has used its tokens for today";
        Err(Refusal::retry(Code::BudgetExhausted, message, day::until_midnight()))
    }

    pub fn add(&self, tokens: u64) {
        let mut count = self.today();
        count.own += tokens;
        self.report(&mut count);
    }

    /// Adds this replica's tokens to the store's count, and learns the others'.
    pub async fn share(&self, store: &Store) -> sqlx::Result<()> {
        let Count { day, own, .. } = *self.today();
        let shared = store.add_tokens(day, own).await?;
        let mut count = self.today();
        if count.day == day {
            count.shared = shared;
            count.own = count.own.saturating_sub(own);
        }
        self.report(&mut count);
        Ok(())
    }

    fn report(&self, count: &mut Count) {
        let (used, limit) = (count.used(), self.limit);
        METRICS.budget(used, limit);
        let is_passed = |percent: &u64| u128::from(used) * 100 >= u128::from(limit) * u128::from(*percent);
        let percent = WARNINGS.into_iter().rfind(is_passed);
        if percent > count.warned {
            count.warned = percent;
            let state = if used < limit { "running out" } else { "spent" };
            tracing::warn!(percent, used, limit, "the day's tokens are {state}; see --tokens-per-day");
        }
    }

    fn today(&self) -> MutexGuard<'_, Count> {
        let day = day::today();
        let mut count = self.count.lock().unwrap_or_else(PoisonError::into_inner);
        if count.day != day {
            *count = Count { day, ..Count::default() };
        }
        count
    }
}
