//! Finding a text among the visitor's words.

use crate::{
    Role,
    flow::Field,
    json::{self, Value},
    language::Locale,
    reading, rules,
    task::Task,
};

/// What the visitor wrote that may give a field its value.
pub(super) struct Words<'a> {
    task: &'a Task,
    field: &'a Field,
    texts: Vec<String>,
}

impl<'a> Words<'a> {
    pub fn new(locale: &Locale, task: &'a Task, field: &'a Field) -> Self {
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
        Self { task, field, texts }
    }

    /// Whether they give this value: as it is, by the name of its choice, or in a span that the reader knew.
    pub fn give(&self, value: &Value) -> bool {
        let choice = self.field.choices().iter().find(|choice| json::same(&choice.value, value));
        self.contain(&json::text(value, ""))
            || choice.is_some_and(|choice| choice.names().any(|name| self.contain(name)))
            || self.task.hints.iter().any(|hint| json::same(&hint.value, value))
    }

    /// Whether `text` is the `held` one with a part replaced or added from the reply: "15, not 5".
    pub fn edit(&self, held: &str, text: &str) -> bool {
        let (held, text) = (reading::fold(held), reading::fold(text));
        let (old, new) = (pieces(&held), pieces(&text));
        let is_said = |piece: &&str| self.texts.iter().any(|said| pieces(said).contains(piece));
        let (kept, added): (Vec<&str>, Vec<&str>) = new.iter().partition(|piece| old.contains(piece));
        // With nothing added, the reply must name what is taken out.
        let is_asked_for =
            !added.is_empty() || old.iter().any(|piece| !new.contains(piece) && is_said(piece));
        !kept.is_empty() && is_asked_for && added.iter().all(is_said)
    }

    /// Whether they hold this text, whatever its case and spacing.
    pub fn contain(&self, part: &str) -> bool {
        let part = reading::fold(part);
        // In an amount, every mark counts: 12.50 is neither 1250 nor 12.
        let is_written =
            |numeral: &str| self.texts.iter().any(|text| numerals(text).any(|known| known == numeral));
        if self.field.kind.is_number() && !numerals(&part).all(is_written) {
            return false;
        }
        // In an address, every dot and hyphen counts.
        let is_address = part.contains(['@', '/']);
        let part = squeeze(&part, is_address).0;
        !part.is_empty()
            && self.texts.iter().any(|text| {
                let (text, edges) = squeeze(text, is_address);
                let is_edge = |index: usize| edges.get(index).is_none_or(|edge| *edge);
                let is_at = |start: usize| text.get(start..).is_some_and(|rest| rest.starts_with(&part));
                (0..text.len()).any(|start| is_edge(start) && is_edge(start + part.len()) && is_at(start))
            })
    }
}

/// The runs of letters and digits in a text, and its single ideographs.
fn pieces(text: &str) -> Vec<&str> {
    let is_ideograph = |letter: char| letter >= '\u{3040}' && letter.is_alphanumeric();
    let runs = text.split(|letter: char| !letter.is_alphanumeric() || is_ideograph(letter));
    runs.filter(|run| !run.is_empty()).chain(text.matches(is_ideograph)).collect()
}

/// The runs of digits in a text, with the marks inside them.
fn numerals(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit() && !matches!(letter, '.' | ','));
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| !run.is_empty())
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
