//! What a server needs to keep a conversation's result: its answers, and a check of those that a page sent.

use std::sync::Arc;

use super::{AnswerLog, Conversation, FieldView, Setup, runner::answer_log::invalid, state::Activity};
use crate::{
    Result,
    flow::{Field, Flow, StepKind},
    json::{Map, Value},
    moment::{Clock, Moment},
    wording::MASK,
};

impl Conversation {
    /// Runs a flow over answers that were given elsewhere, with no model. Each is checked against the rules as
    /// they stood at its own time. They must be for the very steps that the flow then takes, up to its end.
    pub fn from_answer_log(flow: Arc<Flow>, setup: Setup, log: &AnswerLog) -> Result<Self> {
        let setup = Setup { inputs: log.inputs.clone(), values: Map::new(), has_model: false, ..setup };
        let mut conversation = Self::new(Arc::clone(&flow), setup)?;
        log.opening.as_deref().map_or(Ok(()), crate::limits::check_reply)?;
        let mut clocks = Vec::new();
        for ended in &log.steps {
            super::check_depth(&ended.output)?;
            let at = Moment::parse(&ended.at).and_then(Moment::whole);
            clocks.push(Clock::from(at.ok_or_else(|| invalid(&ended.step, "\"at\" is no date and time"))?));
        }
        let mut runner = conversation.runner(&flow, clocks.first().copied().unwrap_or_default());
        runner.is_following_log = true;
        let started = runner.start(log.opening.clone());
        runner.run(Ok(started));
        for (index, (ended, clock)) in log.steps.iter().zip(clocks).enumerate() {
            runner.set_clock(clock);
            let result = runner.end_as_logged(ended, log.handoff && index + 1 == log.steps.len())?;
            runner.run(Ok(result));
        }
        match &conversation.state.activity {
            Activity::Done(_) => Ok(conversation),
            Activity::Failed(failure) => Err(invalid(&failure.step, &failure.message)),
            _ => Err(invalid(&conversation.state.position.visit(&flow).step, "it has no answers")),
        }
    }

    /// The values of each questioner that has ended, by step and name. A step in a repeat has a list of those.
    pub fn answers(&self) -> Map {
        self.answers_as(|_, value| value.clone())
    }

    /// The same, with sensitive values masked.
    pub fn masked_answers(&self) -> Map {
        self.answers_as(|field, value| self.masked(field.sensitive, value))
    }

    /// The flow's output once it is done, with sensitive values masked.
    pub fn masked_output(&self) -> Option<Map> {
        let output = self.output()?;
        if let Some(StepKind::End { outputs: Some(bindings), .. }) =
            self.state.position.step(&self.flow).map(|step| &step.kind)
        {
            return Some(self.state.model_view(&self.flow).inputs(bindings, output));
        }
        let fields = self.form.as_ref().map_or(&[][..], |form| &form.fields);
        let is_sensitive = |name: &str| fields.iter().any(|field| field.sensitive && field.name == name);
        Some(
            output
                .iter()
                .map(|(name, value)| (name.clone(), self.masked(is_sensitive(name), value)))
                .collect(),
        )
    }

    /// Every answer so far, as a review shows it, and the closed ones too. Only `display` is masked.
    pub fn rows(&self) -> Vec<FieldView> {
        let (state, flow) = (&self.state, &self.flow);
        let indexes = (0..state.journal.entries.len()).filter(|index| !state.is_retried(flow, *index));
        let answers = indexes.flat_map(|index| state.answers_of(flow, index));
        let row = |earlier: crate::questioner::Earlier| {
            let view = FieldView::new(
                &flow.messages,
                &earlier.step,
                &earlier.numbered_field(),
                Some(&earlier.value),
            );
            FieldView { value: earlier.value, ..view }
        };
        answers.filter(|earlier| !earlier.value.is_null()).map(row).collect()
    }

    /// A value with the sensitive values in its texts masked, such as an IBAN that another answer quotes.
    pub fn mask(&self, value: &Value) -> Value {
        self.state.secrets.mask_inside(value)
    }

    fn masked(&self, is_sensitive: bool, value: &Value) -> Value {
        if is_sensitive && !value.is_null() { MASK.into() } else { self.mask(value) }
    }

    fn answers_as(&self, write: impl Fn(&Field, &Value) -> Value) -> Map {
        let mut answers = Map::new();
        for entry in &self.state.journal.entries {
            let step = &entry.visit.step;
            let fields = self.flow.questioner(step).map_or(&[][..], |questioner| &questioner.fields);
            let value =
                |field: &Field| Some((field.name.clone(), write(field, entry.output.get(&field.name)?)));
            let values: Value = fields.iter().filter_map(value).collect();
            match answers.get_mut(step) {
                _ if fields.is_empty() => {}
                Some(Value::Array(passes)) => passes.push(values),
                _ if entry.visit.items.is_empty() => drop(answers.insert(step.clone(), values)),
                _ => drop(answers.insert(step.clone(), vec![values].into())),
            }
        }
        answers
    }
}
