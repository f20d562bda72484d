//! The HTML of a flow's page. Every text that goes into it is escaped here.

use std::sync::LazyLock;

use askback::json::Value;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

const STYLE: &str = include_str!("page.css");

/// The page has no inline script, loads only the widget, and calls only its own server.
pub fn policy(embedders: &[String]) -> String {
    static STYLE_HASH: LazyLock<String> = LazyLock::new(|| STANDARD.encode(Sha256::digest(STYLE)));
    format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'sha256-{}'; connect-src 'self'; \
         img-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; \
         frame-ancestors 'self' {}",
        *STYLE_HASH,
        embedders.join(" ")
    )
}

pub struct ChatPage<'a> {
    pub flow_id: &'a str,
    pub locale: &'a str,
    pub title: &'a str,
    /// The social card's second line.
    pub description: Option<&'a str>,
    /// What is shown until the widget has painted.
    pub messages: &'a [String],
    pub needs_script: &'a str,
    /// What the widget begins with.
    pub opening: &'a Value,
}

impl ChatPage<'_> {
    /// Its addresses are relative, for a proxy that gives the server a path.
    pub fn render(&self) -> String {
        let [flow_id, locale, title, needs_script] =
            [self.flow_id, self.locale, self.title, self.needs_script].map(escape);
        let description = self.description.map(escape).map_or_else(String::new, |text| {
            format!(r#"<meta name="description" property="og:description" content="{text}">"#)
        });
        let head = format!(
            r#"<meta property="og:type" content="website">
<meta property="og:title" content="{title}">
<meta name="twitter:card" content="summary">
{description}
<script type="module" src="../widget.js"></script>"#
        );
        let messages: String =
            self.messages.iter().map(|text| format!(r#"<p dir="auto">{}</p>"#, escape(text))).collect();
        // In JSON, `<` can only be inside a string. Escaped, it cannot end the element.
        let opening = self.opening.to_string().replace('<', "\\u003c");
        let body = format!(
            r#"<h1 class="unseen">{title}</h1>
<askback-chat inline page endpoint=".." flow-id="{flow_id}" locale="{locale}">
<script type="application/json" slot="opening">{opening}</script>
<div class="first" dir="auto"><div class="title" aria-hidden="true">{title}</div>{messages}<noscript><p>{needs_script}</p></noscript></div>
</askback-chat>"#
        );
        document(self.locale, self.title, &head, &body)
    }
}

/// A page that only says why there is no chat.
pub fn notice(locale: &str, text: &str) -> String {
    let body = format!(r#"<div class="first"><h1 class="title">{}</h1></div>"#, escape(text));
    document(locale, text, r#"<meta name="robots" content="noindex">"#, &body)
}

fn document(locale: &str, title: &str, head: &str, body: &str) -> String {
    let [locale, title] = [locale, title].map(escape);
    format!(
        r#"<!doctype html>
<html lang="{locale}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<title>{title}</title>
{head}
<link rel="icon" href="../results/icon.svg">
<style>{STYLE}</style>
</head>
<body><main dir="auto">
{body}
</main></body>
</html>
"#
    )
}

/// A text for an element's content, or for an attribute in double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
