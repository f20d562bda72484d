//! The language of a flow's page, and the few texts that the page has of its own.

use axum::http::HeaderMap;
use axum::http::header::ACCEPT_LANGUAGE;

pub struct Words {
    pub code: &'static str,
    pub unavailable: &'static str,
    pub link_too_long: &'static str,
    pub needs_script: &'static str,
}

const WORDS: [Words; 3] = [
    Words {
        code: "en",
        unavailable: "There is no form at this address. It may have been closed.",
        link_too_long: "A value in this link is too long.",
        needs_script: "Please turn on JavaScript to answer.",
    },
    Words {
        code: "fr",
        unavailable: "Il n’y a pas de formulaire à cette adresse. Il a peut-être été fermé.",
        link_too_long: "Une valeur de ce lien est trop longue.",
        needs_script: "Veuillez activer JavaScript pour répondre.",
    },
    Words {
        code: "zh",
        unavailable: "此地址没有表单，可能已经关闭。",
        link_too_long: "此链接中的某个值过长。",
        needs_script: "请启用 JavaScript 后再回答。",
    },
];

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

    pub fn words(&self) -> &'static Words {
        words_in(self.best(&WORDS.map(|words| words.code)))
    }
}

pub fn words_in(tag: &str) -> &'static Words {
    WORDS.iter().find(|words| words.code.eq_ignore_ascii_case(language_of(tag))).unwrap_or(&WORDS[0])
}

fn language_of(tag: &str) -> &str {
    tag.split('-').next().unwrap_or_default()
}
