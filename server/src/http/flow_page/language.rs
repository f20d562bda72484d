//! The language of a flow's page.

use askback::language::Locale;
use axum::http::HeaderMap;
use axum::http::header::ACCEPT_LANGUAGE;

/// The language tags that a browser accepts, the most wanted first.
pub struct Accepted<'a>(Vec<&'a str>);

impl<'a> Accepted<'a> {
    pub fn of(headers: &'a HeaderMap) -> Self {
        let header = headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let mut weighted: Vec<(&str, f32)> = (header.split(','))
            .map(|item| match item.split_once(';') {
                Some((tag, weight)) => {
                    (tag.trim(), weight.trim().trim_start_matches("q=").parse().unwrap_or(0.0))
                }
                None => (item.trim(), 1.0),
            })
            .filter(|(_, weight)| *weight > 0.0)
            .collect();
        weighted.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        Self(weighted.into_iter().map(|(tag, _)| tag).collect())
    }

    /// The most wanted tag whose language is that of an offered one, or else an empty one.
    pub fn best(&self, offered: &[&str]) -> &'a str {
        let is_offered =
            |tag: &&str| offered.iter().any(|own| language_of(own).eq_ignore_ascii_case(language_of(tag)));
        self.0.iter().copied().find(is_offered).unwrap_or_default()
    }

    /// The most wanted language that has built-in texts, or else the default one.
    pub fn with_texts(&self) -> Locale {
        Locale::parse(language_of(self.best(&Locale::codes()))).unwrap_or_default()
    }
}

fn language_of(tag: &str) -> &str {
    tag.split('-').next().unwrap_or_default()
}
