//! Ending a questioner with the answers that a page logged, after checking them.

use super::{Runner, StepResult};
use crate::{
    Error, ErrorCode, Result,
    conversation::{EndedStep, Outcome, state::Activity},
    flow::Field,
    json::{self, Map, Value},
    limits,
    moment::Clock,
    questioner::{Dialogue, Stage, Status},
    rules,
};

impl Runner<'_> {
    /// Ends the waiting questioner as a log says that it did, if it can have. `departure` is the outcome if the
    /// visitor left there. An unfinished log `lacks_sensitive` values.
    pub fn end_as_logged(
        &mut self,
        ended: &EndedStep,
        departure: Option<Outcome>,
        lacks_sensitive: bool,
    ) -> Result<StepResult> {
        let code = ended.output.get("STATUS").and_then(Value::as_u64);
        let status = Status::ALL.into_iter().find(|status| Some(status.code().into()) == code);
        let status = status.ok_or_else(|| invalid(&ended.step, "its STATUS is unknown"))?;
        self.put_logged(ended, status)?;
        if self
            .check_values(ended, status, lacks_sensitive)
            .is_err_and(|error| error.code == ErrorCode::StaleAnswer)
        {
            let clock = self.clock;
            self.clock = Clock { now: self.lenient_now(), ..clock };
            self.put_logged(ended, status)?;
            self.clock = clock;
        }
        self.check_values(ended, status, lacks_sensitive)?;
        if !self.can_end_with(status, departure) {
            return Err(invalid(&ended.step, &format!("it cannot end with STATUS {}", status.code())));
        }
        self.state.begin_turn();
        self.note_logged_secrets(&ended.output);
        Ok(self.end_questioner(departure))
    }

    /// Gives the waiting questioner those of a log's values that pass its rules, and leaves it open.
    pub fn fill_as_logged(&mut self, open: &EndedStep) -> Result<()> {
        self.put_logged(open, Status::OutOfRounds)?;
        self.dialogue().progress.stage = Stage::Asking;
        self.note_logged_secrets(&open.output);
        Ok(())
    }

    fn put_logged(&mut self, logged: &EndedStep, status: Status) -> Result<()> {
        let is_waiting = matches!(self.state.activity, Activity::Questioning);
        if !is_waiting || self.dialogue().progress.step != logged.step {
            return Err(invalid(&logged.step, "the flow does not reach it with these answers"));
        }
        let reply = logged.output.get("USER_RESPONSE").and_then(Value::as_str);
        reply.map_or(Ok(()), limits::check_reply)?;
        let mut dialogue = self.dialogue();
        dialogue.progress.notices.clear();
        dialogue.end_with(&logged.output, status, reply);
        Ok(())
    }

    fn check_values(&mut self, ended: &EndedStep, status: Status, lacks_sensitive: bool) -> Result<()> {
        let Dialogue { form, progress, .. } = self.dialogue();
        let has_finished = matches!(status, Status::Filled | Status::Confirmed);
        let missing = progress.missing(form);
        let applicable: Vec<_> = progress.applicable(form).map(|(id, _)| id).collect();
        for (id, field) in form.own() {
            let given = ended.output.get(&field.name).filter(|value| !json::is_empty(value));
            let may_lack = field.may_be_empty() || (lacks_sensitive && field.sensitive);
            let cause = match progress.violation(id) {
                Some(violation) => violation.describe(field),
                None if given.is_some() && !applicable.contains(&id) => {
                    "is given although its \"when\" does not hold".to_owned()
                }
                None if has_finished && missing.contains(&id) && !may_lack => "is required".to_owned(),
                None => continue,
            };
            // With no time to go by, a bound of `now` refuses nothing.
            let is_stale = progress.violation(id).is_some()
                && given.is_some_and(|value| rules::check(field, value, &ended.output, None).is_ok());
            let code = if is_stale { ErrorCode::StaleAnswer } else { ErrorCode::InvalidInput };
            return Err(Error { code, ..invalid(&ended.step, &format!("{} {cause}", field.name)) });
        }
        Ok(())
    }

    fn can_end_with(&mut self, status: Status, departure: Option<Outcome>) -> bool {
        let Dialogue { form, progress, .. } = self.dialogue();
        let is_answered = |(id, field): (_, &Field)| {
            progress.slot(id).value().is_some_and(|value| field.default.as_ref() != Some(value))
        };
        let needs_confirming = form.step.review || (form.step.confirm && form.own().any(is_answered));
        match (departure, status) {
            (Some(Outcome::Handoff), _) => status == Status::Exited && form.has_handoff,
            (Some(_), _) => status == Status::OutOfRounds,
            (None, Status::Filled) => !needs_confirming,
            (None, Status::Confirmed) => form.step.confirm,
            (None, _) => true,
        }
    }

    fn note_logged_secrets(&mut self, output: &Map) {
        for text in output.values().filter_map(Value::as_str) {
            self.state.secrets.add_matches(self.flow, text, &[]);
        }
        self.note_secrets();
    }
}

pub fn invalid(step: &str, cause: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, format!("step \"{step}\": {cause}"))
}
