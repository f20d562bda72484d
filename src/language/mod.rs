//! The words of each language, as data. A language is a folder here.

#[macro_use]
mod everyday;
#[macro_use]
mod texts;

pub(crate) mod fold;

pub use everyday::Everyday;

// A module for each folder, and `LANGUAGES`, of which the first is the default.
include!(concat!(env!("OUT_DIR"), "/languages.rs"));

/// Any language that has no folder. Its texts are in English, but no English word is read in it.
static OTHER: Language = Language {
    code: "und",
    name: "the language with this BCP 47 tag",
    texts: texts::Texts::new([include_str!("en/messages.txt"), ""]),
    reader: None,
    decimal_mark: None,
    regional_marks: &[],
    date_order: DateOrder::Unknown,
    regions_in_order: None,
};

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
    /// `None` if `words.txt` is enough only for the plainest answers, and not for sentences.
    pub(crate) reader: Option<ReaderData>,
    /// `None` if it depends on the region.
    pub(crate) decimal_mark: Option<char>,
    /// Decimal marks, each with the regions that use it in place of `decimal_mark`.
    pub(crate) regional_marks: &'static [(char, &'static [&'static str])],
    pub(crate) date_order: DateOrder,
    /// The only regions that keep `date_order`, if the others put the day first.
    pub(crate) regions_in_order: Option<&'static [&'static str]>,
}

/// What reading a language's sentences takes, beside its `words.txt`.
#[derive(Debug)]
pub(crate) struct ReaderData {
    /// Its `everyday.txt`.
    pub everyday_words: everyday::List,
    /// Pairs of characters: a variant, then the form that `words.txt` uses.
    pub variants: &'static str,
    /// The endings of a plural.
    pub plurals: &'static [&'static str],
    /// All the endings of an inflected word, longest first.
    pub endings: &'static [&'static str],
}

/// The order of a date in digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
    /// The language has no folder, or its regions differ and the locale names none.
    Unknown,
}

/// A language, with an optional region.
#[derive(Debug, Clone)]
pub struct Locale {
    language: &'static Language,
    tag: String,
}

impl Locale {
    /// What a tag must look like, for an error message.
    #[cfg(any(feature = "ask", target_arch = "wasm32"))]
    pub(crate) const EXPECTED: &str = "the locale must be a language tag, such as \"en\" or \"pt-BR\"";

    /// Reads any BCP 47 tag, such as `fr`, `en-GB` or `zh-Hant-TW`.
    pub fn parse(tag: &str) -> Option<Self> {
        const LONGEST: usize = 35;
        let tag = tag.replace('_', "-");
        let mut parts = tag.split('-');
        let is_code = |part: &&str| {
            (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        let is_subtag = |part: &str| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let code = parts.next().filter(is_code)?;
        let listed = LANGUAGES.into_iter().find(|language| language.code.eq_ignore_ascii_case(code));
        (tag.len() <= LONGEST && parts.all(is_subtag))
            .then_some(Self { language: listed.unwrap_or(&OTHER), tag })
    }

    /// The codes of the languages that have built-in texts.
    pub fn codes() -> Vec<&'static str> {
        LANGUAGES.iter().map(|language| language.code).collect()
    }

    /// The whole tag.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The tag's first part, which names the language.
    pub fn code(&self) -> &str {
        if self.has_texts() { self.language.code } else { self.tag.split('-').next().unwrap_or_default() }
    }

    /// Whether the built-in texts exist in this language.
    pub fn has_texts(&self) -> bool {
        self.language.code != OTHER.code
    }

    /// The language's data.
    pub fn language(&self) -> &'static Language {
        self.language
    }

    /// The two-letter region, as written.
    pub fn region(&self) -> Option<&str> {
        self.tag.split('-').skip(1).take_while(|part| part.len() > 1).find(|part| part.len() == 2)
    }

    pub(crate) fn decimal_mark(&self) -> Option<char> {
        let mut marks = self.language.regional_marks.iter();
        let regional = marks.find(|(_, regions)| self.is_in(regions));
        regional.map(|(mark, _)| *mark).or(self.language.decimal_mark)
    }

    fn is_in(&self, regions: &[&str]) -> bool {
        self.region().is_some_and(|own| regions.iter().any(|region| region.eq_ignore_ascii_case(own)))
    }

    pub(crate) fn date_order(&self) -> DateOrder {
        match (self.region(), self.language.regions_in_order) {
            (Some(_), Some(kept)) if !self.is_in(kept) => DateOrder::DayFirst,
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
