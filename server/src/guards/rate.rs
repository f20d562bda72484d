//! A limit on how often each client may do something.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::client::Client;
use crate::refusal::{Code, Refusal};

const MINUTE: Duration = Duration::from_secs(60);

/// A minute's allowance may be used at once, and comes back evenly.
pub struct Rate {
    what: &'static str,
    per_minute: u32,
    debts: Mutex<Debts>,
}

struct Debts {
    /// When each client's allowance will be whole again.
    cleared_at: HashMap<Client, Instant>,
    swept_at: Instant,
}

impl Rate {
    pub fn new(what: &'static str, per_minute: u32) -> Self {
        Self {
            what,
            per_minute,
            debts: Mutex::new(Debts { cleared_at: HashMap::new(), swept_at: Instant::now() }),
        }
    }

    pub fn admit(&self, client: Client) -> Result<(), Refusal> {
        self.take(client, Instant::now()).map_err(|wait| self.refusal(wait))
    }

    /// Refuses a client that `admit` would refuse, but uses up none of its allowance.
    pub fn check(&self, client: Client) -> Result<(), Refusal> {
        let debts = self.debts.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(&cleared_at) = debts.cleared_at.get(&client) else { return Ok(()) };
        self.debt_after_one_more(cleared_at, Instant::now()).map(drop).map_err(|wait| self.refusal(wait))
    }

    fn refusal(&self, wait: Duration) -> Refusal {
        let message = format!("one client is allowed {} {} a minute", self.per_minute, self.what);
        Refusal::retry(Code::RateLimited, message, wait + Duration::from_millis(1))
    }

    /// The error is how long the client must wait.
    fn debt_after_one_more(&self, cleared_at: Instant, now: Instant) -> Result<Duration, Duration> {
        let debt = cleared_at.saturating_duration_since(now) + MINUTE / self.per_minute;
        if debt > MINUTE { Err(debt - MINUTE) } else { Ok(debt) }
    }

    fn take(&self, client: Client, now: Instant) -> Result<(), Duration> {
        let mut debts = self.debts.lock().unwrap_or_else(PoisonError::into_inner);
        // So the table holds only the last two minutes' clients.
        if now > debts.swept_at + MINUTE {
            debts.cleared_at.retain(|_, cleared_at| *cleared_at > now);
            debts.cleared_at.shrink_to_fit();
            debts.swept_at = now;
        }
        let cleared_at = debts.cleared_at.entry(client).or_insert(now);
        *cleared_at = now + self.debt_after_one_more(*cleared_at, now)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_comes_back_evenly_and_is_one_clients_own() {
        let (rate, now) = (Rate::new("tasks", 2), Instant::now());
        let [first, second] = [1, 2].map(|last| Client::at([192, 0, 2, last].into()));
        assert_eq!([(); 3].map(|()| rate.take(first, now)), [Ok(()), Ok(()), Err(MINUTE / 2)]);
        assert_eq!(rate.take(second, now), Ok(()));
        assert_eq!([(); 2].map(|()| rate.take(first, now + MINUTE / 2)), [Ok(()), Err(MINUTE / 2)]);
    }

    #[test]
    fn clients_that_have_gone_are_forgotten() {
        let (rate, now) = (Rate::new("tasks", 2), Instant::now());
        rate.take(Client::at([192, 0, 2, 1].into()), now).unwrap();
        rate.take(Client::at([192, 0, 2, 2].into()), now + 2 * MINUTE).unwrap();
        assert_eq!(rate.debts.lock().unwrap().cleared_at.len(), 1);
    }
}
