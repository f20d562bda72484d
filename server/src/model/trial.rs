//! What `askback doctor` tries of a model. Each trial goes the way of a real request, and says what to change.

use askback::agent::{AssistantMessage, ChatMessage, ModelRequest, ToolSpec};
use askback::flow::Flow;
use askback::task::{self, Task};
use serde_json::json;

use super::Model;
use super::draft::ReasoningStyle;
use super::failure::{CallError, Failure};
use crate::guards::Payer;
use crate::progress::{Event, NOBODY, Watcher};
use crate::refusal::Refusal;

/// How a trial went that did not fail, in a sentence for the owner.
pub enum Finding {
    Works(String),
    /// It works in part, or matters only to some flows.
    Warning(String),
}

impl Model {
    /// The model's name, and its provider's.
    fn description(&self) -> String {
        format!("{} ({})", self.default_name, self.provider.name())
    }

    /// Has a questioner's reply read.
    pub async fn trial_task(&self) -> Result<Finding, String> {
        const REPLY: &str = "It's for Sam, and there will be four of us";
        let fields = json!([
            { "name": "name", "label": "name" },
            { "name": "guests", "label": "number of guests", "type": "integer" },
        ]);
        let step = json!({ "id": "booking", "type": "questioner", "mode": "speed", "fields": fields });
        let flow = Flow::from_value(json!({ "id": "doctor", "steps": [step] }))
            .map_err(|error| error.to_string())?;
        let task = Task {
            step: "booking".into(),
            flow_version: flow.version().into(),
            reply: Some(REPLY.into()),
            asked: vec!["name".into(), "guests".into()],
            ..Task::default()
        };
        let prompt = task::prompt_for(&flow, &task).map_err(|error| error.to_string())?;
        let output = self.explain(self.try_task(&flow, &task, prompt, &Payer::unlimited()).await)?;
        let values = &json!(output)["values"];
        Ok(if *values == json!({ "name": "Sam", "guests": 4 }) {
            Finding::Works(format!("{} read a name and a number from a sentence", self.description()))
        } else {
            Finding::Warning(format!(
                "{} answers in the right form, but read {values} from {REPLY:?}; with a larger model, \
                 visitors are asked again less often",
                self.description()
            ))
        })
    }

    pub async fn trial_stream(&self) -> Result<Finding, String> {
        if !self.provider.may_stream() {
            return Ok(Finding::Works("it is turned off by ASKBACK_LLM_STREAM".into()));
        }
        let request = request("Say hello in one short sentence.", Vec::new());
        // A model's first answer is held back, to see where it puts its reasoning.
        self.trial_turn(&request, &NOBODY).await?;
        let (watcher, mut events) = Watcher::new();
        self.trial_turn(&request, &watcher).await?;
        let events = std::iter::from_fn(|| events.try_recv().ok());
        let pieces = events.filter(|event| matches!(event, Event::Text(_))).count();
        Ok(if self.provider.style(&self.default_name) == ReasoningStyle::Unmarked {
            Finding::Warning(
                "the model's reasoning has no opening tag, so text is held back until </think>; turn on the \
                 model server's reasoning parser"
                    .into(),
            )
        } else if pieces > 1 {
            Finding::Works(format!("an answer came in {pieces} pieces"))
        } else {
            Finding::Warning(
                "the answer came in one piece, so visitors will wait for all of it; check that the model, and any \
                 gateway before it, may stream"
                    .into(),
            )
        })
    }

    /// Has a tool called and its result sent back, which is where providers differ most.
    pub async fn trial_tool(&self) -> Result<Finding, String> {
        let tool = ToolSpec {
            name: "find_booking".into(),
            description: "Finds the reference of a guest's booking.".into(),
            parameters: json!({ "type": "object", "properties": { "name": { "type": "string" } }, "required": ["name"] }),
        };
        let mut request = request("Use find_booking to tell me the reference of Sam's booking.", vec![tool]);
        let (watcher, _events) = Watcher::new();
        let message = self.trial_turn(&request, &watcher).await?;
        if message.calls.is_empty() {
            let server = match self.provider.name() {
                "llama.cpp" => ", and start llama-server with --jinja",
                "vllm" => ", and start vLLM with --enable-auto-tool-choice and --tool-call-parser",
                _ => "",
            };
            return Ok(Finding::Warning(format!(
                "the model called no tool; only agent steps need that: for them, choose a model that can{server}"
            )));
        }
        request.messages.push(ChatMessage::Assistant { message: message.clone() });
        request.messages.extend(message.calls.into_iter().map(|call| ChatMessage::Tool {
            call_id: call.id,
            content: json!({ "reference": "QX7315" }).to_string(),
            is_error: false,
        }));
        Ok(if self.trial_turn(&request, &watcher).await?.text.contains("QX7315") {
            Finding::Works("it called a tool, and answered with the result".into())
        } else {
            Finding::Warning(
                "it called a tool, but did not answer with the result; try a larger model for agents".into(),
            )
        })
    }

    /// For Ollama alone, whose default context is too small for a long conversation.
    pub async fn trial_context(&self) -> Option<Finding> {
        if !self.provider.is_ollama() {
            return None;
        }
        let request =
            request(&format!("{}Say only: done.", "one two three four five ".repeat(1100)), Vec::new());
        Some(match self.trial_turn(&request, &NOBODY).await {
            Ok(_) => Finding::Works("it read a request of 5,500 words".into()),
            Err(reason) => Finding::Warning(format!("with 5,500 words, {reason}")),
        })
    }

    async fn trial_turn(
        &self,
        request: &ModelRequest,
        watcher: &Watcher,
    ) -> Result<AssistantMessage, String> {
        self.explain(self.converse(request, &Payer::unlimited(), watcher).await)
    }

    fn explain<T>(&self, outcome: Result<Result<(T, u64), CallError>, Refusal>) -> Result<T, String> {
        let error = match outcome.map_err(|refusal| refusal.message)? {
            Ok((value, _)) => return Ok(value),
            Err(error) => error,
        };
        let status = error.status.map(|status| format!("HTTP {status}"));
        let detail = error.detail.as_ref().map(|detail| {
            detail.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(400).collect()
        });
        let facts: Vec<String> = status.into_iter().chain(detail).collect();
        let advice = self.advice(&error);
        Err(if facts.is_empty() { advice.to_owned() } else { format!("{advice} ({})", facts.join(": ")) })
    }

    fn advice(&self, error: &CallError) -> &'static str {
        match (error.failure, error.status) {
            (Failure::Unreachable, _) => {
                "the model is out of reach; check ASKBACK_LLM_URL, and that its server is running"
            }
            (Failure::Timeout, _) => {
                "no answer came in time; use a quicker model, or raise --task-timeout and --agent-timeout"
            }
            (Failure::Unavailable(_), Some(429)) => {
                "the provider's rate limit is reached; wait, or raise the account's limit"
            }
            (Failure::Unavailable(_), _) => "the provider is failing or overloaded; try again later",
            (Failure::Quota, _) => "the account has no credit left; add some at the provider",
            (Failure::Rejected, Some(401 | 403)) => "the provider refused the key; check ASKBACK_LLM_KEY",
            (Failure::Rejected, Some(301..=308 | 404 | 405)) => {
                "the provider knows no such address or model; check ASKBACK_LLM_MODEL, and ASKBACK_LLM_URL, which \
                 usually ends in /v1"
            }
            (Failure::Rejected, _) => {
                "the provider refused the request; check ASKBACK_LLM_PROVIDER, ASKBACK_LLM_MODEL and ASKBACK_LLM_KEY"
            }
            (Failure::ContextExceeded, _) if self.provider.is_ollama() => {
                "the model's context is too small; start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more"
            }
            (Failure::ContextExceeded, _) => "the model's context is too small; raise it on the model server",
            (Failure::Malformed | Failure::Blank, _) => {
                "the answer held no result; check that ASKBACK_LLM_URL is the API's address, or try another model"
            }
            (Failure::Truncated, _) => {
                "the answer was cut short; raise --max-output-tokens, or try another model"
            }
            (Failure::Refused, _) => {
                "the model or a content filter declined; check the provider's filter settings"
            }
        }
    }
}

fn request(text: &str, tools: Vec<ToolSpec>) -> ModelRequest {
    ModelRequest {
        step: String::new(),
        settings: Default::default(),
        system: "You are a restaurant's assistant. Answer briefly.".into(),
        messages: vec![ChatMessage::User { text: text.into() }],
        tools,
        schema: None,
    }
}
