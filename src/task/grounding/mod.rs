//! Grounding: a model's value counts only if the visitor wrote it, or words that bear on it.

mod agreement;
mod words;

use chrono::NaiveDateTime;

use self::words::Words;
use super::{DropReason, DroppedValue, ModelIntent, Task, TaskKind, TaskOutput};
use crate::{
    flow::{Field, FieldType, Flow, Questioner},
    json::{self, Map, Value},
    reading, rules,
};

/// What a model writes when it has no value. Models use these in any language, whatever the flow's is.
const PLACEHOLDERS: &str = "null|nil|none|undefined|unknown|n/a|unspecified|not provided|not specified|not given|\
    not mentioned|not stated|not available|not applicable|aucun|aucune|inconnu|inconnue|non fourni|non precise|\
    non specifie|non renseigne|non communique|无|未知|不详|暂无|未提供|未提及|未说明|未指定";

/// A task, with all that its result is checked against.
pub(crate) struct Grounding<'a> {
    pub flow: &'a Flow,
    pub step: &'a Questioner,
    /// The step's fields, and then those of earlier steps that the task has values for.
    pub fields: &'a [Field],
    pub task: &'a Task,
    /// The wall-clock time. A server has none for a `speed` task, and leaves moments to the browser's check.
    pub now: Option<NaiveDateTime>,
}

impl Grounding<'_> {
    /// The result without what the model may not fill, or made up.
    pub fn check(&self, mut output: TaskOutput) -> TaskOutput {
        let Some(proposed) = output.values.take() else { return output };
        let quoted = output.quotes.take().unwrap_or_default();
        let task = self.task;
        let reflecting = task.kind == TaskKind::Reflect;
        let (mut values, mut quotes) = (Map::new(), Map::new());
        for field in self.asked_first() {
            let name = &field.name;
            let Some(value) = proposed.get(name).filter(|value| self.is_change(field, value)) else {
                continue;
            };
            let words = Words::new(&self.flow.locale, task, field);
            // A correction from reflection may rest on the same words as the value that it corrects.
            let quote = quoted.get(name).and_then(Value::as_str).or_else(|| task.quotes.get(name)?.as_str());
            let quote = quote.filter(|quote| !field.is_shaped() && words.contain(quote));
            let is_duplicate = field.is_free_text() && values.values().any(|taken| taken == value);
            let checked = self.check_value(field, value, quote, &words);
            match checked.and(if is_duplicate { Err(DropReason::Duplicate) } else { Ok(()) }) {
                Ok(()) => {
                    values.insert(name.clone(), value.clone());
                    quotes.extend(quote.map(|quote| (name.clone(), quote.into())));
                }
                Err(reason) => {
                    if reflecting {
                        // The model no longer stands by its proposal, and has nothing better.
                        values.insert(name.clone(), Value::Null);
                    }
                    // The model saw a change that is not made, so neither its yes nor its follow-up holds.
                    output.intent = output.intent.filter(|intent| *intent != ModelIntent::Confirm);
                    output.question = None;
                    if !json::is_empty(value) {
                        output.dropped.push(DroppedValue {
                            name: name.clone(),
                            value: value.clone(),
                            reason,
                        });
                    }
                }
            }
        }
        output.faq = output.faq.filter(|index| *index < self.flow.faq.len());
        output.intent = match output.intent {
            Some(ModelIntent::Exit | ModelIntent::Back | ModelIntent::Handoff)
                if !values.is_empty() || self.reply_plainly_answers() =>
            {
                None
            }
            Some(ModelIntent::Skip) if task.asked.first().is_some_and(|focus| values.contains_key(focus)) => {
                None
            }
            None | Some(ModelIntent::Answer) if output.faq.is_some() => Some(ModelIntent::Question),
            intent => intent,
        };
        TaskOutput { values: Some(values), quotes: (!quotes.is_empty()).then_some(quotes), ..output }
    }

    /// The fields, with those that were asked for first: words that two fields claim are theirs.
    fn asked_first(&self) -> impl Iterator<Item = &Field> {
        let is_asked = |field: &&Field| self.task.asked.contains(&field.name);
        self.fields.iter().filter(is_asked).chain(self.fields.iter().filter(move |field| !is_asked(field)))
    }

    /// Whether the model's value for a field asks for anything to be changed.
    fn is_change(&self, field: &Field, value: &Value) -> bool {
        let differs =
            |before: &Value| !json::same(before, rules::normalise(field, value).as_ref().unwrap_or(value));
        if self.task.kind == TaskKind::Reflect {
            self.task.proposed.get(&field.name).is_some_and(differs)
        } else {
            !json::is_empty(value) && self.task.values.get(&field.name).is_none_or(differs)
        }
    }

    fn check_value(
        &self,
        field: &Field,
        value: &Value,
        quote: Option<&str>,
        words: &Words,
    ) -> Result<(), DropReason> {
        if field.is_hidden_from_model() {
            return Err(DropReason::Restricted);
        }
        let is_plain = |item: &Value| !item.is_array() && !item.is_object() && !json::is_empty(item);
        if json::is_empty(value) || !json::items(value).iter().all(is_plain) {
            return Err(DropReason::NotSaid);
        }
        let held = self.task.values.get(&field.name).filter(|_| field.multiple).map_or(&[][..], json::items);
        for item in json::items(value) {
            let normal = rules::normalise(field, item).ok();
            match normal.as_ref().and_then(|normal| json::items(normal).first()) {
                Some(normal) if held.contains(normal) => {}
                Some(normal) if field.has_enum() || field.kind != FieldType::String => match quote {
                    Some(quote) => self.check_quote(field, normal, quote)?,
                    None if words.give(normal) || words.give(item) => {}
                    None => return Err(DropReason::NotSaid),
                },
                // What is not in normal form is the visitor's own words, for the reader or for a rule to refuse.
                _ => self.check_text(field, item, quote, words)?,
            }
        }
        Ok(())
    }

    fn check_text(
        &self,
        field: &Field,
        item: &Value,
        quote: Option<&str>,
        words: &Words,
    ) -> Result<(), DropReason> {
        let text = reading::fold(json::text(item, "").trim_matches(|sign: char| !sign.is_alphanumeric()));
        // "None" is a fair answer to a question about allergies, but only from the visitor.
        let is_visitors =
            self.task.reply.as_ref().is_some_and(|reply| reading::fold(reply.trim()).starts_with(&text));
        if PLACEHOLDERS.split('|').any(|placeholder| placeholder == text)
            && !(is_visitors && words.contain(&text))
        {
            return Err(DropReason::Placeholder);
        }
        let is_reworded =
            || self.may_reword(field) && quote.is_some_and(|quote| self.says_something(field, quote));
        let held = self.task.values.get(&field.name).and_then(Value::as_str);
        let is_edit = || held.is_some_and(|held| words.edit(held, &json::text(item, "")));
        if words.give(item) || is_edit() || is_reworded() { Ok(()) } else { Err(DropReason::NotSaid) }
    }

    /// Whether the step asks the model for other words than the visitor's.
    fn may_reword(&self, field: &Field) -> bool {
        let rewords = |example: &crate::flow::Example| {
            let value = example.values.get(&field.name).map(|value| reading::fold(&json::text(value, "")));
            value.is_some_and(|value| !reading::fold(&example.query).contains(&value))
        };
        self.step.constraints.is_some() || self.step.examples.iter().any(rewords)
    }
}
