//! What a conversation has collected, for a server to store and deliver.

use super::{Conversation, FieldView, Outcome, Remark, state::LaterAnswers};
use crate::{
    flow::Field,
    json::{Map, Value},
    model_view::ModelView,
    wording,
};

/// Whether a result shows sensitive values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disclosure {
    /// They are in clear.
    Clear,
    /// They are masked, also where another answer quotes them.
    Masked,
}

/// What a conversation has collected.
#[derive(Debug, Clone, PartialEq)]
pub struct Collected {
    /// How it ended. An unfinished conversation has none.
    pub outcome: Option<Outcome>,
    /// The values of each questioner, by step and name. A step in a repeat has a list of those.
    pub answers: Map,
    /// The flow's output. That of an unfinished conversation is empty.
    pub output: Map,
    /// Each answer that has a value, as a review shows it.
    pub rows: Vec<FieldView>,
    /// The replies that said more than the values taken from them. They are always masked.
    pub remarks: Vec<Remark>,
    /// The flow's inputs.
    pub inputs: Map,
}

impl Conversation {
    /// Its result, if it has ended `completed` or `handoff`, or the visitor has sent it incomplete.
    pub fn result(&self, disclosure: Disclosure) -> Option<Collected> {
        let output = match disclosure {
            _ if !self.has_result() => return None,
            Disclosure::Clear => self.output()?.clone(),
            Disclosure::Masked => self.masked_output()?,
        };
        Some(Collected { outcome: self.outcome(), output, ..self.collected(disclosure) })
    }

    /// The flow's output once it is done, with sensitive values masked.
    pub fn masked_output(&self) -> Option<Map> {
        self.state.masked_output(&self.flow)
    }

    /// Its answers so far without the sensitive ones, if the flow keeps unfinished answers and there are some.
    pub fn unfinished_result(&self) -> Option<Collected> {
        let mut collected = self.has_unfinished_answers().then(|| self.collected(Disclosure::Masked))?;
        collected.rows.retain(|row| !row.sensitive);
        for (step, answers) in &mut collected.answers {
            let visits = match answers {
                Value::Array(visits) => visits.as_mut_slice(),
                only => std::slice::from_mut(only),
            };
            for values in visits.iter_mut().filter_map(Value::as_object_mut) {
                values.retain(|name, _| !self.flow.outline().sensitive.contains((step, name)));
            }
        }
        Some(collected)
    }

    /// Its answers so far, those of the open step too, with no outcome and no output.
    pub fn collected(&self, disclosure: Disclosure) -> Collected {
        let (state, flow) = (&self.state, &*self.flow);
        let mut collector = Collector {
            view: state.model_view(flow),
            disclosure,
            collected: Collected {
                outcome: None,
                answers: Map::new(),
                output: Map::new(),
                rows: Vec::new(),
                remarks: self.remarks(),
                inputs: state.setup.inputs.clone(),
            },
        };
        for (index, entry) in state.journal.entries().iter().enumerate() {
            collector.add_answers(
                &entry.visit.step,
                !entry.visit.items.is_empty(),
                &entry.fields,
                &entry.output,
            );
            if !state.is_retried(flow, index) {
                for earlier in state.answers_of(flow, index) {
                    collector.add_row(&earlier.step, &earlier.numbered_field(), &earlier.value);
                }
            }
        }
        if let Some((form, progress)) = self.open_questioner() {
            let (values, is_in_repeat) =
                (progress.filled(form), !state.position.visit(flow).items.is_empty());
            let pass = state.journal.visits(&progress.step).len() + 1;
            let step = if is_in_repeat { format!("{}.{pass}", progress.step) } else { progress.step.clone() };
            if !values.is_empty() {
                collector.add_answers(&progress.step, is_in_repeat, &form.fields, &values);
            }
            for field in form.fields.iter() {
                collector.add_row(&step, field, values.get(&field.name).unwrap_or(&Value::Null));
            }
        }
        for LaterAnswers { step, values } in self.later_answers() {
            let fields = &flow.questioner(&step).expect("later answers are checked").fields;
            collector.add_answers(&step, flow.outline().repeated.contains(&step), fields, &values);
            for field in fields.iter() {
                collector.add_row(&step, field, values.get(&field.name).unwrap_or(&Value::Null));
            }
        }
        collector.collected
    }
}

struct Collector<'a> {
    view: ModelView<'a>,
    disclosure: Disclosure,
    collected: Collected,
}

impl Collector<'_> {
    fn add_answers(&mut self, step: &str, is_in_repeat: bool, fields: &[Field], values: &Map) {
        let answer = |field: &Field| {
            (field.name.clone(), self.disclose(field, values.get(&field.name).unwrap_or(&Value::Null)))
        };
        let values: Value = fields.iter().map(answer).collect();
        match self.collected.answers.get_mut(step) {
            _ if fields.is_empty() => {}
            Some(Value::Array(passes)) => passes.push(values),
            _ => {
                let answers = if is_in_repeat { vec![values].into() } else { values };
                self.collected.answers.insert(step.to_owned(), answers);
            }
        }
    }

    fn add_row(&mut self, step: &str, field: &Field, value: &Value) {
        if value.is_null() {
            return;
        }
        let (messages, value) = (&self.view.flow.messages, self.disclose(field, value));
        let mut shown = field.clone();
        shown.sensitive &= self.disclosure == Disclosure::Masked;
        let display = Some(wording::display(messages, &shown, &value));
        self.collected.rows.push(FieldView { value, display, ..FieldView::new(messages, step, field, None) });
    }

    fn disclose(&self, field: &Field, value: &Value) -> Value {
        match self.disclosure {
            Disclosure::Clear => value.clone(),
            Disclosure::Masked => self.view.answer(field, value),
        }
    }
}
