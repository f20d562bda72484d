//! What one model takes. Models of one provider differ, and change faster than a table could follow, so a
//! model that objects to a request is asked again in the way that its error names.

use askback::json::{Map, Value};
use serde_json::json;

use super::profile::{JsonMode, Profile, ThinkingSwitch};
use super::protocol::Protocol;
use super::query::{Purpose, Query};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub protocol: Protocol,
    pub json: JsonMode,
    /// Whether a step's `temperature` is sent.
    pub temperature: bool,
    /// Whether a step's `top_p` is sent.
    pub top_p: bool,
    pub completion_tokens: bool,
    pub thinking: Thinking,
    pub past_reasoning: PastReasoning,
    pub streaming: Streaming,
    /// Whether a stream is asked to report its tokens.
    pub stream_usage: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Thinking {
    /// It is left to the model.
    Default,
    Off(ThinkingSwitch),
    /// The model refused to have it turned off.
    Always,
}

/// What Chat Completions is sent of the reasoning in earlier assistant messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PastReasoning {
    AsItCame,
    /// Every assistant message needs a `reasoning_content`.
    Required,
    /// The model refused it, as it may when the run began at another provider.
    Dropped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Streaming {
    WhenWatched,
    Always,
    Never,
}

impl Dialect {
    /// What a provider's models are taken to speak until one objects.
    pub fn of(profile: &Profile, purpose: Purpose, protocol: Protocol, streaming: Streaming) -> Self {
        // A visitor waits for a task, which needs no long thought. Qwen's models think only in a stream.
        let switch = profile
            .thinking
            .filter(|switch| purpose == Purpose::Task || *switch == ThinkingSwitch::EnableThinking);
        Self {
            protocol,
            json: profile.json,
            temperature: true,
            top_p: true,
            completion_tokens: profile.completion_tokens,
            thinking: switch.map_or(Thinking::Default, Thinking::Off),
            past_reasoning: if profile.needs_reasoning {
                PastReasoning::Required
            } else {
                PastReasoning::AsItCame
            },
            streaming,
            stream_usage: true,
        }
    }

    pub fn streams(self, query: &Query) -> bool {
        match self.streaming {
            Streaming::WhenWatched => query.watcher.is_watching(),
            streaming => streaming == Streaming::Always,
        }
    }

    /// The settings that every protocol spells alike. Many models take no sampling but their default, so only
    /// what the flow or the profile sets is sent.
    pub fn settings(self, query: &Query, profile: &Profile) -> Map {
        let sampling = self.sampling(query, profile);
        let mut settings: Map = sampling.map(|(key, value)| (key.to_owned(), value.into())).collect();
        if self.streams(query) {
            settings.insert("stream".to_owned(), true.into());
        }
        settings
    }

    fn sampling(self, query: &Query, profile: &Profile) -> impl Iterator<Item = (&'static str, f64)> {
        let for_task = profile.task_temperature.filter(|_| query.purpose == Purpose::Task);
        let temperature = query.temperature.or(for_task).filter(|_| self.temperature);
        [("temperature", temperature), ("top_p", query.top_p.filter(|_| self.top_p))]
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
    }

    /// The key and the value that turn thinking off.
    pub fn thinking_off(self) -> Option<(&'static str, Value)> {
        let Thinking::Off(switch) = self.thinking else { return None };
        Some(match (switch, self.protocol) {
            (ThinkingSwitch::Thinking, _) => ("thinking", json!({ "type": "disabled" })),
            (ThinkingSwitch::EnableThinking, _) => ("enable_thinking", false.into()),
            (ThinkingSwitch::Effort, Protocol::Responses) => ("reasoning", json!({ "effort": "none" })),
            (ThinkingSwitch::Effort, _) => ("reasoning_effort", "none".into()),
        })
    }

    /// The dialect that meets the objection in an error `body`, if there is one. No change is ever undone, so
    /// asking again comes to an end.
    pub fn adapted(self, profile: &Profile, query: &Query, body: &str) -> Option<Self> {
        let body = body.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| body.contains(word));
        let is_chat = self.protocol == Protocol::ChatCompletions;
        let may_switch_off = is_chat && self.thinking == Thinking::Default;
        let streams = self.streams(query);
        let may_change_streaming = self.streaming == Streaming::WhenWatched;
        let refuses_sampling =
            |key| names(&[key]) && self.sampling(query, profile).any(|(sent, _)| sent == key);
        let refuses_past_reasoning = names(&["messages"]) && names(&UNWANTED_WORDS) && names(&REASONING_KEYS);

        Some(if may_switch_off && names(&["reasoning_effort"]) && names(&["none"]) {
            Self { thinking: Thinking::Off(ThinkingSwitch::Effort), ..self }
        } else if may_switch_off && names(&["enable_thinking"]) {
            Self { thinking: Thinking::Off(ThinkingSwitch::EnableThinking), ..self }
        } else if is_chat && names(&["v1/responses", "responses api"]) {
            Self { protocol: Protocol::Responses, thinking: Thinking::Always, ..self }
        } else if is_chat && self.past_reasoning != PastReasoning::Dropped && refuses_past_reasoning {
            Self { past_reasoning: PastReasoning::Dropped, ..self }
        } else if is_chat && self.past_reasoning == PastReasoning::AsItCame && names(&["reasoning_content"]) {
            Self { past_reasoning: PastReasoning::Required, ..self }
        } else if self.thinking_off().is_some() && names(&["think", "reasoning"]) {
            Self { thinking: Thinking::Always, ..self }
        } else if streams && self.stream_usage && names(&["stream_options", "include_usage"]) {
            Self { stream_usage: false, ..self }
        } else if may_change_streaming && !streams && names(&["only support stream", "only supports stream"])
        {
            Self { streaming: Streaming::Always, ..self }
        } else if may_change_streaming && streams && names(&["\"stream\"", "'stream'", "streaming"]) {
            Self { streaming: Streaming::Never, ..self }
        } else if refuses_sampling("top_p") {
            // Anthropic refuses the two together, and the temperature is the one to keep.
            Self { top_p: false, ..self }
        } else if refuses_sampling("temperature") {
            Self { temperature: false, ..self }
        } else if !self.completion_tokens && names(&["max_completion_tokens"]) {
            Self { completion_tokens: true, ..self }
        } else if names(&JSON_WORDS) {
            Self { json: self.weaker_json(query.json_mode(profile, self))?, ..self }
        } else {
            return None;
        })
    }

    fn weaker_json(self, used: JsonMode) -> Option<JsonMode> {
        match (used, self.protocol) {
            (JsonMode::Prompt, _) => None,
            (JsonMode::Schema, Protocol::ChatCompletions) => Some(JsonMode::Object),
            _ => Some(JsonMode::Prompt),
        }
    }
}

/// Where providers put the reasoning that they want back with a Chat Completions message. `extra_content` is
/// Gemini's, `reasoning_details` OpenRouter's, and the last two are LiteLLM's.
pub const REASONING_KEYS: [&str; 6] = [
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "extra_content",
    "thinking_blocks",
    "provider_specific_fields",
];

const UNWANTED_WORDS: [&str; 4] = ["unsupported", "not permitted", "unknown", "unrecognized"];

const JSON_WORDS: [&str; 7] =
    ["response_format", "output_config", "text.format", "schema", "json_object", "json mode", "grammar"];
