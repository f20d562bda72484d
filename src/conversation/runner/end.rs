//! How a flow ends: at an `end` step, after its last step, or because a step ended badly.

use super::{Runner, StepResult};
use crate::{
    conversation::{Outcome, state::Activity},
    flow::Ending,
    json::Map,
};

impl Runner<'_> {
    /// Ends the step at the position badly. Unless a branch takes over, that stops the flow, so that no later
    /// step acts on what the visitor did not agree to.
    pub fn stop_step(&mut self, outcome: Outcome, output: Map) -> StepResult {
        self.state.outcome = outcome;
        let has_left = outcome == Outcome::Handoff || self.state.is_sent;
        if !has_left && self.state.position.is_taken_over(self.flow) {
            return StepResult::Finished(output);
        }
        self.record(self.state.position.step(self.flow), output.clone());
        self.say_closing();
        let mut all = self.state.default_output(self.flow);
        all.extend(output);
        self.state.activity = Activity::Done(all);
        StepResult::Waiting
    }

    /// Ends the flow with an `end` step's outputs, or else the default ones. With no `ending`, it went as
    /// the last step that asked the visitor did.
    pub fn finish(&mut self, outputs: Option<Map>, ending: Option<Ending>) -> StepResult {
        self.state.outcome = match ending {
            Some(Ending::Completed) => Outcome::Completed,
            Some(Ending::Incomplete) => Outcome::Incomplete,
            Some(Ending::Failed) => Outcome::Failed,
            Some(Ending::Handoff) => Outcome::Handoff,
            None => self.state.outcome,
        };
        // A last reply that is met with silence would look lost.
        if self.state.questioner.is_some()
            && self.state.counts.turn_messages <= self.state.counts.turn_notices
        {
            self.say_closing();
        }
        self.state.activity = Activity::Done(outputs.unwrap_or_else(|| self.state.default_output(self.flow)));
        StepResult::Waiting
    }

    fn say_closing(&mut self) {
        let messages = &self.flow.messages;
        self.state.say(match self.state.outcome {
            Outcome::Completed => messages.get("done"),
            Outcome::Exited => messages.get("exited"),
            Outcome::Handoff => {
                self.flow.handoff.as_ref().map_or(messages.get("done"), |handoff| &handoff.text)
            }
            Outcome::Incomplete => messages.get("outOfRounds"),
            Outcome::Failed => messages.get("failed"),
        });
    }
}
