//! Keeping a posted result, given those that its conversation has already.
//!
//! A lost response or a second tab makes a page post one conversation several times. Whenever a visitor is thanked,
//! the conversation's newest result has the answers that they last saw, unless its owner has erased those.

use std::time::Duration;

use super::keeping_flow::{Draft, KeepingFlow, Replaced};
use super::selection::Found;
use crate::guards::Payer;
use crate::refusal::{Code, Refusal};
use crate::store::Store;

/// How often a post looks again after another one took its number.
const ATTEMPTS: usize = 8;
/// The longest that a post can be held up on its way. One that seems older comes from a clock that was put back.
const LONGEST_DELAY_MILLIS: i64 = 5 * 60 * 1000;

impl KeepingFlow {
    /// Stores a result unless it adds nothing, and gives the id of the one that stands for these answers.
    pub async fn keep_posted(
        &self,
        store: &Store,
        draft: &Draft,
        sent_at: Option<i64>,
        payer: &Payer,
    ) -> Result<String, Refusal> {
        let (flow_id, conversation_id) = (&draft.clear.flow, &draft.clear.conversation_id);
        let digest = draft.clear.answers_digest();
        for _ in 0..ATTEMPTS {
            let newest = store.newest_result(flow_id, conversation_id).await?.map(Found::new).transpose()?;
            if let Some(Found { stored, record }) = &newest {
                let has_new_remark =
                    draft.clear.remarks.iter().any(|remark| !record.remarks.contains(remark));
                if record.answers_digest() == digest && !has_new_remark {
                    store.note_repeat(flow_id, &record.id, sent_at.unwrap_or(0)).await?;
                    return Ok(record.id.clone());
                }
                refuse_if_overtaken(sent_at, stored.sent_at)?;
            }
            // After the results, so that one which is erased in between is seen in one of the two places.
            let mut erased = store.erased_results(flow_id, conversation_id).await?;
            let newest_number = newest.as_ref().map_or(0, |newest| newest.stored.number);
            erased.retain(|erased| erased.number > newest_number);
            if erased.iter().any(|erased| erased.answers_digest == digest) {
                return Ok(conversation_id.clone());
            }
            payer.admit_write()?;
            payer.admit_result()?;
            let number = erased.iter().map(|erased| erased.number).max().unwrap_or(newest_number) + 1;
            let replaced = newest
                .as_ref()
                .map(|Found { stored, record }| Replaced { record, kept_at: stored.cursor.kept_at });
            let result = self.numbered_result(draft.clone(), number, replaced, sent_at.unwrap_or(0), payer);
            if store.keep_result(&result).await? {
                payer.wrote(result.bytes());
                payer.kept_result();
                self.wake_outbox();
                return Ok(result.id);
            }
        }
        Err(Refusal::retry(
            Code::Busy,
            "other results of this conversation are being stored",
            Duration::from_secs(1),
        ))
    }
}

/// A post that stalled must not undo the correction that overtook it. Its page has stopped waiting for the answer.
fn refuse_if_overtaken(sent_at: Option<i64>, newest_sent_at: i64) -> Result<(), Refusal> {
    match sent_at.map(|sent_at| newest_sent_at.saturating_sub(sent_at)) {
        Some(delay @ 1..=LONGEST_DELAY_MILLIS) => Err(Refusal::retry(
            Code::Busy,
            "the conversation has a result that was sent later",
            Duration::from_millis(delay.unsigned_abs()),
        )),
        _ => Ok(()),
    }
}
