//! The model: tasks and agents' requests go in, past the guards that bound what they cost.

mod completions;
mod context;
mod dialect;
mod draft;
mod failure;
mod learnt;
mod messages;
mod profile;
mod protocol;
mod provider;
mod query;
mod responses;
mod schema;
mod stream;
mod trial;

use std::time::Duration;

use askback::agent::{AssistantMessage, ChatMessage, ModelRequest};
use askback::flow::{Flow, ModelSettings};
use askback::task::{self, Prompt, PromptRole, Task, TaskOutput};
use clap::{Args, value_parser};

pub use self::failure::CallError;
pub use self::profile::Profile;
use self::provider::Provider;
use self::query::{Purpose, Query};
pub use self::trial::Finding;
use crate::flags::duration;
use crate::guards::Payer;
use crate::progress::{NOBODY, Watcher};
use crate::refusal::{Code, Refusal};
use crate::secret::variable;

#[derive(Args, Clone)]
#[group(id = "model")]
pub struct Options {
    /// A model that steps may name, besides ASKBACK_LLM_MODEL; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_model: Vec<String>,
    /// Most tokens in one reply of the model, whatever a step asks for
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = value_parser!(u32).range(1..))]
    max_output_tokens: u32,
    /// Deadline of a questioner's task, retries included
    #[arg(long, value_name = "TIME", default_value = "25s", value_parser = duration)]
    task_timeout: Duration,
    /// Deadline of one of an agent's model turns, retries included
    #[arg(long, value_name = "TIME", default_value = "90s", value_parser = duration)]
    agent_timeout: Duration,
}

pub struct Model {
    provider: Provider,
    default_name: String,
    options: Options,
}

impl Model {
    /// The model of the `ASKBACK_LLM_*` variables, if they name one.
    pub fn from_environment(options: &Options, client: reqwest::Client) -> Result<Option<Self>, String> {
        let (provider, default_name) =
            match (Provider::from_environment(client)?, variable("ASKBACK_LLM_MODEL")) {
                (Some(provider), Some(name)) => (provider, name),
                (Some(_), None) => {
                    return Err("ASKBACK_LLM_MODEL is not set; set it to the name of the model".into());
                }
                (None, Some(_)) => {
                    return Err(
                        "ASKBACK_LLM_MODEL is set; also set ASKBACK_LLM_URL or ASKBACK_LLM_PROVIDER".into()
                    );
                }
                (None, None) => return Ok(None),
            };
        tracing::info!(provider = provider.name(), model = default_name, "a model is configured");
        Ok(Some(Self { provider, default_name, options: options.clone() }))
    }

    /// Refuses a flow that names a model which the operator has not allowed.
    pub fn review(&self, flow: &Flow) -> Result<(), String> {
        flow.steps().into_iter().try_for_each(|step| match self.name(step.model()) {
            Ok(_) => Ok(()),
            Err(refusal) => Err(format!("flow {}, step {}: {}", flow.id, step.id, refusal.message)),
        })
    }

    pub async fn task(
        &self,
        flow: &Flow,
        task: &Task,
        prompt: Prompt,
        payer: &Payer,
    ) -> Result<(TaskOutput, u64), Refusal> {
        self.try_task(flow, task, prompt, payer).await?.map_err(|error| error.refusal(payer))
    }

    /// The outer error is a guard's, and the inner one the model's.
    async fn try_task(
        &self,
        flow: &Flow,
        task: &Task,
        prompt: Prompt,
        payer: &Payer,
    ) -> Result<Result<(TaskOutput, u64), CallError>, Refusal> {
        let mut system = String::new();
        let mut messages = Vec::new();
        for message in prompt.messages {
            match message.role {
                PromptRole::System => system.push_str(&message.content),
                PromptRole::User => messages.push(ChatMessage::User { text: message.content }),
            }
        }
        let settings = flow.questioner(&task.step).map(|step| &step.model);
        let query = Query {
            schema: Some(&prompt.schema),
            ..self.query(Purpose::Task, settings, &system, &messages)?
        };
        self.ask(query, payer, |reply| {
            Some(task::vet_output(flow, task, task::parse_output(task, &reply.text).ok()?))
        })
        .await
    }

    /// Takes one model turn of an agent. The outer error is a guard's, and the inner one the model's.
    pub async fn converse(
        &self,
        request: &ModelRequest,
        payer: &Payer,
        watcher: &Watcher,
    ) -> Result<Result<(AssistantMessage, u64), CallError>, Refusal> {
        let query =
            self.query(Purpose::Agent, Some(&request.settings), &request.system, &request.messages)?;
        self.ask(
            Query { tools: &request.tools, schema: request.schema.as_ref(), watcher, ..query },
            payer,
            Some,
        )
        .await
    }

    fn query<'a>(
        &'a self,
        purpose: Purpose,
        settings: Option<&'a ModelSettings>,
        system: &'a str,
        messages: &'a [ChatMessage],
    ) -> Result<Query<'a>, Refusal> {
        let cap = self.options.max_output_tokens;
        Ok(Query {
            purpose,
            model: self.name(settings)?,
            temperature: settings.and_then(|settings| settings.temperature),
            top_p: settings.and_then(|settings| settings.top_p),
            max_tokens: settings.and_then(|settings| settings.max_tokens).map_or(cap, |asked| cap.min(asked)),
            system,
            messages,
            tools: &[],
            schema: None,
            reminder: None,
            watcher: &NOBODY,
        })
    }

    fn name<'a>(&'a self, settings: Option<&'a ModelSettings>) -> Result<&'a str, Refusal> {
        let name = settings.and_then(|settings| settings.name.as_ref()).unwrap_or(&self.default_name);
        if *name == self.default_name || self.options.allow_model.contains(name) {
            return Ok(name);
        }
        Err(Refusal::new(
            Code::ModelNotAllowed,
            format!("the model {name:?} is not allowed; add --allow-model {name}"),
        ))
    }

    async fn ask<T>(
        &self,
        query: Query<'_>,
        payer: &Payer,
        accept: impl Fn(AssistantMessage) -> Option<T> + Sync,
    ) -> Result<Result<(T, u64), CallError>, Refusal> {
        let _place = payer.admit_call().await?;
        let within = match query.purpose {
            Purpose::Task => self.options.task_timeout,
            Purpose::Agent => self.options.agent_timeout,
        };
        Ok(self.provider.ask(query, payer, within, accept).await)
    }
}

impl CallError {
    /// Only the operator is told the cause. An empty account, for one, is not a visitor's business.
    pub fn refusal(&self, payer: &Payer) -> Refusal {
        let refusal = Refusal::new(Code::ModelFailed, "the model gave no usable answer");
        if !payer.is_operator() {
            return refusal;
        }
        Refusal { cause: Some(self.failure.name()), status: self.status, ..refusal }
    }
}
