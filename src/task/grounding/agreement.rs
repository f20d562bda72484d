//! Whether a model's value agrees with what the reader makes of its quote.

use std::sync::Arc;

use super::Grounding;
use crate::{
    flow::Field,
    json::{self, Value},
    moment::Moment,
    reading::{Analysis, Check, Command, Context, FieldContext, FieldId, Range, Reader},
    task::DropReason,
};

impl Grounding<'_> {
    /// Checks a number, a moment, a choice or a boolean, in normal form, against the words that it is quoted
    /// from. Only a quote that the reader reads for certain can contradict it.
    pub(super) fn check_quote(&self, field: &Field, value: &Value, quote: &str) -> Result<(), DropReason> {
        let is_moment = field.kind.is_moment() && !field.has_enum();
        if is_moment && self.now.is_none() {
            return Ok(());
        }
        let analysis = self.read(std::slice::from_ref(field), quote);
        let agrees = match analysis.certain().as_deref() {
            Some([Command::Set(_, read), ..]) if is_moment => self.is_same_moment(field, value, read),
            Some([Command::Set(_, read), ..]) => json::items(read).iter().any(|read| json::same(read, value)),
            _ if analysis.says_nothing() => return Err(DropReason::NotSaid),
            // The model can only have made the year up.
            _ if analysis.asking_back().contains(&Command::AskYear(FieldId(0))) => {
                return Err(DropReason::NotSaid);
            }
            _ => true,
        };
        if agrees { Ok(()) } else { Err(DropReason::Disagrees) }
    }

    /// Whether a quote is more than a greeting or a filler word.
    pub(super) fn says_something(&self, field: &Field, quote: &str) -> bool {
        !self.read(std::slice::from_ref(field), quote).says_nothing()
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
                    Command::Exit | Command::Check(Check::Exit) => return false,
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

fn moment(value: &Value) -> Option<Moment> {
    Moment::parse(value.as_str()?)
}
