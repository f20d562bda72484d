//! The words of each language, as data. A language is a folder here and a line in [`LANGUAGES`].

mod en;
mod fr;
mod zh;

/// Every language. The first is the default.
static LANGUAGES: [&Language; 3] = [&en::LANGUAGE, &fr::LANGUAGE, &zh::LANGUAGE];

/// One language's data.
#[derive(Debug)]
pub struct Language {
    /// The ISO 639-1 code.
    pub code: &'static str,
    /// The name in English, for prompts.
    pub name: &'static str,
    /// The built-in texts, as `key = text` lines.
    pub messages: &'static str,
}

/// A language, with an optional region.
#[derive(Debug, Clone)]
pub struct Locale {
    language: &'static Language,
    tag: String,
}

impl Locale {
    /// Reads a tag such as `fr`, `en-GB` or `zh-Hant-TW`.
    pub fn parse(tag: &str) -> Option<Self> {
        let tag = tag.replace('_', "-");
        let mut parts = tag.split('-');
        let code = parts.next()?;
        let language = *LANGUAGES.iter().find(|language| language.code.eq_ignore_ascii_case(code))?;
        let subtag = |part: &str| {
            (2..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        parts.all(subtag).then_some(Self { language, tag })
    }

    /// The codes of all languages.
    pub fn codes() -> Vec<&'static str> {
        LANGUAGES.iter().map(|language| language.code).collect()
    }

    /// The whole tag.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The language's data.
    pub fn language(&self) -> &'static Language {
        self.language
    }

    /// The two-letter region, as written.
    pub fn region(&self) -> Option<&str> {
        self.tag.split('-').skip(1).find(|part| part.len() == 2)
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self { language: LANGUAGES[0], tag: LANGUAGES[0].code.to_owned() }
    }
}
