//! How the providers differ, as a table.

use super::protocol::Protocol;

/// How JSON output is asked for, from the weakest way to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonMode {
    /// By the prompt alone.
    Prompt,
    /// Any object.
    Object,
    /// An object that fits a schema.
    Schema,
}

/// The key that turns a provider's thinking off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ThinkingSwitch {
    Thinking,
    EnableThinking,
    /// `reasoning_effort`.
    Effort,
}

pub struct Profile {
    /// The value of `ASKBACK_LLM_PROVIDER`.
    pub name: &'static str,
    /// The base address when `ASKBACK_LLM_URL` is not set.
    pub url: Option<&'static str>,
    pub protocol: Protocol,
    /// The header that holds the key, and what goes before the key in it.
    pub key_header: (&'static str, &'static str),
    pub json: JsonMode,
    /// Whether a request may hold both tools and a JSON mode. Elsewhere the grammar shuts the tools out.
    pub json_with_tools: bool,
    /// Whether the output cap is `max_completion_tokens` rather than `max_tokens`.
    pub completion_tokens: bool,
    pub thinking: Option<ThinkingSwitch>,
    /// Whether every assistant message needs a `reasoning_content`.
    pub needs_reasoning: bool,
    /// The temperature of a task that sets none, where the provider's own default is too high for one.
    pub task_temperature: Option<f64>,
    /// Whether a 429 `insufficient_quota` is a rate limit that passes, rather than an empty account.
    pub quota_passes: bool,
    /// Whether a reply's first tool call must go back with a thought signature.
    pub needs_signature: bool,
}

/// Any server that speaks OpenAI's protocol.
pub const COMPATIBLE: Profile = Profile {
    name: "openai-compatible",
    url: None,
    protocol: Protocol::ChatCompletions,
    key_header: ("authorization", "Bearer "),
    json: JsonMode::Schema,
    json_with_tools: false,
    completion_tokens: false,
    thinking: None,
    needs_reasoning: false,
    task_temperature: None,
    quota_passes: false,
    needs_signature: false,
};

static PROFILES: [Profile; 12] = [
    COMPATIBLE,
    Profile {
        name: "openai",
        url: Some("https://api.openai.com/v1"),
        json_with_tools: true,
        completion_tokens: true,
        ..COMPATIBLE
    },
    Profile {
        name: "azure-openai",
        key_header: ("api-key", ""),
        json_with_tools: true,
        completion_tokens: true,
        ..COMPATIBLE
    },
    Profile {
        name: "deepseek",
        url: Some("https://api.deepseek.com"),
        json: JsonMode::Object,
        thinking: Some(ThinkingSwitch::Thinking),
        needs_reasoning: true,
        ..COMPATIBLE
    },
    Profile {
        name: "qwen",
        url: Some("https://dashscope.aliyuncs.com/compatible-mode/v1"),
        json: JsonMode::Object,
        thinking: Some(ThinkingSwitch::EnableThinking),
        quota_passes: true,
        ..COMPATIBLE
    },
    Profile {
        name: "anthropic",
        url: Some("https://api.anthropic.com/v1"),
        protocol: Protocol::Messages,
        key_header: ("x-api-key", ""),
        json_with_tools: true,
        ..COMPATIBLE
    },
    Profile {
        name: "gemini",
        url: Some("https://generativelanguage.googleapis.com/v1beta/openai"),
        needs_signature: true,
        ..COMPATIBLE
    },
    Profile { name: "mistral", url: Some("https://api.mistral.ai/v1"), ..COMPATIBLE },
    Profile { name: "groq", url: Some("https://api.groq.com/openai/v1"), ..COMPATIBLE },
    Profile {
        name: "ollama",
        url: Some("http://127.0.0.1:11434/v1"),
        thinking: Some(ThinkingSwitch::Effort),
        task_temperature: Some(0.0),
        ..COMPATIBLE
    },
    Profile { name: "llama.cpp", url: Some("http://127.0.0.1:8080/v1"), ..COMPATIBLE },
    Profile { name: "vllm", url: Some("http://127.0.0.1:8000/v1"), ..COMPATIBLE },
];

impl Profile {
    /// The profile of a name. Case and punctuation make no difference, so `llama-cpp` is `llama.cpp`.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let bare = |name: &str| name.to_lowercase().replace(['.', '-', '_', ' '], "");
        let wanted = match bare(name).as_str() {
            "dashscope" => "qwen".to_owned(),
            "google" => "gemini".to_owned(),
            "azure" => "azureopenai".to_owned(),
            other => other.to_owned(),
        };
        PROFILES.iter().find(|profile| bare(profile.name) == wanted).ok_or_else(|| {
            format!("ASKBACK_LLM_PROVIDER: {name:?} is not a provider; use one of {}", Self::names())
        })
    }

    /// The names of all providers, with commas between them.
    pub fn names() -> String {
        PROFILES.iter().map(|profile| profile.name).collect::<Vec<_>>().join(", ")
    }
}
