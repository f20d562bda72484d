//! Ending a questioner with the answers that a page logged, after checking them.

use super::{Runner, StepResult};
use crate::{
    Error, ErrorCode, Result,
    conversation::{EndedStep, Outcome, state::Activity},
    flow::Field,
    json::{self, Value},
    questioner::{Dialogue, Status},
};

impl Runner<'_> {
    /// Ends the waiting questioner as a log says that it did, if it can have.
    pub fn end_as_logged(&mut self, ended: &EndedStep, is_handoff: bool) -> Result<StepResult> {
        let refuse = |cause: &str| invalid(&ended.step, cause);
        let is_waiting = matches!(self.state.activity, Activity::Questioning);
        let waiting =
            self.state.questioner.as_mut().filter(|progress| is_waiting && progress.step == ended.step);
        let (Some(form), Some(progress)) = (self.form.clone(), waiting) else {
            return Err(refuse("the flow does not reach it with these answers"));
        };
        let code = ended.output.get("STATUS").and_then(Value::as_u64);
        let status = Status::ALL.into_iter().find(|status| Some(status.code().into()) == code);
        let status = status.ok_or_else(|| refuse("its STATUS is unknown"))?;
        let reply = ended.output.get("USER_RESPONSE").and_then(Value::as_str);
        reply.map_or(Ok(()), crate::limits::check_reply)?;
        Dialogue { form: &form, progress, clock: self.clock }.end_with(&ended.output, status, reply);

        let has_finished = matches!(status, Status::Filled | Status::Confirmed);
        let missing = progress.missing(&form);
        let applicable: Vec<_> = progress.applicable(&form).collect();
        for (id, field) in form.own() {
            let is_given = ended.output.get(&field.name).is_some_and(|value| !json::is_empty(value));
            let applies = applicable.iter().any(|(other, _)| *other == id);
            let cause = match progress.violation(id) {
                Some(violation) => violation.describe(field),
                None if is_given && !applies => "is given although its \"when\" does not hold".to_owned(),
                None if has_finished && missing.contains(&id) && !field.may_be_empty() => {
                    "is required".to_owned()
                }
                None => continue,
            };
            return Err(refuse(&format!("{} {cause}", field.name)));
        }
        let is_answered = |(id, field): (_, &Field)| {
            progress.slot(id).value().is_some_and(|value| field.default.as_ref() != Some(value))
        };
        let needs_confirming = form.step.review || (form.step.confirm && form.own().any(is_answered));
        let is_possible = match status {
            _ if is_handoff => status == Status::Exited && form.has_handoff,
            Status::Filled => !needs_confirming,
            Status::Confirmed => form.step.confirm,
            Status::Exited => form.step.allow_exit,
            _ => true,
        };
        if !is_possible {
            return Err(refuse(&format!("it cannot end with STATUS {}", status.code())));
        }
        self.state.begin_turn();
        for text in ended.output.values().filter_map(Value::as_str) {
            self.state.secrets.add_matches(self.flow, text);
        }
        self.note_secrets();
        Ok(self.end_questioner(is_handoff.then_some(Outcome::Handoff)))
    }
}

pub fn invalid(step: &str, cause: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, format!("step \"{step}\": {cause}"))
}
