//! Running a flow over the answer log that a page posted. Nothing in the log is believed until it is checked.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    AnswerLog, Conversation, EndedStep, Outcome, Remark, Setup, check_depth, runner::answer_log::invalid,
    state::Activity, state::LaterAnswers,
};
use crate::{
    Error, ErrorCode, Message, Result, Role, Said,
    flow::Flow,
    json::{self, Map, Value},
    limits,
    moment::{Clock, Moment},
    questioner::{Cue, Stage},
    wording,
};

impl Conversation {
    /// Runs a flow over answers that were given elsewhere, with no model. Each is checked against the rules as
    /// they stood at its own time. They must be for the very steps that the flow then takes, up to its end, or
    /// up to the log's `open` step.
    pub fn from_answer_log(flow: Arc<Flow>, setup: Setup, log: &AnswerLog) -> Result<Self> {
        let (inputs, user_id) = (log.inputs.clone(), setup.user_id.clone().or(log.user_id.clone()));
        let setup = Setup { inputs, user_id, values: Map::new(), has_model: false, ..setup };
        let mut conversation = Self::new(Arc::clone(&flow), setup)?;
        conversation.take_texts(log)?;
        let first = log.steps.iter().chain(&log.open).next();
        let mut runner = conversation.runner(&flow, first.map(clock_of).transpose()?.unwrap_or_default());
        runner.is_following_log = true;
        let started = runner.start(log.opening.clone());
        runner.run(Ok(started));

        match (conversation.follow(log), &conversation.state.activity) {
            // Without the sensitive values, the flow may take another way. The answers up to there still count.
            (Err(error), _)
                if log.open.is_some()
                    && error.code == ErrorCode::InvalidInput
                    && !flow.outline().sensitive_fields.is_empty() => {}
            (Err(error), _) => return Err(error),
            (_, Activity::Done(_)) => {}
            (_, Activity::Failed(failure)) => return Err(invalid(&failure.step, &failure.message)),
            _ if log.open.is_some() => {}
            _ => return Err(invalid(&conversation.state.position.visit(&flow).step, "it has no answers")),
        }
        if log.open.is_some() && conversation.outcome().is_some() {
            // An unfinished log never gives a result.
            conversation.state.outcome = Outcome::Failed;
        }
        Ok(conversation)
    }

    /// A posted transcript, with the visitor's side masked. On the flow's side it keeps only the flow's own
    /// questions and messages, since a page could put any words there.
    pub fn checked_transcript(&self, posted: &[Said]) -> Vec<Said> {
        let mask = |text: &str| self.state.secrets.mask_except_choices(text);
        let said = self.state.transcript.iter().filter(|message| message.role == Role::Assistant);
        let own = said.map(|message| &message.text).chain(&self.own_texts);
        let own: BTreeSet<String> = own.map(|text| mask(text)).collect();
        let check = |said: &Said| {
            let text = match said.role {
                Role::User => self.state.secrets.mask_text(&said.text),
                Role::Assistant => Some(mask(&said.text)).filter(|text| own.contains(text))?,
            };
            Some(Said { role: said.role, text })
        };
        posted.iter().filter_map(check).collect()
    }

    /// Takes the parts of the log that are the visitor's own words.
    fn take_texts(&mut self, log: &AnswerLog) -> Result<()> {
        if log.secrets.len() > limits::POSTED_SECRETS {
            return Err(Error::new(ErrorCode::InvalidInput, "the log has too many secrets"));
        }
        for secret in &log.secrets {
            limits::check_reply(secret)?;
            self.state.secrets.add_text(secret);
        }
        for Remark { step, .. } in &log.remarks {
            self.flow.questioner(step).ok_or_else(|| invalid(step, "the flow has no such questioner"))?;
        }
        log.remarks
            .iter()
            .map(|remark| &remark.text)
            .chain(&log.opening)
            .try_for_each(|text| limits::check_reply(text))?;
        if log.later.len() > limits::STEPS_PER_TURN as usize {
            return Err(Error::new(ErrorCode::InvalidInput, "the log has too many later answers"));
        }
        for LaterAnswers { step, values } in &log.later {
            check_depth(values)?;
            let questioner =
                self.flow.questioner(step).ok_or_else(|| invalid(step, "the flow has no such questioner"))?;
            for field in questioner.fields.iter() {
                let value = values.get(&field.name).unwrap_or(&Value::Null);
                limits::check_reply(&json::text(value, ""))?;
                self.state.secrets.note_value(&self.flow, field, value);
            }
        }
        self.state.secrets.add_matches(&self.flow, log.opening.as_deref().unwrap_or_default(), &[]);
        self.state.remarks.clone_from(&log.remarks);
        self.state.posted_later.clone_from(&log.later);
        Ok(())
    }

    fn follow(&mut self, log: &AnswerLog) -> Result<()> {
        let flow = Arc::clone(&self.flow);
        let mut history = PostedHistory { messages: &log.history, taken: 0, checked: 0 };
        let mut noted = 0;
        for (index, ended) in log.steps.iter().enumerate() {
            check_depth(&ended.output)?;
            if log.handoff || flow.outline().ends_in_handoff || !log.history.is_empty() {
                self.note_own_texts(noted);
            }
            if let Some(end) = ended.messages {
                self.take_history(&mut history, end);
            }
            self.state.counts.replies = ended.replies.unwrap_or(self.state.counts.replies);
            noted = self.state.transcript.len();
            let departure = match index + 1 == log.steps.len() && log.open.is_none() {
                true if log.handoff => Some(Outcome::Handoff),
                true if log.sent => Some(Outcome::Incomplete),
                _ => None,
            };
            let mut runner = self.runner(&flow, clock_of(ended)?);
            runner.is_following_log = true;
            let result = runner.end_as_logged(ended, departure, log.open.is_some())?;
            runner.run(Ok(result));
        }
        let Some(open) = &log.open else { return Ok(()) };
        check_depth(&open.output)?;
        self.runner(&flow, clock_of(open)?).fill_as_logged(open)
    }

    /// Notes what the flow has said since the message `from`, and the questions that the open step can ask.
    fn note_own_texts(&mut self, from: usize) {
        let said = self.state.transcript.iter().skip(from).filter(|message| message.role == Role::Assistant);
        let mut texts: Vec<String> = said.map(|message| message.text.clone()).collect();
        if let Some((form, progress)) = self.open_questioner() {
            let mut progress = progress.clone();
            for stage in form.own().map(|(id, _)| Stage::Revising(id)).chain([Stage::FirstQuestion]) {
                progress.stage = stage;
                texts.extend(
                    wording::question(&self.flow.messages, form, &progress, Cue::New).into_iter().flatten(),
                );
            }
            texts.extend(form.fields.iter().filter_map(|field| field.help.clone()));
        }
        if self.own_texts.is_empty() {
            texts.extend(self.flow.faq.iter().map(|entry| entry.answer.clone()));
        }
        self.own_texts.extend(texts);
    }

    /// Puts the posted history, up to `end`, in place of what the steps have said since the last call.
    fn take_history(&mut self, history: &mut PostedHistory<'_>, end: usize) {
        let newer = history.messages.get(history.taken..end).unwrap_or_default();
        let is_believed = |said: &&Said| said.role == Role::User || self.own_texts.contains(&said.text);
        self.state.transcript.truncate(history.checked);
        self.state
            .transcript
            .extend(newer.iter().filter(is_believed).map(|said| Message::new(said.role, &said.text)));
        (history.taken, history.checked) = (history.taken + newer.len(), self.state.transcript.len());
    }
}

struct PostedHistory<'a> {
    messages: &'a [Said],
    /// How many of the messages have been looked at.
    taken: usize,
    /// How many of those are in the transcript.
    checked: usize,
}

fn clock_of(step: &EndedStep) -> Result<Clock> {
    let at = Moment::parse(&step.at).and_then(Moment::whole);
    Ok(at.ok_or_else(|| invalid(&step.step, "\"at\" is no date and time"))?.into())
}
