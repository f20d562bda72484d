//! The exchange with the provider that the environment names: one request, and its retries.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use askback::agent::AssistantMessage;
use askback::json::{self, Value};
use askback::limits;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, StatusCode, Url};

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{self, Profile, Protocol};
use super::query::{Purpose, Query};
use super::{completions, messages};
use crate::guards::Payer;
use crate::metrics::METRICS;
use crate::outbound::{self, Attempts, Unread};
use crate::secret::variable;

/// Far more than the cap on output tokens can fill.
const REPLY_BYTES: usize = 2 * 1024 * 1024;

pub struct Provider {
    profile: &'static Profile,
    url: Url,
    headers: HeaderMap,
    key: Option<String>,
    client: Client,
    /// What has been learnt of each allowed model. An agent's unusual schema says nothing about tasks.
    dialects: Mutex<HashMap<(String, Purpose), Dialect>>,
}

/// A failed attempt, with what the provider said of it.
struct Fault {
    failure: Failure,
    said: Option<(StatusCode, String)>,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { failure, said: None }
    }
}

impl Provider {
    pub fn from_environment(client: Client) -> Result<Option<Self>, String> {
        let named = variable("ASKBACK_LLM_PROVIDER");
        let profile = Profile::named(named.as_deref().unwrap_or(profile::COMPATIBLE.name))?;
        let Some(base) = variable("ASKBACK_LLM_URL").or(profile.url.map(str::to_owned)) else {
            return Ok(None);
        };
        let mut url =
            outbound::address(&base).ok_or("ASKBACK_LLM_URL must start with http:// or https://")?;
        let route = match profile.protocol {
            Protocol::ChatCompletions => "/chat/completions",
            Protocol::Messages => "/messages",
        };
        let path = format!("{}{route}", url.path().trim_end_matches('/').trim_end_matches(route));
        url.set_path(&path);
        let key = variable("ASKBACK_LLM_KEY");
        let headers = headers(profile.protocol, key.as_deref())?;
        Ok(Some(Self { profile, url, headers, key, client, dialects: Mutex::default() }))
    }

    pub fn name(&self) -> &'static str {
        self.profile.name
    }

    /// Asks until `accept` takes a reply, and gives its result with the tokens that the provider reported.
    pub async fn ask<T>(
        &self,
        query: &Query<'_>,
        payer: &Payer,
        within: Duration,
        accept: impl Fn(AssistantMessage) -> Option<T>,
    ) -> Result<(T, u64), Failure> {
        let mut attempts = Attempts::within(within);
        let usage = (query.model.to_owned(), query.purpose);
        let known = self.dialects().get(&usage).copied().unwrap_or(Dialect::of(self.profile));
        let mut dialect = known;
        let mut tokens = 0;
        loop {
            let began = Instant::now();
            let result =
                tokio::time::timeout_at(attempts.deadline, self.attempt(query, payer, dialect, &mut tokens))
                    .await
                    .unwrap_or(Err(Failure::Timeout.into()))
                    .and_then(|message| accept(message).ok_or(Failure::Malformed.into()));
            METRICS.model_call(
                result.as_ref().map_or_else(|fault| fault.failure.name(), |_| "ok"),
                began.elapsed(),
            );
            let fault = match result {
                Ok(result) => {
                    if dialect != known {
                        tracing::info!(model = query.model, ?dialect, "the model refused a parameter");
                        self.dialects().insert(usage, dialect);
                    }
                    return Ok((result, tokens));
                }
                Err(fault) => fault,
            };
            self.log(query, &fault);
            let objection = fault.said.filter(|(status, _)| matches!(status.as_u16(), 400 | 422 | 501));
            if let Some(plainer) =
                objection.and_then(|(_, body)| dialect.conceding(self.profile, query, &body))
            {
                dialect = plainer;
            } else if !fault.failure.passes() || !attempts.again(fault.failure.retry_after()).await {
                return Err(fault.failure);
            }
        }
    }

    async fn attempt(
        &self,
        query: &Query<'_>,
        payer: &Payer,
        dialect: Dialect,
        tokens: &mut u64,
    ) -> Result<AssistantMessage, Fault> {
        let request = match self.profile.protocol {
            Protocol::ChatCompletions => completions::request(query, self.profile, dialect),
            Protocol::Messages => messages::request(query, self.profile, dialect),
        };
        let sent = request.map_err(|_| Failure::Rejected)?;
        let mut charge = payer.charge(sent.len());
        let request = self.client.post(self.url.clone()).headers(self.headers.clone()).body(sent);
        let response = request.send().await.map_err(|error| {
            if error.is_connect() {
                charge.settle(0);
            }
            tracing::debug!(error = ?error.without_url(), "the model is out of reach");
            Failure::Unreachable
        })?;
        let (status, after) = (response.status(), outbound::retry_after(response.headers()));
        if !status.is_success() {
            charge.settle(0);
        }
        let bytes = outbound::body(response, REPLY_BYTES).await.map_err(|unread| match unread {
            Unread::Broken => Failure::Unreachable,
            Unread::TooLarge => Failure::Malformed,
        })?;
        let body = parse(&bytes);
        if !status.is_success() || !body["error"].is_null() {
            let failure = Failure::of_error(self.profile, status, &body, after);
            return Err(Fault {
                failure,
                said: Some((status, String::from_utf8_lossy(&bytes).into_owned())),
            });
        }
        let answer = match self.profile.protocol {
            Protocol::ChatCompletions => completions::answer(&body),
            Protocol::Messages => messages::answer(&body),
        };
        match answer.tokens.map(|reported| reported.min(u32::MAX.into())) {
            Some(reported) => {
                *tokens += reported;
                charge.settle(reported);
            }
            None => charge.add(bytes.len()),
        }
        Ok(answer.message?)
    }

    /// An error body may quote the key or the visitor, so it is not for the default level.
    fn log(&self, query: &Query, fault: &Fault) {
        let status = fault.said.as_ref().map(|(status, _)| status.as_u16());
        tracing::warn!(model = query.model, cause = fault.failure.name(), status, "a model call failed");
        if let Some((_, body)) = &fault.said {
            tracing::debug!(
                body = self.key.as_ref().map_or(body.clone(), |key| body.replace(key, "…")),
                "the provider's error"
            );
        }
    }

    fn dialects(&self) -> std::sync::MutexGuard<'_, HashMap<(String, Purpose), Dialect>> {
        self.dialects.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `null` for what is not JSON, or is too deep to be stored with a run.
fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes)
        .ok()
        .filter(|body| !json::deeper_than(body, limits::JSON_DEPTH))
        .unwrap_or_default()
}

fn headers(protocol: Protocol, key: Option<&str>) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    let (name, scheme) = match protocol {
        Protocol::ChatCompletions => (AUTHORIZATION, "Bearer "),
        Protocol::Messages => {
            headers.insert("anthropic-version", HeaderValue::from_static(messages::VERSION));
            (reqwest::header::HeaderName::from_static("x-api-key"), "")
        }
    };
    if let Some(key) = key {
        let mut value = HeaderValue::try_from(format!("{scheme}{key}"))
            .map_err(|_| "ASKBACK_LLM_KEY has a character that a header cannot hold")?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}
