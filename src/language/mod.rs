//! The words of each language, as data. A language is a folder here and a line in [`LANGUAGES`].

#[macro_use]
mod everyday;
#[macro_use]
mod texts;

mod en;
pub(crate) mod fold;
mod fr;
mod zh;

pub use everyday::Everyday;

/// Every language. The first is the default.
pub(crate) static LANGUAGES: [&Language; 3] = [&en::LANGUAGE, &fr::LANGUAGE, &zh::LANGUAGE];

/// The word list that every language starts from.
pub(crate) const COMMON_WORDS: &str = include_str!("common.txt");

/// One language's data.
#[derive(Debug)]
pub struct Language {
    /// The ISO 639-1 code.
    pub code: &'static str,
    /// The name in English, for prompts.
    pub name: &'static str,
    /// Its `messages.txt` and `words.txt`.
    pub(crate) texts: texts::Texts,
    /// Its `everyday.txt`.
    pub(crate) everyday_words: everyday::List,
    /// Pairs of characters: a variant, then the form that `words` uses.
    pub(crate) variants: &'static str,
    /// The endings of a plural.
    pub(crate) plurals: &'static [&'static str],
    /// All the endings of an inflected word, longest first.
    pub(crate) endings: &'static [&'static str],
    pub(crate) decimal_mark: char,
    pub(crate) date_order: DateOrder,
    /// The only regions that keep `date_order`, if the others put the day first.
    pub(crate) regions_in_order: Option<&'static [&'static str]>,
}

/// The order of a date in digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
    /// The language's regions differ, and the locale names none.
    Unknown,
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

    pub(crate) fn date_order(&self) -> DateOrder {
        match (self.region(), self.language.regions_in_order) {
            (Some(region), Some(kept)) if !kept.iter().any(|kept| kept.eq_ignore_ascii_case(region)) => {
                DateOrder::DayFirst
            }
            (None, Some(_)) => DateOrder::Unknown,
            _ => self.language.date_order,
        }
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self { language: LANGUAGES[0], tag: LANGUAGES[0].code.to_owned() }
    }
}
