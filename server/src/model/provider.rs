//! The exchange with the provider that the environment names: one request, and its retries.

use std::error::Error;
use std::time::{Duration, Instant};

use askback::agent::AssistantMessage;
use askback::json::{self, Value};
use askback::limits;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, Url};

use super::dialect::{Dialect, Streaming};
use super::draft::{Draft, ReasoningStyle};
use super::failure::{self, CallError, Failure};
use super::learnt::Learnt;
use super::profile::{self, Profile};
use super::protocol::Protocol;
use super::query::{Purpose, Query};
use super::{context, messages, stream};
use crate::guards::Payer;
use crate::metrics::METRICS;
use crate::outbound::{self, Attempts, Unread};
use crate::secret::variable;

/// Far more than the cap on output tokens can fill.
const REPLY_BYTES: usize = 2 * 1024 * 1024;

const OLLAMA_PORT: u16 = 11434;
/// A model that has said nothing says nothing again, unless the request changes.
const REMINDER: &str = "Your last reply was empty. Continue: answer the user, and do not repeat a tool call that has its result.";

pub struct Provider {
    profile: &'static Profile,
    protocol: Protocol,
    streaming: Streaming,
    /// The address without a protocol's route.
    base: Url,
    headers: HeaderMap,
    key: Option<String>,
    client: Client,
    learnt: Learnt,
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
        Ok(Some(Self { profile, protocol, streaming, base, headers, key, client, learnt: Learnt::default() }))
    }

    pub fn name(&self) -> &'static str {
        self.profile.name
    }

    pub fn may_stream(&self) -> bool {
        self.streaming != Streaming::Never
    }

    pub fn style(&self, model: &str) -> ReasoningStyle {
        self.learnt.style(model)
    }

    /// Ollama is often reached as `openai-compatible`.
    pub fn is_ollama(&self) -> bool {
        self.profile.name == "ollama" || self.base.port() == Some(OLLAMA_PORT)
    }

    /// Asks until `accept` takes a reply, and gives its result with the tokens that the provider reported.
    pub async fn ask<T>(
        &self,
        mut query: Query<'_>,
        payer: &Payer,
        within: Duration,
        accept: impl Fn(AssistantMessage) -> Option<T> + Sync,
    ) -> Result<(T, u64), CallError> {
        let mut attempts = Attempts::within(within);
        let first = Dialect::of(self.profile, query.purpose, self.protocol, self.streaming);
        let known = self.learnt.dialect(&query).unwrap_or(first);
        let mut dialect = known;
        let mut tokens = 0;
        loop {
            let began = Instant::now();
            let mut draft = Draft::new(query.watcher, self.learnt.style(query.model));
            let attempt = self.attempt(&query, payer, dialect, &mut draft, &mut tokens);
            let message = tokio::time::timeout_at(attempts.deadline, attempt).await;
            let result = message.unwrap_or(Err(Failure::Timeout.into())).and_then(|message| {
                // A schema's grammar shuts reasoning out, so such an answer shows nothing of it.
                if query.purpose == Purpose::Agent && query.schema.is_none() {
                    self.learnt.note_style(query.model, ReasoningStyle::of(&message));
                }
                draft.keep(&message.text);
                accept(message).ok_or(Failure::Malformed.into())
            });
            METRICS.model_call(
                result.as_ref().map_or_else(|error| error.failure.name(), |_| "ok"),
                began.elapsed(),
            );
            let error = match result {
                Ok(result) => {
                    if dialect != known {
                        tracing::info!(
                            model = query.model,
                            ?dialect,
                            "such requests are made in another way from now on"
                        );
                        self.learnt.set_dialect(&query, dialect);
                    }
                    return Ok((result, tokens));
                }
                Err(error) => error,
            };
            self.log(&query, &error);
            if error.failure == Failure::Blank && query.purpose == Purpose::Agent {
                query.reminder = Some(REMINDER);
            }
            let is_objection =
                error.failure == Failure::Rejected && matches!(error.status, Some(400 | 404 | 422 | 501));
            let objection = error.detail.as_ref().filter(|_| is_objection);
            if let Some(adapted) = objection.and_then(|body| dialect.adapted(self.profile, &query, body)) {
                dialect = adapted;
            } else if !error.failure.is_retryable() || !attempts.again(error.failure.retry_after()).await {
                return Err(error);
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
    ) -> Result<AssistantMessage, CallError> {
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
            let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
            CallError { detail: cause.map(ToString::to_string), ..Failure::Unreachable.into() }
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
        // Gemini's error is a list of one.
        let body = body.get(0).unwrap_or(&body);
        if !status.is_success() || !body["error"].is_null() {
            let status = failure::status_of(status, body);
            let failure = Failure::of_error(self.profile, status, body, after);
            return Err(CallError { failure, status: Some(status), detail: Some(self.without_key(&bytes)) });
        }
        let completion = protocol.completion(body);
        match completion.tokens.map(|reported| reported.min(u32::MAX.into())) {
            Some(reported) => {
                *tokens += reported;
                charge.settle(reported);
            }
            None => charge.add(bytes.len()),
        }
        let counted = completion.input_tokens.filter(|_| self.is_ollama());
        if let Some(cut) = counted.and_then(|counted| context::cut_from(query, counted)) {
            tracing::warn!(model = query.model, "{cut}; raise OLLAMA_CONTEXT_LENGTH, and restart Ollama");
            return Err(CallError { detail: Some(cut), ..Failure::ContextExceeded.into() });
        }
        Ok(completion.message?)
    }

    /// An error body may quote the key. A local server's placeholder, such as "none", is no secret, and may be a word.
    fn without_key(&self, body: &[u8]) -> String {
        let body = String::from_utf8_lossy(body);
        match self.key.as_ref().filter(|key| key.len() >= 8) {
            Some(key) => body.replace(key, "…"),
            None => body.into_owned(),
        }
    }

    /// The detail may quote the visitor, so it is not for the default level.
    fn log(&self, query: &Query, error: &CallError) {
        let CallError { failure, status, detail } = error;
        tracing::warn!(model = query.model, cause = failure.name(), status, "a model call failed");
        if let Some(body) = detail {
            tracing::debug!(body, "the provider's error");
        }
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
