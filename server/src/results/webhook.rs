//! Delivery by a webhook, as the Standard Webhooks specification describes it.

use askback::flow;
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
use crate::metrics::wire_name;
use crate::outbound;
use crate::secret::expand;

/// A flow's webhook, with the environment filled in.
pub struct Webhook {
    client: Client,
    url: Url,
    signer: Option<Hmac<Sha256>>,
}

impl Webhook {
    pub fn new(client: Client, settings: &flow::Webhook) -> Result<Self, String> {
        let url = outbound::address(&expand(&settings.url)?)
            .ok_or("the webhook's url is not an http or https address")?;
        Ok(Self { client, url, signer: settings.secret.as_deref().map(signer).transpose()? })
    }

    /// Makes one attempt. A failure's reason never holds the address, which may be a secret too.
    pub async fn send(&self, delivery_id: &str, result: &ResultRecord) -> Result<(), Undelivered> {
        let kind = format!("result.{}", wire_name(&result.outcome));
        let body = json!({ "type": kind, "timestamp": result.at, "data": result }).to_string();
        let timestamp = Utc::now().timestamp();
        let mut request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", delivery_id)
            .header("webhook-timestamp", timestamp);
        if let Some(signer) = self.signer.clone() {
            let signature = signer.chain_update(format!("{delivery_id}.{timestamp}.{body}")).finalize();
            request = request
                .header("webhook-signature", format!("v1,{}", STANDARD.encode(signature.into_bytes())));
        }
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
}

fn signer(secret: &str) -> Result<Hmac<Sha256>, String> {
    let secret = expand(secret)?;
    let key = STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(&secret)).ok();
    let signer = key.filter(|key| !key.is_empty()).and_then(|key| Hmac::new_from_slice(&key).ok());
    Ok(signer.ok_or("the webhook's secret is not \"whsec_\" followed by base64")?)
}
