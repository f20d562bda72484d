//! Calls to a flow's tools.

pub mod schema;
mod target;

use std::time::Duration;

use askback::flow::{Flow, Tool};
use askback::json::{self, Value};
use askback::{Input, ToolCall, limits};
use reqwest::{Client, StatusCode};

use self::target::Target;
use crate::metrics::METRICS;
use crate::outbound::{self, Attempts, Unread};

pub struct Tools {
    client: Client,
    timeout: Duration,
}

impl Tools {
    pub fn new(client: Client, timeout: Duration) -> Self {
        Self { client, timeout }
    }

    /// Warns of the tools that cannot be called, in the log and as sentences. Their flow is still served: it may not need them.
    pub fn review(flow: &Flow) -> Vec<String> {
        let warning = |tool: &Tool| {
            let reason = Target::review(tool).err()?;
            tracing::warn!(flow = flow.id, tool = tool.name, "calls to this tool will fail: {reason}");
            Some(format!("calls to the tool {:?} will fail: {reason}", tool.name))
        };
        flow.tools.iter().filter_map(warning).chain(schema::review(flow)).collect()
    }

    /// Makes a call for a user whom the site's backend has named, or for nobody.
    pub async fn call(&self, flow: &Flow, call: &ToolCall, user_id: Option<&str>) -> Input {
        let result = match flow.tools.iter().find(|tool| tool.name == call.tool) {
            Some(tool) => self.send(tool, call, user_id).await,
            None => Err(NoResponse::Lasting("the flow has no such tool".into())),
        };
        match result {
            Ok((status, body)) => {
                METRICS.tool_call(&flow.id, &call.tool, if status.is_success() { "ok" } else { "refused" });
                Input::ToolReplied { status: status.as_u16(), body }
            }
            Err(failure) => {
                let (NoResponse::Retryable(reason) | NoResponse::Lasting(reason)) = &failure;
                METRICS.tool_call(&flow.id, &call.tool, "failed");
                tracing::warn!(flow = flow.id, tool = call.tool, reason, "a tool call failed");
                match failure {
                    NoResponse::Retryable(reason) => Input::Unavailable { reason },
                    NoResponse::Lasting(reason) => Input::ToolFailed { reason },
                }
            }
        }
    }

    async fn send(
        &self,
        tool: &Tool,
        call: &ToolCall,
        user_id: Option<&str>,
    ) -> Result<(StatusCode, Value), NoResponse> {
        let target = Target::new(tool, &call.arguments, user_id).map_err(NoResponse::Lasting)?;
        let exchange = self.exchange(&target, &call.idempotency_key, tool.read_only);
        tokio::time::timeout(self.timeout, exchange).await.map_err(|_| {
            NoResponse::Retryable(format!(
                "the tool did not answer in {}",
                humantime::format_duration(self.timeout)
            ))
        })?
    }

    /// A tool may not honour the key, so it is called again only if it has plainly done nothing, or only reads.
    async fn exchange(
        &self,
        target: &Target,
        key: &str,
        read_only: bool,
    ) -> Result<(StatusCode, Value), NoResponse> {
        let broken = || NoResponse::Retryable("the connection to the tool broke".into());
        let mut attempts = Attempts::within(self.timeout);
        let response = loop {
            match target.request(&self.client).header("idempotency-key", key).send().await {
                Ok(response) => {
                    let status = response.status().as_u16();
                    let may_repeat =
                        matches!(status, 429 | 503) || (read_only && matches!(status, 502 | 504));
                    if !may_repeat || !attempts.again(outbound::retry_after(response.headers())).await {
                        break response;
                    }
                }
                Err(error) if (error.is_connect() || read_only) && attempts.again(None).await => {}
                Err(error) if error.is_connect() => {
                    return Err(NoResponse::Retryable("the tool is out of reach".into()));
                }
                Err(_) => return Err(broken()),
            }
        };
        let status = response.status();
        match outbound::body(response, limits::REQUEST_BYTES).await {
            Ok(bytes) => Ok((status, read_body(&bytes).map_err(NoResponse::Lasting)?)),
            Err(Unread::Broken) => Err(broken()),
            Err(Unread::TooLarge) => {
                Err(NoResponse::Lasting(format!("the tool's reply is over {} bytes", limits::REQUEST_BYTES)))
            }
        }
    }
}

/// Why a call got no usable reply. The reason may reach the model, so it holds no address and no header.
enum NoResponse {
    Retryable(String),
    Lasting(String),
}

/// A reply that is not JSON is passed on as text.
fn read_body(bytes: &[u8]) -> Result<Value, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim();
    match serde_json::from_str(text) {
        Ok(value) if json::deeper_than(&value, limits::JSON_DEPTH) => {
            Err(format!("the tool's reply nests more than {} deep", limits::JSON_DEPTH))
        }
        Ok(value) => Ok(value),
        Err(_) if text.is_empty() => Ok(Value::Null),
        Err(_) => Ok(text.into()),
    }
}
