//! Calls to a flow's tools.

use std::time::Duration;

use askback::flow::{Flow, Tool};
use askback::json::{self, Value};
use askback::{Input, ToolCall, limits};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, StatusCode, Url};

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

    /// Warns of the tools that cannot be called. Their flow is still served: it may not need them.
    pub fn review(flow: &Flow) {
        for tool in &flow.tools {
            if let Err(reason) = Target::of(tool) {
                tracing::warn!(flow = flow.id, tool = tool.name, "calls to this tool will fail: {reason}");
            }
        }
    }

    /// Makes a call. A failure's reason may reach the model, so it holds no address and no header.
    pub async fn call(&self, flow: &Flow, call: &ToolCall) -> Input {
        let result = match flow.tools.iter().find(|tool| tool.name == call.tool) {
            Some(tool) => self.post(tool, call).await,
            None => Err("the flow has no such tool".into()),
        };
        match result {
            Ok((status, body)) => {
                METRICS.tool_call(&flow.id, &call.tool, if status.is_success() { "ok" } else { "refused" });
                Input::ToolReplied { status: status.as_u16(), body }
            }
            Err(reason) => {
                METRICS.tool_call(&flow.id, &call.tool, "failed");
                tracing::warn!(flow = flow.id, tool = call.tool, reason, "a tool call failed");
                Input::ToolFailed { reason }
            }
        }
    }

    async fn post(&self, tool: &Tool, call: &ToolCall) -> Result<(StatusCode, Value), String> {
        let target = Target::of(tool)?;
        tokio::time::timeout(self.timeout, self.exchange(&target, call))
            .await
            .map_err(|_| format!("the tool did not answer in {}", humantime::format_duration(self.timeout)))?
    }

    /// Tries again only where the tool has plainly done nothing, since it may not honour the key.
    async fn exchange(&self, target: &Target, call: &ToolCall) -> Result<(StatusCode, Value), String> {
        const NOT_NOW: [StatusCode; 2] = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];
        let mut attempts = Attempts::within(self.timeout);
        let response = loop {
            let request = self.client.post(target.url.clone()).headers(target.headers.clone());
            match request.header("idempotency-key", &call.idempotency_key).json(&call.arguments).send().await
            {
                Ok(response) => {
                    let asked = outbound::retry_after(response.headers());
                    if !NOT_NOW.contains(&response.status()) || !attempts.again(asked).await {
                        break response;
                    }
                }
                Err(error) if !error.is_connect() => return Err(BROKEN.into()),
                Err(_) if attempts.again(None).await => {}
                Err(_) => return Err("the tool is out of reach".into()),
            }
        };
        let status = response.status();
        match outbound::body(response, limits::REQUEST_BYTES).await {
            Ok(bytes) => Ok((status, reply(&bytes)?)),
            Err(Unread::Broken) => Err(BROKEN.into()),
            Err(Unread::TooLarge) => Err(format!("the tool's reply is over {} bytes", limits::REQUEST_BYTES)),
        }
    }
}

const BROKEN: &str = "the connection to the tool broke";

/// A reply that is not JSON is passed on as text.
fn reply(bytes: &[u8]) -> Result<Value, String> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}').trim();
    match serde_json::from_str(text) {
        Ok(value) if json::deeper_than(&value, limits::JSON_DEPTH) => {
            Err(format!("the tool's reply nests more than {} deep", limits::JSON_DEPTH))
        }
        Ok(value) => Ok(value),
        Err(_) if text.is_empty() => Ok(Value::Null),
        Err(_) => Ok(text.into()),
    }
}

/// A tool's address and headers, with the environment filled in.
struct Target {
    url: Url,
    headers: HeaderMap,
}

impl Target {
    fn of(tool: &Tool) -> Result<Self, String> {
        let url = outbound::address(&expand(&tool.url)?).ok_or("its url is not an http or https address")?;
        let mut headers = HeaderMap::new();
        for (name, value) in &tool.headers {
            match (HeaderName::try_from(name), HeaderValue::try_from(expand(value)?)) {
                (Ok(name), Ok(value)) => headers.insert(name, value),
                _ => return Err(format!("its header {name:?} has a character that HTTP does not allow")),
            };
        }
        Ok(Self { url, headers })
    }
}

/// Replaces each `${NAME}` by the environment variable.
fn expand(mut text: &str) -> Result<String, String> {
    let mut expanded = String::new();
    while let Some((before, (name, after))) =
        text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        let value = std::env::var(name).map_err(|_| format!("the environment variable {name} is not set"))?;
        expanded.extend([before, value.trim()]);
        text = after;
    }
    Ok(expanded + text)
}
