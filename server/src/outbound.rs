//! What calls to models and to tools share: one client, bounded replies, and the pace of retries.

use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Client, Response, Url, redirect};

/// How often a call is tried.
const ATTEMPTS: u32 = 3;

/// Sets the cryptography that every HTTP client of the process uses.
pub fn choose_cryptography() {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    // It fails only if a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// The client. It follows no redirect, which could carry a key to another host.
pub fn client() -> Result<Client, String> {
    choose_cryptography();
    let builder = || {
        Client::builder()
            .user_agent(concat!("askback/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(Duration::from_secs(5))
    };
    builder()
        .build()
        .or_else(|_| {
            tracing::warn!(
                "this machine has no CA certificates, so only http:// models and tools can be called"
            );
            builder().tls_certs_only([]).build()
        })
        .map_err(|error| format!("cannot make an HTTP client: {error}"))
}

/// An `http` or `https` address.
pub fn address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Why a reply could not be read.
pub enum Unread {
    TooLarge,
    Broken,
}

/// Reads a body of at most `limit` bytes.
pub async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>, Unread> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Unread::Broken)? {
        if body.len() + chunk.len() > limit {
            return Err(Unread::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// What a `Retry-After` header asks for, in seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
        }
    }
}

/// The attempts of one call, all inside one deadline.
pub struct Attempts {
    made: u32,
    pub deadline: tokio::time::Instant,
}

impl Attempts {
    pub fn within(total: Duration) -> Self {
        Self { made: 0, deadline: tokio::time::Instant::now() + total }
    }

    /// Waits for the next attempt, at least as long as the other side `asked`. False if there is to be none.
    pub async fn again(&mut self, asked: Option<Duration>) -> bool {
        self.made += 1;
        // The jitter keeps calls that failed together from coming back together.
        let jitter = getrandom::u32().unwrap_or(0) % 100;
        let pause =
            Duration::from_millis(u64::from((100 + jitter) << self.made)).max(asked.unwrap_or_default());
        let left = self.deadline.saturating_duration_since(tokio::time::Instant::now());
        if self.made >= ATTEMPTS || pause >= left {
            return false;
        }
        tokio::time::sleep(pause).await;
        true
    }
}
