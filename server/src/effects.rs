//! Performs the effects that need the outside world, for the server and the console alike.

use askback::agent::{AssistantMessage, ModelRequest};
use askback::flow::{Flow, OnModelError};
use askback::task::{self, Task, TaskOutput};
use askback::{Conversation, Effect, Input, limits};
use clap::{Args, value_parser};
use serde_json::json;

use crate::guards::Payer;
use crate::metrics::wire_name;
use crate::model::{self, CallError, Model};
use crate::outbound;
use crate::progress::{NOBODY, Watcher};
use crate::refusal::{Code, Refusal};
use crate::tools::Tools;

#[derive(Args)]
#[group(id = "effects")]
pub struct Options {
    #[command(flatten)]
    model: model::Options,
    /// Deadline of a tool call, retries included
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = crate::flags::duration)]
    tool_timeout: std::time::Duration,
    /// Most calls to the model in one turn of a run
    #[arg(long, value_name = "N", default_value_t = limits::MODEL_CALLS_PER_TURN, value_parser = value_parser!(u32).range(1..))]
    max_model_calls_per_turn: u32,
}

pub struct Effects {
    model: Option<Model>,
    tools: Tools,
    pub model_calls_per_turn: u32,
    /// Whether there is a place for visitors' files.
    pub keeps_files: bool,
}

impl Effects {
    pub fn new(options: &Options) -> Result<Self, String> {
        let client = outbound::client()?;
        let model = Model::from_environment(&options.model, client.clone())?;
        if model.is_none() {
            tracing::warn!(
                "no model is configured, so questioners ask for one field at a time and agents fail; \
                 set ASKBACK_LLM_URL and ASKBACK_LLM_MODEL"
            );
        }
        Ok(Self {
            model,
            tools: Tools::new(client, options.tool_timeout),
            model_calls_per_turn: options.max_model_calls_per_turn,
            keeps_files: false,
        })
    }

    /// Checks a flow against the configuration, so that the operator hears of a fault before a visitor does.
    pub fn review(&self, flow: &Flow) -> Result<(), String> {
        if !self.keeps_files && flow.has_file_field() {
            return Err(format!(
                "flow {} has a file field, which needs a server with a place for files; with PostgreSQL, add \
                 --files FOLDER or --files s3://BUCKET",
                flow.id
            ));
        }
        Tools::review(flow);
        self.model.as_ref().map_or(Ok(()), |model| model.review(flow))
    }

    pub fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// Runs a task with the flow's own prompt. The result is grounded, and has only known keys.
    pub async fn task(&self, flow: &Flow, task: &Task, payer: &Payer) -> Result<(TaskOutput, u64), Refusal> {
        let prompt = task::prompt_for(flow, task)?;
        let can_go_on =
            flow.questioner(&task.step).is_some_and(|step| step.on_model_error != Some(OnModelError::End));
        match self.model()?.task(flow, task, prompt, payer).await {
            // There are no more tokens until midnight, which is too long to wait for a step that needs none.
            Err(refusal) if refusal.code == Code::BudgetExhausted && can_go_on => {
                Err(Refusal::new(Code::ModelFailed, refusal.message))
            }
            result => result,
        }
    }

    /// Takes one model turn of an agent that runs elsewhere.
    pub async fn converse(
        &self,
        request: &ModelRequest,
        payer: &Payer,
    ) -> Result<(AssistantMessage, u64), Refusal> {
        self.model()?.converse(request, payer, &NOBODY).await?.map_err(|error| error.refusal(payer))
    }

    fn model(&self) -> Result<&Model, Refusal> {
        self.model.as_ref().ok_or_else(|| Refusal::new(Code::ModelFailed, "the server has no model"))
    }

    /// The input that answers a conversation's effect. A guard's refusal is none: it is over soon, so the run must
    /// not hear of it.
    pub async fn perform(
        &self,
        conversation: &Conversation,
        effect: &Effect,
        payer: &Payer,
        watcher: &Watcher,
    ) -> Result<Input, Refusal> {
        let flow = conversation.flow();
        match effect {
            Effect::Task { task } => match self.task(flow, task, payer).await {
                Ok((result, tokens)) => Ok(Input::TaskDone { result: json!(result), tokens }),
                Err(refusal) if task.is_given_up(Some(&wire_name(&refusal.code)), refusal.retryable) => {
                    Ok(Input::TaskFailed)
                }
                Err(refusal) => Err(refusal),
            },
            Effect::Model { request } => {
                let Some(model) = &self.model else { return Ok(Input::ModelFailed) };
                let watcher = if conversation.may_stream() { watcher } else { &NOBODY };
                let input = model.converse(request, payer, watcher).await.map(|reply| match reply {
                    Ok((message, tokens)) => Input::ModelReplied { message, tokens },
                    Err(CallError { failure, .. }) if failure.is_retryable() => {
                        Input::Unavailable { reason: format!("the model call failed ({})", failure.name()) }
                    }
                    Err(_) => Input::ModelFailed,
                });
                or_failure(input, Input::ModelFailed)
            }
            Effect::Tool { call } => {
                watcher.tool(true);
                let input = self.tools.call(flow, call, conversation.user_id()).await;
                watcher.tool(false);
                Ok(input)
            }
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
