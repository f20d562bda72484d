//! Grounding: a model's value counts only if the user wrote it, or the words that it is quoted from.

use super::{Task, TaskKind, TaskResult};
use crate::{
    Role,
    flow::Field,
    json::{self, Map, Value},
    language::Locale,
    reading::{self, Intent},
    rules,
};

/// The result without what the model may not fill, or made up.
pub(crate) fn ground(locale: &Locale, fields: &[Field], task: &Task, mut result: TaskResult) -> TaskResult {
    let Some(proposed) = result.values.take() else { return result };
    let quoted = result.quotes.take().unwrap_or_default();
    let reflecting = task.kind == TaskKind::Reflect;
    let (mut values, mut quotes) = (Map::new(), Map::new());
    for field in fields {
        let name = &field.name;
        let Some(value) = proposed.get(name).filter(|_| !reflecting || task.proposed.contains_key(name))
        else {
            continue;
        };
        let before = if reflecting { &task.proposed } else { &task.values }.get(name);
        let normal = rules::normalise(field, value).ok();
        let unchanged = before.is_some_and(|before| json::same(before, normal.as_ref().unwrap_or(value)));
        if unchanged || (json::is_empty(value) && !reflecting) {
            continue;
        }
        // A correction from reflection may rest on the same words as the value that it corrects.
        let quote = quoted.get(name).and_then(Value::as_str).or_else(|| task.quotes.get(name)?.as_str());
        let words = Words::new(locale, task, field);
        let quote = quote.filter(|quote| !field.is_shaped() && words.contain(quote));
        let is_plain = |item: &Value| !item.is_array() && !item.is_object() && !json::is_empty(item);
        let items = json::items(value);
        let grounded =
            items.iter().all(|item| is_plain(item) && (quote.is_some() || words.give(field, item)));
        if grounded && !field.restricted && !items.is_empty() {
            values.insert(name.clone(), value.clone());
            if let Some(quote) = quote {
                quotes.insert(name.clone(), quote.into());
            }
        } else if reflecting {
            // The model no longer stands by its proposal, and has nothing better.
            values.insert(name.clone(), Value::Null);
        } else {
            // The model saw a change that is not made, so neither its yes nor its follow-up holds.
            result.intent = result.intent.filter(|intent| *intent != Intent::Confirm);
            result.question = None;
        }
    }
    TaskResult { values: Some(values), quotes: (!quotes.is_empty()).then_some(quotes), ..result }
}

/// What the user wrote that may give a field its value.
struct Words<'a> {
    task: &'a Task,
    texts: Vec<String>,
}

impl<'a> Words<'a> {
    fn new(locale: &Locale, task: &'a Task, field: &Field) -> Self {
        // Only the reply itself can change a value, or the model could bring back one that was corrected.
        let is_open = !rules::is_filled(field, &task.values);
        let earlier =
            task.history.iter().filter(|said| is_open && said.role == Role::User).map(|said| &said.text);
        let mut texts = Vec::new();
        for text in task.reply.iter().chain(earlier) {
            texts.push(reading::fold(text));
            if field.is_shaped() {
                texts.push(reading::spell_out(text, locale));
            }
        }
        Self { task, texts }
    }

    /// Whether they give this value: as it is, by the name of its choice, or in a span that the reader knew.
    fn give(&self, field: &Field, value: &Value) -> bool {
        let choice = field.choices().iter().find(|choice| json::same(&choice.value, value));
        self.contain(&json::text(value, ""))
            || choice.is_some_and(|choice| choice.names().any(|name| self.contain(name)))
            || self.task.hints.iter().any(|hint| json::same(&hint.value, value))
    }

    fn contain(&self, part: &str) -> bool {
        // In an address, every dot and hyphen counts.
        let is_address = part.contains(['@', '/']);
        let part = squeeze(&reading::fold(part), is_address).0;
        !part.is_empty()
            && self.texts.iter().any(|text| {
                let (text, edges) = squeeze(text, is_address);
                let is_edge = |index: usize| edges.get(index).is_none_or(|edge| *edge);
                let is_at = |start: usize| text.get(start..).is_some_and(|rest| rest.starts_with(&part));
                (0..text.len()).any(|start| is_edge(start) && is_edge(start + part.len()) && is_at(start))
            })
    }
}

/// A text without what people put between the parts of a number or a code; and for each byte of that,
/// whether it starts a word, so that a piece of a longer word or number is not mistaken for a whole one.
fn squeeze(text: &str, is_address: bool) -> (String, Vec<bool>) {
    let (mut squeezed, mut edges) = (String::new(), Vec::new());
    let mut letters = text.chars().peekable();
    let mut previous = None;
    while let Some(letter) = letters.next() {
        let is_inner_mark = || ".-_+".contains(letter) && previous.is_some();
        let class = match letter {
            _ if is_address && letter.is_ascii_alphanumeric() => Some('a'),
            _ if is_address && is_inner_mark() && letters.peek().is_some_and(char::is_ascii_alphanumeric) => {
                Some('a')
            }
            'a'..='z' => Some('a'),
            '0'..='9' => Some('0'),
            _ => None,
        };
        if !letter.is_whitespace() && (is_address || !"-.,()，。".contains(letter)) {
            squeezed.push(letter);
            edges.resize(squeezed.len(), class.is_none() || class != previous);
        }
        previous = class;
    }
    (squeezed, edges)
}
