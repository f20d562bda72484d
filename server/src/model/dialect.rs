//! What one model takes. Models of one provider differ, and change faster than a table could follow, so a
//! model that refuses an optional parameter by name is asked again without it.

use super::profile::{JsonMode, Profile, Protocol};
use super::query::Query;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub json: JsonMode,
    /// Whether `temperature` and `top_p` are sent when the flow sets them.
    pub sampling: bool,
    pub completion_tokens: bool,
}

impl Dialect {
    pub fn of(profile: &Profile) -> Self {
        Self { json: profile.json, sampling: true, completion_tokens: profile.completion_tokens }
    }

    /// The dialect without what an error `body` objects to, if the query used it. Each step gives something up
    /// for good, so there are at most four.
    pub fn conceding(self, profile: &Profile, query: &Query, body: &str) -> Option<Self> {
        let body = body.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| body.contains(word));
        let samples = query.temperature.is_some() || query.top_p.is_some();
        if self.sampling && samples && names(&["temperature", "top_p"]) {
            return Some(Self { sampling: false, ..self });
        }
        if !self.completion_tokens && names(&["max_completion_tokens"]) {
            return Some(Self { completion_tokens: true, ..self });
        }
        if !names(&["response_format", "output_config", "schema", "json_object", "json mode", "grammar"]) {
            return None;
        }
        let json = match (query.json_mode(profile, self), profile.protocol) {
            (JsonMode::Prompt, _) => return None,
            (JsonMode::Schema, Protocol::ChatCompletions) => JsonMode::Object,
            _ => JsonMode::Prompt,
        };
        Some(Self { json, ..self })
    }
}
