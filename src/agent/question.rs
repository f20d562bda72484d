//! A clarification question: the `ask_user` tool.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ToolSpec;
use crate::{
    flow::{ASK_USER, Choice},
    json::Value,
    language::Locale,
    limits, reading,
};

const SUGGESTIONS: usize = 50;
const SUGGESTION_CHARS: usize = 200;

/// A question that an agent has put to the visitor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Question {
    pub text: String,
    suggestions: Vec<String>,
    pub restricted: bool,
}

/// The arguments of `ask_user`.
#[derive(Deserialize)]
struct Arguments {
    question: String,
    #[serde(default)]
    suggestions: Vec<String>,
    #[serde(default)]
    restricted: bool,
}

impl Question {
    pub(super) fn tool() -> ToolSpec {
        ToolSpec {
            name: ASK_USER.to_owned(),
            description: "Ask the user one clarification question and wait for the answer. \
                          Use it only when the task cannot go on without that answer."
                .to_owned(),
            parameters: json!({
                "type": "object",
                "properties": {
                    "question": { "type": "string", "maxLength": limits::QUESTION_CHARS, "description": "In the user's language." },
                    "suggestions": {
                        "type": "array",
                        "items": { "type": "string", "maxLength": SUGGESTION_CHARS },
                        "maxItems": SUGGESTIONS,
                        "description": "Short answers to offer as buttons.",
                    },
                    "restricted": { "type": "boolean", "description": "Whether only a suggestion is accepted." },
                },
                "required": ["question"],
            }),
        }
    }

    /// Reads the arguments of `ask_user`, or says what is wrong with them.
    pub(super) fn read(mut arguments: Value) -> Result<Self, String> {
        if let Some(entries) = arguments.as_object_mut() {
            entries.retain(|_, value| !value.is_null());
        }
        let Arguments { question, suggestions: offered, restricted } =
            serde_json::from_value(arguments).map_err(|error| error.to_string())?;
        let is_longer = |text: &String, most: usize| text.chars().count() > most;
        if is_longer(&question, limits::QUESTION_CHARS) {
            return Err(format!("a question has at most {} characters", limits::QUESTION_CHARS));
        }
        if offered.len() > SUGGESTIONS || offered.iter().any(|text| is_longer(text, SUGGESTION_CHARS)) {
            return Err(format!(
                "there are at most {SUGGESTIONS} suggestions, of {SUGGESTION_CHARS} characters each"
            ));
        }
        let mut suggestions: Vec<String> = Vec::new();
        for suggestion in offered.iter().map(|text| text.trim()) {
            if !suggestion.is_empty() && !suggestions.iter().any(|earlier| earlier == suggestion) {
                suggestions.push(suggestion.to_owned());
            }
        }
        let text = question.trim().to_owned();
        if text.is_empty() {
            Err("the question is empty".to_owned())
        } else if restricted && suggestions.is_empty() {
            Err("a restricted question needs suggestions".to_owned())
        } else {
            Ok(Self { text, suggestions, restricted })
        }
    }

    pub fn choices(&self) -> Vec<Choice> {
        let choice = |label: &String| Choice {
            value: label.as_str().into(),
            label: label.clone(),
            synonyms: Vec::new(),
        };
        self.suggestions.iter().map(choice).collect()
    }

    /// The suggestion that a reply picks, by its words or by its place in the list.
    pub fn picked(&self, reply: &str, locale: &Locale) -> Option<&str> {
        self.suggestions.get(reading::match_choice(reply, &self.choices(), locale)?).map(String::as_str)
    }

    /// What the model is told of a reply that picked this suggestion, or none; nothing if it is no answer.
    pub fn result(&self, reply: &str, picked: Option<&str>) -> Option<Value> {
        match picked {
            Some(picked) if self.restricted || picked == reply.trim() => Some(json!({ "answer": picked })),
            Some(picked) => Some(json!({ "answer": reply, "suggestion": picked })),
            None if self.restricted || reply.trim().is_empty() => None,
            None => Some(json!({ "answer": reply })),
        }
    }
}
