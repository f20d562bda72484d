//! The values of sensitive fields that a conversation has met, and masking them wherever they turn up.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{recognition, spellings};
use crate::{
    flow::{Field, Flow, Format},
    json::{self, Value},
    language::fold::fold,
    moment::Moment,
    wording::MASK,
};

/// A shorter value, such as an age, is not looked for inside texts, where it would match by chance.
const SHORTEST: usize = 4;
/// The same for a choice's name, which is only found as a whole word.
const SHORTEST_CHOICE: usize = 3;
/// A shorter number is a part of many others, so it is masked only where it stands alone.
const SHORTEST_INSIDE_NUMBER: usize = 7;
/// The most values that are masked for their shape alone. Each is looked for in every text of the conversation.
const MOST_GUESSES: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Secrets(Vec<Secret>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Secret {
    /// Its letters and digits, folded, so that it is found however it is spaced.
    letters: String,
    /// Whether it is one of the owner's choices. The visitor is still offered those in clear.
    is_choice: bool,
    /// Whether it only has the shape of a sensitive value, and no sensitive field has taken it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_guess: bool,
}

impl Secrets {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that were added after there were `count`.
    pub fn since(&self, count: usize) -> Self {
        Self(self.0[count..].to_vec())
    }

    /// Notes the value that a field has taken. It is a secret if the field is sensitive. Otherwise it is none, even
    /// if it has the shape of one.
    pub fn note_value(&mut self, flow: &Flow, field: &Field, value: &Value) {
        // A yes or a no cannot be told from any other.
        for item in json::items(value).iter().filter(|item| !item.is_boolean()) {
            if field.sensitive {
                self.add_value(flow, field, item);
            } else if self.0.iter().any(|secret| secret.is_guess) {
                self.withdraw_guess(field, &json::text(item, ""));
            }
        }
    }

    fn add_value(&mut self, flow: &Flow, field: &Field, value: &Value) {
        self.add(&json::text(value, ""), field.has_enum());
        let choice = field.choices().iter().find(|choice| choice.value == *value);
        choice.into_iter().flat_map(|choice| choice.names()).for_each(|name| self.add(name, true));
        if let Some(date) = Moment::in_value(value).filter(|_| field.kind.is_moment()).and_then(|at| at.date)
        {
            spellings::of_date(date, &flow.messages).iter().for_each(|spelling| self.add(spelling, false));
        }
    }

    /// Notes a text as a secret, such as the words in which a sensitive date was typed.
    pub fn add_text(&mut self, text: &str) {
        self.add(text, false);
    }

    /// Notes the parts of what the visitor typed that have the shape of a sensitive field's value. A part that one
    /// of the `open` fields could take is left for it.
    pub fn add_matches(&mut self, flow: &Flow, text: &str, open: &[Field]) {
        let is_for_open_field = |span: &str| {
            open.iter()
                .any(|field| !field.sensitive && field.is_shaped() && recognition::has_shape(field, span))
        };
        for field in &flow.outline().recognisable_fields {
            let room = MOST_GUESSES.saturating_sub(self.0.iter().filter(|secret| secret.is_guess).count());
            if room == 0 {
                return;
            }
            for span in recognition::matches(field, text)
                .into_iter()
                .filter(|span| !is_for_open_field(span))
                .take(room)
            {
                self.insert(Secret { letters: letters(span).0, is_choice: false, is_guess: true });
            }
        }
    }

    /// The secret's place stays, without its letters, so that [`Self::since`] holds.
    fn withdraw_guess(&mut self, field: &Field, taken: &str) {
        // Nothing else looks like an IBAN, so one that is given as a note is still an account.
        if field.format != Some(Format::Iban) && recognition::resembles_iban(taken) {
            return;
        }
        let taken = letters(taken).0;
        for secret in self.0.iter_mut().filter(|secret| secret.is_guess && secret.letters == taken) {
            secret.letters.clear();
        }
    }

    fn add(&mut self, text: &str, is_choice: bool) {
        self.insert(Secret { letters: letters(text).0, is_choice, is_guess: false });
    }

    fn insert(&mut self, secret: Secret) {
        if !secret.letters.is_empty() && !self.0.contains(&secret) {
            self.0.push(secret);
        }
    }

    /// The letters of the secrets that any of these texts quotes.
    pub fn quoted_in<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<String> {
        let quoting: Vec<&str> = texts.filter(|text| self.mask_text(text) != *text).collect();
        let is_quoted =
            |secret: &&Secret| quoting.iter().any(|text| mask(text, [*secret].into_iter()) != *text);
        self.0.iter().filter(is_quoted).map(|secret| secret.letters.clone()).collect()
    }

    /// A text of the flow's. With one of its choices masked, a question would tell which was picked.
    pub fn mask_except_choices(&self, text: &str) -> String {
        mask(text, self.0.iter().filter(|secret| !secret.is_choice))
    }

    pub fn mask_text(&self, text: &str) -> String {
        mask(text, self.0.iter())
    }

    /// Data with its texts masked. An item that is a secret and nothing more is masked, however short. A date or a
    /// time is masked only then, since a short secret may be a part of one by chance.
    pub fn mask(&self, value: &Value) -> Value {
        match value {
            _ if self.0.is_empty() => value.clone(),
            Value::Array(items) => items.iter().map(|item| self.mask(item)).collect(),
            Value::Object(entries) => {
                entries.iter().map(|(key, item)| (self.mask_text(key), self.mask(item))).collect()
            }
            Value::String(_) | Value::Number(_) => {
                let text = json::text(value, "");
                let whole = letters(&text).0;
                if !whole.is_empty() && self.0.iter().any(|secret| secret.letters == whole) {
                    return MASK.into();
                }
                let masked = self.mask_text(&text);
                if masked == text || Moment::in_value(value).is_some() {
                    value.clone()
                } else {
                    masked.into()
                }
            }
            Value::Null | Value::Bool(_) => value.clone(),
        }
    }
}

fn mask<'a>(text: &str, secrets: impl Iterator<Item = &'a Secret>) -> String {
    let shortest = |secret: &Secret| if secret.is_choice { SHORTEST_CHOICE } else { SHORTEST };
    let mut secrets = secrets.filter(|secret| secret.letters.len() >= shortest(secret)).peekable();
    if secrets.peek().is_none() {
        return text.to_owned();
    }
    let (letters, places) = letters(text);
    let mut hidden = vec![false; text.len()];
    for secret in secrets {
        for (at, found) in letters.match_indices(&secret.letters) {
            let place = places[at].start..places[at + found.len() - 1].end;
            if !is_part_of_another(text, place.clone(), found) {
                hidden[place].fill(true);
            }
        }
    }
    let mut masked = String::new();
    for (at, letter) in text.char_indices() {
        if !hidden[at] {
            masked.push(letter);
        } else if at == 0 || !hidden[at - 1] {
            masked.push_str(MASK);
        }
    }
    masked
}

/// "Ruth" is not in "truth", nor the PIN 4711 in 20471190. A longer number is a secret whatever it is joined to.
fn is_part_of_another(text: &str, place: Range<usize>, found: &str) -> bool {
    let is_joined_to = |is_same_kind: fn(char) -> bool| {
        found.chars().all(is_same_kind)
            && (text[..place.start].ends_with(is_same_kind) || text[place.end..].starts_with(is_same_kind))
    };
    is_joined_to(|letter| letter.is_ascii_alphabetic())
        || (found.len() < SHORTEST_INSIDE_NUMBER && is_joined_to(|letter| letter.is_ascii_digit()))
}

/// A text's letters and digits, folded; and for each byte of them, its place in the text.
pub(super) fn letters(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut letters, mut places) = (String::new(), Vec::new());
    for (at, letter) in text.char_indices().filter(|(_, letter)| letter.is_alphanumeric()) {
        let place = at..at + letter.len_utf8();
        if letter.is_ascii() {
            letters.push(letter.to_ascii_lowercase());
        } else {
            letters += &fold(&text[place.clone()]);
        }
        places.resize(letters.len(), place);
    }
    (letters, places)
}
