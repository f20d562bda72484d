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
    /// The flag that sets it.
    flag: &'static str,
    limit: u64,
    used: Mutex<Used>,
}

#[derive(Default)]
struct Used {
    day: i64,
    by_client: HashMap<Client, u64>,
}

impl DailyShare {
    pub fn new(flag: &'static str, limit: u64) -> Self {
        Self { flag, limit, used: Mutex::default() }
    }

    pub fn is_spent(&self, client: Client, day: i64) -> bool {
        self.used_on(day).by_client.get(&client).copied().unwrap_or(0) >= self.limit
    }

    pub fn add(&self, client: Client, day: i64, amount: u64) {
        if amount == 0 {
            return;
        }
        let mut used = self.used_on(day);
        let total = used.by_client.entry(client).or_default();
        if *total < self.limit && *total + amount >= self.limit {
            tracing::warn!(
                flag = self.flag,
                "a client has used its share for today; behind a proxy, all visitors are one without --trust-proxy"
            );
        }
        *total += amount;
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
        let share = DailyShare::new("--share", 10);
        let [first, second] = [1, 2].map(|last| Client::at([192, 0, 2, last].into()));
        share.add(first, 1, 9);
        assert!(!share.is_spent(first, 1));
        share.add(first, 1, 1);
        assert_eq!([share.is_spent(first, 1), share.is_spent(second, 1)], [true, false]);
        assert!(!share.is_spent(first, 2));
    }
}
