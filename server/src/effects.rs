//! Performs the effects that need the outside world, for the server and the console alike.

use std::sync::Arc;

use askback::agent::{AssistantMessage, ModelRequest};
use askback::flow::Flow;
use askback::task::{self, Task, TaskResult};
use askback::{Effect, Input};
use clap::Args;
use serde_json::json;

use crate::guards::Budget;
use crate::model::{self, Model};
use crate::outbound;
use crate::refusal::{Code, Refusal};
use crate::tools::Tools;

#[derive(Args)]
#[group(id = "effects")]
pub struct Options {
    #[command(flatten)]
    model: model::Options,
    /// Deadline of a tool call, retries included
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = crate::commands::duration)]
    tool_timeout: std::time::Duration,
}

pub struct Effects {
    model: Option<Model>,
    tools: Tools,
}

impl Effects {
    pub fn new(options: &Options, budget: Arc<Budget>) -> Result<Self, String> {
        let client = outbound::client()?;
        let model = Model::from_environment(&options.model, client.clone(), budget)?;
        if model.is_none() {
            tracing::warn!(
                "no model is configured, so questioners ask for one field at a time and agents fail; \
                 set ASKBACK_LLM_URL and ASKBACK_LLM_MODEL"
            );
        }
        Ok(Self { model, tools: Tools::new(client, options.tool_timeout) })
    }

    /// Checks a flow against the configuration, so that the operator hears of a fault before a visitor does.
    pub fn review(&self, flow: &Flow) -> Result<(), String> {
        Tools::review(flow);
        self.model.as_ref().map_or(Ok(()), |model| model.review(flow))
    }

    pub fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// Runs a task with the flow's own prompt. The result is grounded, and has only known keys.
    pub async fn task(&self, flow: &Flow, task: &Task) -> Result<(TaskResult, u64), Refusal> {
        let prompt = task::prompt_for(flow, task)?;
        self.model()?.task(flow, task, prompt).await
    }

    /// Takes one model turn of an agent.
    pub async fn converse(&self, request: &ModelRequest) -> Result<(AssistantMessage, u64), Refusal> {
        self.model()?.converse(request).await
    }

    fn model(&self) -> Result<&Model, Refusal> {
        self.model.as_ref().ok_or_else(|| Refusal::new(Code::ModelFailed, "the server has no model"))
    }

    /// The input that answers an effect. A guard's refusal is none: it passes, so the run must not hear of it.
    pub async fn perform(&self, flow: &Flow, effect: &Effect) -> Result<Input, Refusal> {
        match effect {
            Effect::Task { task } => {
                let answer = self.task(flow, task).await;
                let done = answer.map(|(result, tokens)| Input::TaskDone { result: json!(result), tokens });
                or_failure(done, Input::TaskFailed)
            }
            Effect::Model { request } => {
                let answer = self.converse(request).await;
                let replied = answer.map(|(message, tokens)| Input::ModelReplied { message, tokens });
                or_failure(replied, Input::ModelFailed)
            }
            Effect::Tool { call } => Ok(self.tools.call(flow, call).await),
            Effect::Turn { .. } | Effect::Approval { .. } => {
                Err(Refusal::internal("the run waits for a person", "a turn is not performed"))
            }
        }
    }
}

fn or_failure(answer: Result<Input, Refusal>, failure: Input) -> Result<Input, Refusal> {
    match answer {
        Err(refusal) if !refusal.retryable => Ok(failure),
        answer => answer,
    }
}
