//! Running a `repeat` step, pass by pass.

use super::{Runner, StepError, StepResult};
use crate::{
    conversation::FailureCode,
    flow::{Extent, Repeat, Step},
    json::{self, Value},
    limits,
};

impl Runner<'_> {
    pub fn begin_repeat(&mut self, step: &Step, repeat: &Repeat) -> Result<StepResult, StepError> {
        let invalid = |cause: String| (FailureCode::InvalidValue, cause);
        let items = match &repeat.extent {
            Extent::Times(_) => Vec::new(),
            Extent::TimesOf(count) => match self.state.lookup(count) {
                Value::Null => Vec::new(),
                times => {
                    let most = limits::STEPS_PER_TURN;
                    let whole = times.as_f64().and_then(|times| json::number(times).as_u64());
                    let times = whole.filter(|times| *times <= most.into());
                    let cause =
                        || invalid(format!("{} must be a whole number from 0 to {most}", count.text()));
                    (0..times.ok_or_else(cause)?).map(Value::from).collect()
                }
            },
            Extent::Over(list) => match self.state.lookup(list) {
                Value::Array(items) => items,
                Value::Null => Vec::new(),
                _ => return Err(invalid(format!("{} must be a list", list.text()))),
            },
        };
        let no_results = repeat.outputs.iter().map(|_| ("results".to_owned(), Value::Array(Vec::new())));
        self.record(Some(step), no_results.collect());
        self.state.position.enter(0, items);
        self.begin_pass(step, repeat);
        Ok(StepResult::Moved)
    }

    /// Collects the outputs of the pass that is over, and starts the next if there is one.
    pub fn end_pass(&mut self, step: &Step, repeat: &Repeat) -> Result<StepResult, StepError> {
        if let Some(outputs) = &repeat.outputs {
            let result = Value::from(self.resolve(outputs)?);
            let frame = self.state.position.frame();
            frame.result_bytes = frame.result_bytes.saturating_add(json::size(&result));
            // A repeat may collect its own results, which doubles them at each pass.
            if json::deeper_than(&result, limits::JSON_DEPTH - 2)
                || frame.result_bytes > limits::TRANSCRIPT_BYTES
            {
                let cause =
                    format!("{}.results holds at most 4 MiB, {} levels deep", step.id, limits::JSON_DEPTH);
                return Err((FailureCode::LimitExceeded, cause));
            }
            self.state.add_result(&step.id, result);
        }
        if repeat.until.as_ref().is_some_and(|until| until.holds(&|reference| self.state.lookup(reference))) {
            self.state.leave_list();
        } else {
            let frame = self.state.position.frame();
            frame.pass = frame.pass.saturating_add(1);
            self.begin_pass(step, repeat);
        }
        Ok(StepResult::Moved)
    }

    /// Starts a repeat's next pass, or leaves it if there is none.
    fn begin_pass(&mut self, step: &Step, repeat: &Repeat) {
        let frame = self.state.position.frame();
        let item = match repeat.extent {
            Extent::Times(times) => (frame.pass < times as usize).then(|| frame.pass.into()),
            Extent::TimesOf(_) | Extent::Over(_) => frame.items.get(frame.pass).cloned(),
        };
        let Some(item) = item else { return self.state.leave_list() };
        frame.index = 0;
        let index = frame.pass;
        self.state.write_item(&step.id, item, index);
    }
}
