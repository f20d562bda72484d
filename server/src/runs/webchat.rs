//! The tokens under which browsers hold runs. The store has only their digests.

use super::host::{Runs, unknown_run};
use super::record::{self, Opening, Record};
use crate::catalog::Served;
use crate::guards::Payer;
use crate::refusal::{Code, Refusal};
use crate::secret;
use crate::store::{Lookup, RunKey};

/// The shortest key that may create a run: repeating the key yields the token, so it must be as hard to guess.
const KEY_CHARS: usize = 16;

pub struct Ticket {
    pub token: String,
    pub session_id: String,
}

impl Runs {
    /// Creates a run for a browser. A request with an `Idempotency-Key` gets the same run each time.
    pub async fn issue(
        &self,
        current: &Served,
        opening: Opening,
        key: Option<&str>,
        payer: &Payer,
    ) -> Result<Ticket, Refusal> {
        if key.is_some_and(|key| key.len() < KEY_CHARS) {
            let message =
                format!("an Idempotency-Key that creates a run has {KEY_CHARS} or more random characters");
            return Err(Refusal::new(Code::InvalidRequest, message));
        }
        let flow_id = &current.flow.id;
        let key = key.map_or_else(secret::random, str::to_owned);
        // With the opening in it, a key that a backend uses for two users still gives them two runs.
        let opening_digest = secret::digest(&["opening", flow_id, &key, &record::encode(&opening)?]);
        // The token is made again from the key, which is not stored, and the run's random id.
        let token = |session_id: &str| secret::digest(&["token", session_id, &key]);

        let record = Record::new(&current.flow, opening, true);
        let run = RunKey { flow_id: flow_id.clone(), session_id: record.id.clone() };
        let token_digest = stored(&token(&record.id));
        self.create(current, &run, &record, Some((&token_digest, &opening_digest)), payer).await?;
        let row = self
            .store
            .find(flow_id, Lookup::OpeningDigest(&opening_digest))
            .await?
            .ok_or_else(unknown_run)?;
        Ok(Ticket { token: token(&row.session_id), session_id: row.session_id })
    }

    /// The run of a token.
    pub async fn redeem(&self, current: &Served, token: String) -> Result<Ticket, Refusal> {
        let row = self.store.find(&current.flow.id, Lookup::TokenDigest(&stored(&token))).await?;
        Ok(Ticket { token, session_id: row.ok_or_else(unknown_run)?.session_id })
    }
}

fn stored(token: &str) -> String {
    secret::digest(&["stored", token])
}
