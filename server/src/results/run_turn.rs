//! What a turn of a run on the server adds to its flow's results and funnel.

use std::sync::Arc;

use askback::{Conversation, Effect, Outcome, Said};
use serde::{Deserialize, Serialize};

use super::funnel::Standing;
use super::keeping_flow::{Draft, KeepingFlow};
use super::record::Circumstances;
use super::service::Results;
use crate::guards::Payer;
use crate::store::ResultChange;

/// The last turn of a run that was counted. It is stored with the run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Counted {
    /// The length of the transcript.
    said: usize,
    standing: Standing,
}

/// A turn that is about to be committed.
pub struct RunTurn<'a> {
    results: &'a Results,
    flow: Arc<KeepingFlow>,
    before: Option<Standing>,
    after: Standing,
    /// To be made in the turn's own transaction.
    pub change: Option<ResultChange>,
}

impl Results {
    /// Moves `counted` on to the turn at which a run waits or has ended. There is none if the flow keeps no results,
    /// if a model or a tool is awaited, or if this turn has been committed before.
    pub fn run_turn(
        &self,
        conversation: &Conversation,
        mut circumstances: Circumstances,
        counted: &mut Option<Counted>,
        payer: &Payer,
    ) -> Option<RunTurn<'_>> {
        let flow = self.flow(&conversation.flow().id).filter(|_| conversation.flow().results.is_some())?;
        let (Effect::Turn { turn } | Effect::Approval { turn, .. }) = conversation.effect()? else {
            return None;
        };
        let said = conversation.transcript().len();
        if counted.as_ref().is_some_and(|last| last.said == said && last.standing.outcome == turn.outcome) {
            return None;
        }
        let before = counted.take().map(|last| last.standing);
        let after = Standing::of(&turn, &conversation.answer_log(), before.as_ref());
        *counted = Some(Counted { said, standing: after.clone() });
        let messages = conversation.transcript().iter();
        circumstances.transcript = (turn.outcome == Some(Outcome::Handoff)).then(|| {
            messages.map(|message| Said { role: message.role, text: message.text.clone() }).collect()
        });
        let keep = |draft| ResultChange::Keep(Box::new(flow.first_result(draft, 0, payer)));
        let change = match turn.outcome {
            None | Some(Outcome::Failed) => flow
                .keeps_unfinished()
                .then(|| Draft::unfinished(conversation, circumstances))
                .flatten()
                .map(keep),
            Some(Outcome::Exited) => flow.keeps_unfinished().then_some(ResultChange::EraseUnfinished),
            Some(_) => Draft::finished(conversation, circumstances).map(keep),
        };
        Some(RunTurn { results: self, flow, before, after, change })
    }
}

impl RunTurn<'_> {
    /// Counts the turn, and starts the deliveries of its result.
    pub fn committed(self, payer: &Payer) {
        self.results.count(&self.flow, self.before.as_ref(), &self.after);
        if matches!(self.change, Some(ResultChange::Keep(result)) if result.number > 0) {
            payer.kept_result();
            self.flow.wake_outbox();
        }
    }
}
