//! Delivery by a webhook, as the Standard Webhooks specification describes it.

use askback::flow::{self, Flow};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chrono::Utc;
use hmac::{Hmac, KeyInit, Mac};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, StatusCode, Url};
use serde_json::json;
use sha2::Sha256;

use super::record::ResultRecord;
use super::undelivered::Undelivered;
use crate::outbound;
use crate::secret::expand;
use crate::store::Store;

/// The shortest key that the specification allows.
const SHORTEST_KEY_BYTES: usize = 24;

/// A flow's webhook, with the environment filled in.
pub struct Webhook {
    client: Client,
    url: Url,
    /// With none, the server makes a secret.
    signer: Option<Hmac<Sha256>>,
}

impl Webhook {
    pub fn new(client: Client, settings: &flow::Webhook) -> Result<Self, String> {
        let url = outbound::address(&expand(&settings.url)?)
            .ok_or("the webhook's url is not an http or https address")?;
        Ok(Self { client, url, signer: settings.secret.as_deref().map(signer).transpose()? })
    }

    /// Makes one attempt. A failure's reason never holds the address, which may be a secret too.
    pub async fn send(
        &self,
        store: &Store,
        delivery_id: &str,
        result: &ResultRecord,
    ) -> Result<(), Undelivered> {
        let kind = format!("result.{}", result.outcome.name());
        let body = json!({ "type": kind, "timestamp": result.at, "data": result }).to_string();
        let timestamp = Utc::now().timestamp();
        let signed = format!("{delivery_id}.{timestamp}.{body}");
        let signature = self.signer(store, &result.flow).await?.chain_update(signed).finalize();
        let request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", delivery_id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", format!("v1,{}", STANDARD.encode(signature.into_bytes())));
        let response = request.body(body).send().await.map_err(|error| {
            Undelivered::for_now(if error.is_connect() {
                "the webhook is out of reach"
            } else {
                "the connection to the webhook broke"
            })
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(());
        }
        let note = if status.is_redirection() { ", and no redirect is followed" } else { "" };
        Err(Undelivered {
            is_final: status == StatusCode::GONE,
            retry_after: outbound::retry_after(response.headers()),
            ..Undelivered::for_now(format!("the webhook answered with HTTP status {}{note}", status.as_u16()))
        })
    }

    async fn signer(&self, store: &Store, flow_id: &str) -> Result<Hmac<Sha256>, Undelivered> {
        if let Some(signer) = &self.signer {
            return Ok(signer.clone());
        }
        let secret =
            server_made_secret(store, flow_id).await.map_err(|_| "the store is out of reach".to_owned());
        secret.and_then(|secret| signer(&secret)).map_err(Undelivered::for_now)
    }
}

fn signer(secret: &str) -> Result<Hmac<Sha256>, String> {
    let secret = expand(secret)?;
    let key = STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(&secret));
    let key = key.map_err(|_| "the webhook's secret is not \"whsec_\" followed by base64")?;
    if key.len() < SHORTEST_KEY_BYTES {
        return Err(format!(
            "the webhook's secret has {} bytes and needs {SHORTEST_KEY_BYTES}; without \"secret\", the server makes one",
            key.len()
        ));
    }
    Hmac::new_from_slice(&key).map_err(|error| error.to_string())
}

/// Whether a flow has a webhook, and names no secret for it.
pub fn has_server_made_secret(flow: &Flow) -> bool {
    flow.results.iter().flat_map(|results| &results.webhook).any(|webhook| webhook.secret.is_none())
}

/// It is made when it is first needed, and is then the same for every version of the flow and on every replica.
pub async fn server_made_secret(store: &Store, flow_id: &str) -> sqlx::Result<String> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).expect("the operating system supplies random bytes");
    store.webhook_secret(flow_id, &format!("whsec_{}", STANDARD.encode(key))).await
}
