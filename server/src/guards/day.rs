//! The UTC day, and a limit on how much of something each client may use in one.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use chrono::Utc;

use super::client::Client;

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// Days since 1970.
pub fn today() -> i64 {
    Utc::now().timestamp().div_euclid(DAY_SECONDS)
}

pub fn until_midnight() -> Duration {
    Duration::from_secs((DAY_SECONDS - Utc::now().timestamp().rem_euclid(DAY_SECONDS)).unsigned_abs())
}

/// It is counted in memory, so that no address is ever stored.
pub struct DailyShare {
    limit: u64,
    used: Mutex<Used>,
}

#[derive(Default)]
struct Used {
    day: i64,
    by_client: HashMap<Client, u64>,
}

impl DailyShare {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: Mutex::default() }
    }

    pub fn is_spent(&self, client: Client, day: i64) -> bool {
        self.used_on(day).by_client.get(&client).copied().unwrap_or(0) >= self.limit
    }

    pub fn add(&self, client: Client, day: i64, amount: u64) {
        if amount > 0 {
            *self.used_on(day).by_client.entry(client).or_default() += amount;
        }
    }

    fn used_on(&self, day: i64) -> MutexGuard<'_, Used> {
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        if day > used.day {
            *used = Used { day, ..Used::default() };
        }
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_one_clients_own_and_lasts_one_day() {
        let share = DailyShare::new(10);
        let [first, second] = [1, 2].map(|last| Client::at([192, 0, 2, last].into()));
        share.add(first, 1, 9);
        assert!(!share.is_spent(first, 1));
        share.add(first, 1, 1);
        assert_eq!([share.is_spent(first, 1), share.is_spent(second, 1)], [true, false]);
        assert!(!share.is_spent(first, 2));
    }
}
