//! Checking a task that came from a browser against one's own copy of the flow.

use super::{Grounding, Task, TaskKind, TaskOutput, earlier, has_room_for};
use crate::{
    Error, ErrorCode, Result,
    flow::{Field, Flow, FollowUp, Mode, Questioner},
    json::Map,
    limits,
    moment::Moment,
};

/// The step that a task is for, if it can produce the task; and its fields, followed by those of the earlier
/// answers in the task.
pub(super) fn admit<'a>(flow: &'a Flow, task: &Task) -> Result<(&'a Questioner, Vec<Field>)> {
    if task.flow_version != flow.version() {
        return Err(Error::new(ErrorCode::FlowChanged, "the flow has changed since this conversation began"));
    }
    let refuse = |cause: &str| {
        Error::new(ErrorCode::InvalidTask, format!("the step cannot produce this task: {cause}"))
    };
    let step = flow.questioner(&task.step).ok_or_else(|| refuse("the flow has no such questioner"))?;
    let earlier: Vec<Field> = task.values.keys().filter_map(|key| earlier::field(flow, key)).collect();
    let written = || step.fields.iter().chain(&earlier);
    let is_field = |name: &String| written().any(|field| field.name == *name && !field.sensitive);
    let is_open =
        |name: &String| step.fields.iter().any(|field| field.name == *name && !field.is_hidden_from_model());
    let is_input = |name: &String| step.inputs.iter().any(|input| input.name == *name);
    let is_ref = |name: &String| written().flat_map(Field::references).any(|known| known.text() == name);
    let reply_chars = task.reply.as_deref().map_or(0, |reply| reply.chars().count());
    let produces = match task.kind {
        TaskKind::Extract => {
            (step.confirm && task.confirming) || step.fields.iter().any(|field| !field.is_hidden_from_model())
        }
        TaskKind::Reflect => step.mode == Mode::Effect,
        TaskKind::Ask => {
            !task.asked.is_empty() && (step.question.is_none() || step.follow_up == FollowUp::Smart)
        }
    };
    let checks = [
        (produces, "it has no use for this kind"),
        (
            (task.kind == TaskKind::Ask) == (reply_chars == 0),
            "extract and reflect need a reply, and ask has none",
        ),
        (reply_chars <= limits::REPLY_CHARS, "the reply is past the limit of 16,000 characters"),
        (task.is_within_room(), "its context is larger than the core makes it"),
        (step.confirm || !task.confirming, "it asks for no confirmation"),
        (earlier.len() <= earlier::MOST, "it has too many earlier answers"),
        (task.values.keys().all(is_field), "a value is for no field"),
        (
            written()
                .all(|field| task.values.get(&field.name).is_none_or(|value| has_room_for(field, value))),
            "a value is larger than its field can hold",
        ),
        (
            task.kind == TaskKind::Reflect || (task.proposed.is_empty() && task.quotes.is_empty()),
            "only reflect has values to check",
        ),
        (
            task.asked.iter().chain(task.proposed.keys()).chain(task.quotes.keys()).all(is_open),
            "a field is not the model's",
        ),
        (task.asked.len() <= step.fields.len(), "it asks for a field twice"),
        (task.inputs.keys().all(is_input) && task.refs.keys().all(is_ref), "an input is not the step's"),
        (task.now.as_deref().is_none_or(|now| Moment::parse(now).is_some()), "\"now\" is no time"),
    ];
    if let Some((_, cause)) = checks.iter().find(|(holds, _)| !holds) {
        return Err(refuse(cause));
    }
    let fields: Result<Vec<Field>> = written().map(|field| field.resolve(&task.refs)).collect();
    Ok((step, fields.map_err(|_| refuse("a referenced value does not fit its field"))?))
}

/// A result with only the keys that the task's step knows, and only grounded values.
///
/// A grounded value that breaks a rule stays, since the core tells the visitor why it is refused.
pub fn vet_output(flow: &Flow, task: &Task, output: TaskOutput) -> TaskOutput {
    let flow = flow.translation(task.locale.as_deref().unwrap_or_default());
    let Ok((step, fields)) = admit(flow, task) else {
        return TaskOutput { values: Some(Map::new()), ..TaskOutput::default() };
    };
    let writes_questions = step.question.is_none() || step.follow_up == FollowUp::Smart;
    let question = output.question.filter(|_| writes_questions);
    let now = task.now.as_deref().filter(|_| step.mode == Mode::Effect).and_then(Moment::parse);
    let grounding = Grounding { flow, step, fields: &fields, task, now: now.and_then(Moment::whole) };
    grounding.check(TaskOutput { question, ..output })
}

impl Task {
    /// Whether it is no larger than [`Self::new`] makes one. The rest would be prompt tokens for a script.
    fn is_within_room(&self) -> bool {
        super::recent(self.history.clone()).len() == self.history.len()
            && self.hints.len() <= limits::HINTS
            && self.hints.iter().all(super::is_short)
            && [&self.inputs, &self.refs, &self.values, &self.proposed, &self.quotes]
                .iter()
                .all(|part| super::fitted(part).len() == part.len())
    }
}
