//! Who a request's model calls and writes are charged to.

use std::sync::Arc;

use super::budget::Budget;
use super::client::Client;
use super::day::{self, DailyShare};
use super::places::{Place, Places};
use crate::metrics::METRICS;
use crate::refusal::{Code, Refusal};

/// What all requests draw on.
pub struct Resources {
    pub budget: Budget,
    pub places: Places,
    pub client_tokens: DailyShare,
    pub client_bytes: DailyShare,
    /// Counted apart, so that unfinished answers never use up the room for results.
    pub client_unfinished_bytes: DailyShare,
    pub client_results: DailyShare,
    pub client_confirmations: DailyShare,
}

/// A browser's client, which has only its share, or else the operator: the backend, the preview or the console.
#[derive(Clone)]
pub struct Payer {
    resources: Arc<Resources>,
    client: Option<Client>,
}

impl Payer {
    pub(super) fn new(resources: Arc<Resources>, client: Option<Client>) -> Self {
        Self { resources, client }
    }

    /// The console's payer.
    pub fn unlimited() -> Self {
        let resources = Resources {
            budget: Budget::new(u64::MAX),
            places: Places::new(u32::MAX, u32::MAX, u32::MAX),
            client_tokens: DailyShare::new("", u64::MAX),
            client_bytes: DailyShare::new("", u64::MAX),
            client_unfinished_bytes: DailyShare::new("", u64::MAX),
            client_confirmations: DailyShare::new("", u64::MAX),
            client_results: DailyShare::new("", u64::MAX),
        };
        Self::new(Arc::new(resources), None)
    }

    pub fn is_operator(&self) -> bool {
        self.client.is_none()
    }

    /// A place for one model call, if there are tokens left for it.
    pub async fn admit_call(&self) -> Result<Place<'_>, Refusal> {
        self.admit_tokens()?;
        let place = self.resources.places.take(self.client).await?;
        // The calls that it waited for may have used the rest.
        self.admit_tokens()?;
        Ok(place)
    }

    fn admit_tokens(&self) -> Result<(), Refusal> {
        self.resources.budget.admit()?;
        let message = "this client has used its share of today's tokens";
        self.admit_share(&self.resources.client_tokens, Code::BudgetExhausted, message)
    }

    /// The charge for a call with a request of this many bytes.
    pub fn charge(&self, bytes: usize) -> Charge<'_> {
        let mut charge = Charge { payer: self, tokens: 0 };
        charge.add(bytes);
        charge
    }

    /// Refuses a request that would add to the store, once the client has written its share for the day.
    pub fn admit_write(&self) -> Result<(), Refusal> {
        let message = "this client has stored as much as it may today";
        self.admit_share(&self.resources.client_bytes, Code::RateLimited, message)
    }

    pub fn wrote(&self, bytes: usize) {
        self.use_share(&self.resources.client_bytes, bytes as u64);
        METRICS.stored(bytes);
    }

    /// Refuses one more result, once the client has had its share for the day.
    pub fn admit_result(&self) -> Result<(), Refusal> {
        let message = "this client has sent as many results as it may today";
        self.admit_share(&self.resources.client_results, Code::RateLimited, message)
    }

    pub fn kept_result(&self) {
        self.use_share(&self.resources.client_results, 1);
    }

    /// Counts one confirmation. False if the client has had its share for the day.
    pub fn take_confirmation(&self) -> bool {
        let share = &self.resources.client_confirmations;
        let has_share = self.client.is_none_or(|client| !share.is_spent(client, day::today()));
        self.use_share(share, 1);
        has_share
    }

    /// Charges for unfinished answers that are about to be stored, if the client has some of its share left.
    pub fn store_unfinished(&self, bytes: usize) -> Result<(), Refusal> {
        let share = &self.resources.client_unfinished_bytes;
        self.admit_share(share, Code::RateLimited, "this client has stored as much as it may today")?;
        self.use_share(share, bytes as u64);
        METRICS.stored(bytes);
        Ok(())
    }

    fn admit_share(&self, share: &DailyShare, code: Code, message: &str) -> Result<(), Refusal> {
        if self.client.is_some_and(|client| share.is_spent(client, day::today())) {
            return Err(Refusal::retry(code, message, day::until_midnight()));
        }
        Ok(())
    }

    fn use_share(&self, share: &DailyShare, amount: u64) {
        if let Some(client) = self.client {
            share.add(client, day::today(), amount);
        }
    }
}

/// What one call costs. It is counted when dropped, so a client that hangs up early has still paid.
pub struct Charge<'a> {
    payer: &'a Payer,
    tokens: u64,
}

impl Charge<'_> {
    /// Adds an estimate, for when the provider never says.
    pub fn add(&mut self, bytes: usize) {
        self.tokens += bytes.div_ceil(4) as u64;
    }

    /// Replaces the estimate by the real cost.
    pub fn settle(&mut self, tokens: u64) {
        self.tokens = tokens;
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        let resources = &self.payer.resources;
        resources.budget.add(self.tokens);
        self.payer.use_share(&resources.client_tokens, self.tokens);
        METRICS.model_tokens(self.tokens);
    }
}
