//! Which texts may go into a mail to an address that a visitor chose.
//!
//! A visitor's words can reach a template through inputs, the memory, a tool or an agent, and may be changed on the
//! way. So no path is traced: a text is withheld unless it is of a kind that cannot carry a message.

use std::collections::{BTreeMap, BTreeSet};

use super::Conversation;
use crate::{
    Role,
    flow::{Format, StepKind},
    json::{self, Value},
    moment::Moment,
    wording::MASK,
};

/// What stands for a text that is withheld.
const WITHHELD: &str = "…";
const LONGEST_NAME_CHARS: usize = 40;
/// Enough for a UUID.
const LONGEST_CODE_BYTES: usize = 36;
/// A code that shares this many characters in a row with a visitor's text may be an echo of it.
const ECHO_CHARS: usize = 5;

pub(super) struct HarmlessTexts<'a> {
    /// The texts of the flow file, and of its mail's templates.
    own: BTreeSet<&'a str>,
    /// The words of those templates, which are the only keys that an object keeps.
    words: BTreeSet<&'a str>,
    /// Each answer to a `name` field, and the form in which it may be written.
    names: BTreeMap<&'a str, String>,
    /// The texts that tools gave.
    from_tools: BTreeSet<&'a str>,
    /// The letters and digits of all that the visitor, their page or an agent wrote, in lower case.
    visitors_letters: String,
    conversation_id: &'a str,
}

impl<'a> HarmlessTexts<'a> {
    pub fn of(conversation: &'a Conversation, templates: [&'a str; 2]) -> Self {
        let (flow, state) = (&conversation.flow, &conversation.state);
        let mut own: BTreeSet<&str> =
            ["steps", "inputs", "memory"].iter().flat_map(|key| texts_in(&flow.source()[key])).collect();
        // These are the texts that a template compares a value with.
        own.extend(
            templates
                .iter()
                .flat_map(|source| ['"', '\''].map(|quote| source.split(quote).skip(1).step_by(2)))
                .flatten(),
        );
        let words = templates
            .iter()
            .flat_map(|source| source.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));

        let typed = state.transcript.iter().filter(|message| message.role == Role::User);
        let mut visitors: Vec<&str> = typed.map(|message| message.text.as_str()).collect();
        visitors.extend(state.setup.inputs.values().flat_map(texts_in));
        let mut names = BTreeMap::new();
        for entry in state.journal.entries() {
            visitors.extend(entry.output.values().flat_map(texts_in));
            let answers = entry.fields.iter().filter(|field| field.format == Some(Format::Name));
            let answers = answers.filter_map(|field| entry.output.get(&field.name)?.as_str());
            names.extend(answers.map(|name| (name, plain_name(name))));
        }
        let mut from_tools = BTreeSet::new();
        for step in flow.steps() {
            let texts = state.outputs.get(&step.id).into_iter().flat_map(texts_in);
            match step.kind {
                StepKind::Tool(_) => from_tools.extend(texts),
                StepKind::Agent(_) => visitors.extend(texts),
                _ => {}
            }
        }
        let visitors_letters = visitors.into_iter().map(letters_of).collect();
        Self {
            own,
            words: words.collect(),
            names,
            from_tools,
            visitors_letters,
            conversation_id: &state.setup.id,
        }
    }

    /// A value with each text in it replaced by the form in which it may be written.
    pub fn filter(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.filter(item)).collect(),
            Value::Object(members) => {
                let named = members.iter().filter(|(key, _)| self.words.contains(key.as_str()));
                named.map(|(key, member)| (key.clone(), self.filter(member))).collect()
            }
            _ => value.clone(),
        }
    }

    fn text<'b>(&'b self, text: &'b str) -> &'b str {
        if let Some(name) = self.names.get(text) {
            return name;
        }
        let is_moment = Moment::parse(text).is_some()
            && !text.contains(|letter: char| letter.is_alphabetic() && letter != 'T');
        // A page chooses its conversation's id.
        let is_id =
            text == self.conversation_id && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let is_harmless = text.is_empty()
            || text == MASK
            || self.own.contains(text)
            || is_moment
            || is_id
            || self.is_code(text);
        if is_harmless { text } else { WITHHELD }
    }

    /// Whether a tool gave it, and it is like a booking's reference and nothing like the visitor's words.
    fn is_code(&self, text: &str) -> bool {
        let is_shaped = text.len() <= LONGEST_CODE_BYTES
            && text.contains(|letter: char| letter.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_#".contains(&byte));
        if !is_shaped || !self.from_tools.contains(text) {
            return false;
        }
        let letters = letters_of(text);
        let mut runs = (ECHO_CHARS..=letters.len()).map(|end| &letters[end - ECHO_CHARS..end]);
        !runs.any(|run| run.contains(char::is_alphabetic) && self.visitors_letters.contains(run))
    }
}

/// The words of a name, with no digit, dot or other sign from which a mail program could make a link.
fn plain_name(name: &str) -> String {
    let is_accent = |letter: char| matches!(letter, '\u{300}'..='\u{36f}');
    let words =
        name.split(|letter: char| !letter.is_alphabetic() && !is_accent(letter) && !"'’-·".contains(letter));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    name.chars().take(LONGEST_NAME_CHARS).collect()
}

fn letters_of(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(_) => json::items(value).iter().flat_map(texts_in).collect(),
        Value::Object(members) => members.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}
