//! Links that open one file with no key, for a limited time.

use std::sync::Arc;

use askback::flow::UploadedFile;
use askback::json::Value;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chrono::Utc;
use hmac::{Hmac, KeyInit, Mac};
use serde::Deserialize;
use sha2::Sha256;

const DAY_SECONDS: i64 = 24 * 60 * 60;
const VALID_DAYS: i64 = 7;

#[derive(Clone)]
pub struct Links {
    /// The server's public address, with no slash at its end.
    base: Arc<str>,
    key: Arc<str>,
}

/// The query of a link.
#[derive(Deserialize)]
pub struct Signature {
    /// In seconds since 1970.
    expires: i64,
    signature: String,
}

impl Links {
    pub fn new(base: &str, key: &str) -> Self {
        Self { base: base.into(), key: key.into() }
    }

    /// Gives every file within a value its `url`.
    pub fn add_to(&self, flow_id: &str, value: &mut Value) {
        match (UploadedFile::of(value).filter(UploadedFile::has_id), value) {
            (Some(file), value) => value["url"] = self.url(flow_id, &file.id).into(),
            (None, Value::Array(items)) => items.iter_mut().for_each(|item| self.add_to(flow_id, item)),
            (None, Value::Object(entries)) => {
                entries.values_mut().for_each(|item| self.add_to(flow_id, item))
            }
            _ => {}
        }
    }

    /// Whether this server made the link, and it has not expired.
    pub fn admits(&self, flow_id: &str, id: &str, Signature { expires, signature }: &Signature) -> bool {
        let presented = URL_SAFE_NO_PAD.decode(signature).unwrap_or_default();
        self.signer(flow_id, id, *expires).verify_slice(&presented).is_ok()
            && Utc::now().timestamp() < *expires
    }

    fn url(&self, flow_id: &str, id: &str) -> String {
        // It ends at a midnight, so that a tool call which is repeated under its idempotency key has the same body.
        let expires = (Utc::now().timestamp().div_euclid(DAY_SECONDS) + 1 + VALID_DAYS) * DAY_SECONDS;
        let signature = URL_SAFE_NO_PAD.encode(self.signer(flow_id, id, expires).finalize().into_bytes());
        format!("{}/v1/flows/{flow_id}/files/{id}?signature={signature}&expires={expires}", self.base)
    }

    fn signer(&self, flow_id: &str, id: &str, expires: i64) -> Hmac<Sha256> {
        let signer =
            Hmac::<Sha256>::new_from_slice(self.key.as_bytes()).expect("HMAC takes a key of any length");
        signer.chain_update(format!("{flow_id}/{id}/{expires}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_ends_at_its_time() {
        let links = Links::new("https://forms.example.org", "key");
        let signed = |expires| {
            let signature =
                URL_SAFE_NO_PAD.encode(links.signer("quote", "f1", expires).finalize().into_bytes());
            links.admits("quote", "f1", &Signature { expires, signature })
        };
        assert_eq!([signed(Utc::now().timestamp() + 60), signed(Utc::now().timestamp() - 1)], [true, false]);
    }
}
