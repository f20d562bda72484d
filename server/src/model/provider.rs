//! The exchange with the provider that the environment names: one request, and its retries.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use askback::agent::AssistantMessage;
use askback::json::{self, Value};
use askback::limits;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, StatusCode, Url};

use super::dialect::{Dialect, Streaming};
use super::draft::Draft;
use super::failure::Failure;
use super::profile::{self, Profile};
use super::protocol::Protocol;
use super::query::{Purpose, Query};
use super::{messages, stream};
use crate::guards::Payer;
use crate::metrics::METRICS;
use crate::outbound::{self, Attempts, Unread};
use crate::secret::variable;

/// Far more than the cap on output tokens can fill.
const REPLY_BYTES: usize = 2 * 1024 * 1024;

pub struct Provider {
    profile: &'static Profile,
    protocol: Protocol,
    streaming: Streaming,
    /// The address without a protocol's route.
    base: Url,
    headers: HeaderMap,
    key: Option<String>,
    client: Client,
    /// What has been learnt of each allowed model. An agent's unusual schema says nothing about tasks.
    dialects: Mutex<HashMap<(String, Purpose), Dialect>>,
}

/// A failed attempt, with what the provider said of it.
struct FailedAttempt {
    failure: Failure,
    said: Option<(StatusCode, String)>,
}

impl From<Failure> for FailedAttempt {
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
        let mut base =
            outbound::address(&base).ok_or("ASKBACK_LLM_URL must start with http:// or https://")?;
        let protocol =
            variable("ASKBACK_LLM_PROTOCOL").map_or(Ok(profile.protocol), |name| Protocol::named(&name))?;
        let path = base.path().trim_end_matches('/');
        let path =
            Protocol::ALL.iter().find_map(|each| path.strip_suffix(each.route())).unwrap_or(path).to_owned();
        base.set_path(&path);
        let streaming = match variable("ASKBACK_LLM_STREAM").as_deref() {
            None | Some("true") => Streaming::WhenWatched,
            Some("false") => Streaming::Never,
            Some(other) => return Err(format!("ASKBACK_LLM_STREAM: {other:?} is neither true nor false")),
        };
        let key = variable("ASKBACK_LLM_KEY");
        let headers = headers(profile, protocol, key.as_deref())?;
        Ok(Some(Self {
            profile,
            protocol,
            streaming,
            base,
            headers,
            key,
            client,
            dialects: Mutex::default(),
        }))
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
        accept: impl Fn(AssistantMessage) -> Option<T> + Sync,
    ) -> Result<(T, u64), Failure> {
        let accept = &accept;
        let mut attempts = Attempts::within(within);
        let usage = (query.model.to_owned(), query.purpose);
        let first = Dialect::of(self.profile, query.purpose, self.protocol, self.streaming);
        let known = self.dialects().get(&usage).copied().unwrap_or(first);
        let mut dialect = known;
        let mut tokens = 0;
        loop {
            let began = Instant::now();
            let mut draft = Draft::new(query.watcher);
            let attempt = self.attempt(query, payer, dialect, &mut draft, &mut tokens);
            let message = tokio::time::timeout_at(attempts.deadline, attempt).await;
            // Its next reply would show its reasoning too, before the tag that ends it.
            if draft.had_unmarked_reasoning() {
                dialect.streaming = Streaming::Never;
            }
            let result = message.unwrap_or(Err(Failure::Timeout.into())).and_then(move |message| {
                draft.keep(&message.text);
                accept(message).ok_or(Failure::Malformed.into())
            });
            METRICS.model_call(
                result.as_ref().map_or_else(|failed| failed.failure.name(), |_| "ok"),
                began.elapsed(),
            );
            let failed = match result {
                Ok(result) => {
                    if dialect != known {
                        tracing::info!(
                            model = query.model,
                            ?dialect,
                            "the model is asked in another way from now on"
                        );
                        self.dialects().insert(usage, dialect);
                    }
                    return Ok((result, tokens));
                }
                Err(failed) => failed,
            };
            self.log(query, &failed);
            let FailedAttempt { failure, said } = failed;
            let objection = said.filter(|(status, _)| {
                failure == Failure::Rejected && matches!(status.as_u16(), 400 | 404 | 422 | 501)
            });
            if let Some(adapted) = objection.and_then(|(_, body)| dialect.adapted(self.profile, query, &body))
            {
                dialect = adapted;
            } else if !failure.is_retryable() || !attempts.again(failure.retry_after()).await {
                return Err(failure);
            }
        }
    }

    async fn attempt(
        &self,
        query: &Query<'_>,
        payer: &Payer,
        dialect: Dialect,
        draft: &mut Draft<'_>,
        tokens: &mut u64,
    ) -> Result<AssistantMessage, FailedAttempt> {
        let protocol = dialect.protocol;
        let sent = protocol.request(query, self.profile, dialect).map_err(|_| Failure::Rejected)?;
        let mut charge = payer.charge(sent.len());
        let mut url = self.base.clone();
        url.set_path(&format!("{}{}", self.base.path().trim_end_matches('/'), protocol.route()));
        let request = self.client.post(url).headers(self.headers.clone()).body(sent);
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
        let bytes = if status.is_success() && stream::is_stream(&response) {
            stream::read(response, protocol.assembler(), |piece| draft.push(piece)).await?
        } else {
            outbound::body(response, REPLY_BYTES).await.map_err(|unread| match unread {
                Unread::Broken => Failure::Unreachable,
                Unread::TooLarge => Failure::Malformed,
            })?
        };
        let body = parse(&bytes);
        if !status.is_success() || !body["error"].is_null() {
            let failure = Failure::of_error(self.profile, status, &body, after);
            return Err(FailedAttempt {
                failure,
                said: Some((status, String::from_utf8_lossy(&bytes).into_owned())),
            });
        }
        let reply = protocol.reply(&body);
        match reply.tokens.map(|reported| reported.min(u32::MAX.into())) {
            Some(reported) => {
                *tokens += reported;
                charge.settle(reported);
            }
            None => charge.add(bytes.len()),
        }
        Ok(reply.message?)
    }

    /// An error body may quote the key or the visitor, so it is not for the default level.
    fn log(&self, query: &Query, failed: &FailedAttempt) {
        let status = failed.said.as_ref().map(|(status, _)| status.as_u16());
        tracing::warn!(model = query.model, cause = failed.failure.name(), status, "a model call failed");
        if let Some((_, body)) = &failed.said {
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

/// `null` for what is not JSON, or is too large or too deep to be stored with a run.
fn parse(bytes: &[u8]) -> Value {
    if bytes.len() > REPLY_BYTES {
        return Value::Null;
    }
    serde_json::from_slice(bytes)
        .ok()
        .filter(|body| !json::deeper_than(body, limits::JSON_DEPTH))
        .unwrap_or_default()
}

fn headers(profile: &Profile, protocol: Protocol, key: Option<&str>) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if protocol == Protocol::Messages {
        headers.insert("anthropic-version", HeaderValue::from_static(messages::VERSION));
    }
    let (name, scheme) = profile.key_header;
    if let Some(key) = key {
        let mut value = HeaderValue::try_from(format!("{scheme}{key}"))
            .map_err(|_| "ASKBACK_LLM_KEY has a character that a header cannot hold")?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}
