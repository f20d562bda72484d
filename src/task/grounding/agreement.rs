//! Whether a model's value agrees with what the reader makes of its quote.

use std::sync::Arc;

use chrono::{Datelike, Timelike};

use super::Grounding;
use crate::{
    flow::Field,
    json::{self, Value},
    moment::Moment,
    reading::{self, Analysis, Command, Context, FieldContext, FieldId, HintKind, Range, Reader, Reason},
    task::DropReason,
};

/// What a counted thing may be worth: a couple, a week, a dozen, a day and an hour.
const UNIT_SIZES: [f64; 5] = [2.0, 7.0, 12.0, 24.0, 60.0];
/// Words that add someone who has no number, as in "me and my two kids".
const COMPANIONS: &str = " and | with | plus |+|&| et | avec |和|加|带|跟";

impl Grounding<'_> {
    /// Checks a number, a moment, a choice or a boolean, in normal form, against the words that it is quoted from.
    pub(super) fn check_quote(&self, field: &Field, value: &Value, quote: &str) -> Result<(), DropReason> {
        let is_moment = field.kind.is_moment() && !field.has_enum();
        if is_moment && self.now.is_none() {
            return Ok(());
        }
        let analysis = self.read(std::slice::from_ref(field), quote);
        let hints = analysis.hints();
        let agrees = match analysis.certain().as_deref() {
            Some([Command::Set(_, read), ..]) if is_moment => self.is_same_moment(field, value, read),
            Some([Command::Set(_, read), ..]) => json::items(read).iter().any(|read| json::same(read, value)),
            Some([] | [Command::SmallTalk]) => return Err(DropReason::NotSaid),
            _ if hints.is_empty() && is_slight(quote) => return Err(DropReason::NotSaid),
            // What is ruled out says little about what is meant.
            _ if field.has_enum() && analysis.reason() == Some(Reason::Negation) => true,
            _ => {
                let found = |kind| -> Vec<&Value> {
                    hints.iter().filter(|hint| hint.kind == kind).map(|hint| &hint.value).collect()
                };
                if field.has_enum() {
                    let named = found(HintKind::Choice);
                    // One item of a list may be named outright, and the next only described.
                    field.multiple || named.is_empty() || named.iter().any(|named| json::same(named, value))
                } else if is_moment {
                    is_near(value, &found(HintKind::Moment))
                } else {
                    value.as_f64().is_none_or(|size| follows_from(size, &found(HintKind::Number), quote))
                }
            }
        };
        if agrees { Ok(()) } else { Err(DropReason::Disagrees) }
    }

    /// Whether a quote is more than a greeting or a filler word.
    pub(super) fn says_something(&self, field: &Field, quote: &str) -> bool {
        !is_slight(quote)
            && !matches!(
                self.read(std::slice::from_ref(field), quote).certain().as_deref(),
                Some([] | [Command::SmallTalk])
            )
    }

    /// Whether some clause of the reply is an answer to the question, and none is a wish to quit.
    pub(super) fn reply_plainly_answers(&self) -> bool {
        let is_asked = |field: &&Field| self.task.asked.contains(&field.name) && !field.is_free_text();
        let asked: Vec<Field> = self.fields.iter().filter(is_asked).cloned().collect();
        let reply = self.task.reply.as_deref().unwrap_or_default();
        let mut answers = false;
        for clause in reply.split([',', ';', '!', '\n', '，', '；', '。', '！']).take(crate::limits::HINTS)
        {
            for command in self.read(&asked, clause).certain().unwrap_or_default() {
                match command {
                    Command::Exit => return false,
                    // A "no" may as well be the start of "no, forget it".
                    Command::Set(_, value) => answers |= value != false,
                    _ => {}
                }
            }
        }
        answers
    }

    /// Reads words as if they were the whole answer to a question about these fields.
    fn read(&self, fields: &[Field], words: &str) -> Analysis {
        let standing = |field: &Field| {
            let (min, max) = field.bounds(&self.task.values, self.now);
            let held = self.task.values.get(&field.name).filter(|value| !value.is_null()).cloned();
            FieldContext { held, range: Range { min, max }, ..FieldContext::default() }
        };
        let context = Context {
            clock: self.now.unwrap_or_default().into(),
            fields: fields.iter().map(standing).collect(),
            asked: (0..fields.len()).map(FieldId).collect(),
            ..Context::default()
        };
        Reader::new(&self.flow.locale, Arc::from(fields)).analyse(words, &context)
    }

    /// Whether the model's moment is the one that was read. A half that the quote lacks must be the one that
    /// the field holds, or be elsewhere in the reply.
    fn is_same_moment(&self, field: &Field, value: &Value, read: &Value) -> bool {
        let Some((value, read)) = moment(value).zip(moment(read)) else { return false };
        let hinted = self.task.hints.iter().map(|hint| &hint.value);
        let mut others: Vec<Moment> =
            hinted.chain(self.task.values.get(&field.name)).filter_map(moment).collect();
        // A `speed` task has no moments among its hints.
        let reply = self.read(std::slice::from_ref(field), self.task.reply.as_deref().unwrap_or_default());
        others.extend(reply.hints().iter().filter_map(|hint| moment(&hint.value)));
        let backs = |read: bool, same: &dyn Fn(&Moment) -> bool, quoted: &Moment| {
            if read { same(quoted) } else { others.iter().any(same) }
        };
        (value.date.is_none() || backs(read.date.is_some(), &|other| other.date == value.date, &read))
            && (value.time.is_none() || backs(read.time.is_some(), &|other| other.time == value.time, &read))
    }
}

/// Whether a quote is as short as "I", "the" or "un", which bear on nothing.
fn is_slight(quote: &str) -> bool {
    let quote = quote.trim();
    quote.len() <= 3 && quote.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn moment(value: &Value) -> Option<Moment> {
    Moment::parse(value.as_str()?)
}

/// Whether a moment fits those in a quote that has unknown words too. These may pick another week, as in "the
/// Friday after next", or the other half of the day.
fn is_near(value: &Value, found: &[&Value]) -> bool {
    let Some(value) = moment(value) else { return false };
    let weekday = |moment: Moment| moment.date.map(|date| date.weekday().num_days_from_monday());
    let dial_time = |moment: Moment| moment.time.map(|time| time.hour() % 12 * 60 + time.minute());
    [weekday, dial_time].iter().all(|part: &fn(Moment) -> Option<u32>| {
        let parts: Vec<u32> = found.iter().filter_map(|found| part(moment(found)?)).collect();
        parts.is_empty() || part(value).is_none_or(|wanted| parts.contains(&wanted))
    })
}

/// Whether a number is one of those in a quote that has unknown words too, or is simply worked out from them.
fn follows_from(size: f64, found: &[&Value], quote: &str) -> bool {
    let found: Vec<f64> = found.iter().filter_map(|found| found.as_f64()).collect();
    let beyond_sum = size - found.iter().sum::<f64>();
    let quote = reading::fold(quote);
    let has_companions = COMPANIONS.split('|').any(|word| quote.contains(word));
    found.is_empty()
        || found.iter().any(|found| *found == size || UNIT_SIZES.contains(&(size / found)))
        || beyond_sum == 0.0
        || (has_companions && [1.0, 2.0].contains(&beyond_sum))
}
