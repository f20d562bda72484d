//! Where a visitor came from.

use reqwest::Url;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::outbound;

const LONGEST_CHARS: usize = 500;

/// Where a visitor came from, as their browser tells it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ResultSource")]
pub struct Source {
    /// The address of the page that held the chat, without its query.
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<String>,
    /// The origin of the page before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    referrer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    utm_source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    utm_medium: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    utm_campaign: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    utm_term: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    utm_content: Option<String>,
}

impl Source {
    /// What may be stored of it, if anything. A query or a fragment may hold a token, so both are dropped.
    pub fn cleaned(self) -> Option<Self> {
        let cut = |text: Option<String>| {
            let text: String = text?.trim().chars().take(LONGEST_CHARS).collect();
            (!text.is_empty()).then_some(text)
        };
        let address = |text: Option<String>| outbound::address(&text?);
        let origin = |url: &Url| url.origin().ascii_serialization();
        let cleaned = Self {
            page: cut(address(self.page).map(|url| origin(&url) + url.path())),
            referrer: cut(address(self.referrer).as_ref().map(origin)),
            utm_source: cut(self.utm_source),
            utm_medium: cut(self.utm_medium),
            utm_campaign: cut(self.utm_campaign),
            utm_term: cut(self.utm_term),
            utm_content: cut(self.utm_content),
        };
        (cleaned != Self::default()).then_some(cleaned)
    }

    /// Each part, under its key.
    pub(super) fn parts(&self) -> [(&'static str, Option<&str>); 7] {
        [
            ("page", &self.page),
            ("referrer", &self.referrer),
            ("utm_source", &self.utm_source),
            ("utm_medium", &self.utm_medium),
            ("utm_campaign", &self.utm_campaign),
            ("utm_term", &self.utm_term),
            ("utm_content", &self.utm_content),
        ]
        .map(|(key, text)| (key, text.as_deref()))
    }
}
