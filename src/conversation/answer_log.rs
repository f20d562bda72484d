//! The answer log: all that a server needs to reach the same end as a conversation in a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Conversation, Outcome,
    state::{Activity, Entry, LaterAnswers, Remark},
};
use crate::{
    Said,
    flow::{Step, StepKind},
    json::{Map, Value},
    limits,
};

/// All that a flow which runs in the browser needs to reach the same end again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AnswerLog {
    /// The flow's inputs.
    #[serde(default)]
    pub inputs: Map,
    /// The opening message.
    pub opening: Option<String>,
    /// Each questioner and review that ended, in order.
    pub steps: Vec<EndedStep>,
    /// Whether the last of them ended because the visitor asked for a person.
    #[serde(default)]
    pub handoff: bool,
    /// Whether the last of them ended because the visitor sent what they had given.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sent: bool,
    /// For an unfinished conversation, the step that waits, with its values so far. Such a log has no sensitive value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open: Option<EndedStep>,
    /// The answers to later steps, if the visitor went back and has not reached them again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later: Vec<LaterAnswers>,
    /// The replies that said more than the values taken from them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    /// The sensitive values that other answers quote, which the server is to mask. One may have been corrected since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    /// `sys.user_id`, if the result depends on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<String>,
    /// `sys.conversation_history`, if the result depends on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Said>,
}

/// A questioner or a review that has ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EndedStep {
    /// Its id.
    pub step: String,
    /// Its fields' values, `STATUS` and `USER_RESPONSE`.
    pub output: Map,
    /// The wall-clock time at which it ended, `YYYY-MM-DD HH:MM:SS`.
    pub at: String,
    /// The length of the log's `history` by then, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub messages: Option<usize>,
    /// `sys.dialogue_count` by then, if the result depends on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replies: Option<u32>,
}

impl Conversation {
    /// The answers of the steps that have ended.
    pub fn answer_log(&self) -> AnswerLog {
        let (state, view) = (&self.state, self.state.model_view(&self.flow));
        let decides = |name| self.flow.outline().deciding.contains(("sys", name));
        let has_history = decides("conversation_history");
        let is_at_end_step =
            matches!(state.position.step(&self.flow), Some(Step { kind: StepKind::End { .. }, .. }));
        let (mut counted, mut in_history) = (0, 0);
        let ended = |entry: &Entry| {
            let newer = state.transcript.get(counted..entry.reached.messages).unwrap_or_default();
            counted += newer.len();
            in_history += newer.iter().filter(|message| !message.refused).count();
            EndedStep {
                step: entry.visit.step.clone(),
                output: entry.output.clone(),
                at: entry.ended_at.clone(),
                messages: has_history.then_some(in_history),
                replies: decides("dialogue_count").then_some(entry.reached.replies),
            }
        };
        AnswerLog {
            inputs: state.setup.inputs.clone(),
            opening: state.query.clone(),
            steps: state.journal.entries().iter().map(ended).collect(),
            handoff: self.outcome() == Some(Outcome::Handoff) && !is_at_end_step,
            sent: state.is_sent,
            open: None,
            later: self.later_answers().into_iter().take(limits::STEPS_PER_TURN as usize).collect(),
            remarks: self.remarks(),
            secrets: Vec::new(),
            user_id: state.setup.user_id.clone().filter(|_| decides("user_id")),
            history: if has_history { view.history() } else { Vec::new() },
        }
    }

    /// The log to post, once the conversation has ended in a way that gives a result.
    pub fn result_log(&self) -> Option<AnswerLog> {
        let log = self.has_result().then(|| self.answer_log())?;
        let texts = self.state.journal.entries().iter().flat_map(|entry| {
            let open = entry.fields.iter().filter(|field| !field.sensitive && field.holds_own_words());
            let names = open.map(|field| field.name.as_str()).chain(["USER_RESPONSE"]);
            names.filter_map(|name| entry.output.get(name)?.as_str())
        });
        let later = log.later.iter().flat_map(|later| later.values.values().filter_map(Value::as_str));
        let mut secrets = self.state.secrets.quoted_in(texts.chain(later).chain(self.state.query.as_deref()));
        secrets.truncate(limits::POSTED_SECRETS);
        Some(AnswerLog { secrets, ..log })
    }

    /// The log to post after a turn, if the flow keeps unfinished answers and there are some.
    pub fn unfinished_log(&self) -> Option<AnswerLog> {
        let (form, progress) = self.open_questioner().filter(|_| self.has_unfinished_answers())?;
        let view = self.state.model_view(&self.flow);
        let mut log = self.answer_log();
        for (ended, entry) in log.steps.iter_mut().zip(self.state.journal.entries()) {
            ended.output = view.values(&entry.fields, entry.output.clone());
            ended.output.insert("USER_RESPONSE".to_owned(), Value::Null);
        }
        for LaterAnswers { step, values } in &mut log.later {
            *values = view.values(&self.flow.questioner(step)?.fields, std::mem::take(values));
        }
        let output = view.values(&form.fields, progress.filled(form));
        let (step, at) = (progress.step.clone(), self.state.now.clone());
        log.open = Some(EndedStep { step, output, at, messages: None, replies: None });
        log.opening = log.opening.and(self.state.transcript.first()).map(|opening| opening.text.clone());
        Some(log)
    }

    /// The flow's output, once it is done.
    pub fn output(&self) -> Option<&Map> {
        if let Activity::Done(output) = &self.state.activity { Some(output) } else { None }
    }

    pub(super) fn has_result(&self) -> bool {
        self.state.is_sent || matches!(self.outcome(), Some(Outcome::Completed | Outcome::Handoff))
    }

    pub(super) fn has_unfinished_answers(&self) -> bool {
        let has_open_answer =
            self.open_questioner().is_some_and(|(form, progress)| !progress.filled(form).is_empty());
        self.flow.results.as_ref().is_some_and(|results| results.partial)
            && matches!(self.outcome(), None | Some(Outcome::Failed))
            && (has_open_answer || !self.state.journal.entries().is_empty())
    }

    /// A flow that has run to its end has left out only the steps that no longer apply.
    pub(super) fn later_answers(&self) -> Vec<LaterAnswers> {
        let has_stopped_short =
            self.state.position.step(&self.flow).is_some_and(|step| self.flow.questioner(&step.id).is_some());
        if has_stopped_short { self.state.later_answers(&self.flow) } else { Vec::new() }
    }

    /// The remarks, masked with all the secrets that are known by now.
    pub(super) fn remarks(&self) -> Vec<Remark> {
        let mask =
            |remark: &Remark| Remark { text: self.state.secrets.mask_text(&remark.text), ..remark.clone() };
        self.state.remarks.iter().map(mask).collect()
    }
}
