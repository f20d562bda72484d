//! Finding results by the words in them.

use askback::json;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::record::ResultRecord;

/// Words that must all be in a result. Case, accents and the separators within a number do not count.
#[derive(Clone)]
pub struct Search {
    words: Vec<String>,
}

impl Search {
    /// There is none for a blank text.
    pub fn new(text: &str) -> Option<Self> {
        let words: Vec<String> = folded(text).split_whitespace().map(str::to_owned).collect();
        (!words.is_empty()).then_some(Self { words })
    }

    pub fn finds(&self, result: &ResultRecord) -> bool {
        let mut texts = vec![result.id.clone(), result.conversation_id.clone()];
        texts.extend(result.rows.iter().flat_map(|row| [row.display.clone(), json::text(&row.value, "\n")]));
        texts.extend(result.remarks.iter().map(|remark| remark.text.clone()));
        texts.extend(
            result.inputs.values().chain(result.output.values()).map(|value| json::text(value, "\n")),
        );
        texts.extend(result.transcript.iter().flatten().map(|said| said.text.clone()));
        texts.extend(
            result
                .source
                .iter()
                .flat_map(|source| source.parts())
                .filter_map(|(_, text)| text.map(str::to_owned)),
        );
        let (ids, texts) = texts.split_at(2);
        let text = folded(&texts.join("\n"));
        // Any short word is somewhere in a random id. A mail's subject shows the first eight characters.
        let starts_an_id = |word: &str| word.len() >= 8 && ids.iter().any(|id| folded(id).starts_with(word));
        self.words.iter().all(|word| text.contains(word) || starts_an_id(word))
    }
}

fn folded(text: &str) -> String {
    let letters = text.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase);
    let (mut letters, mut folded) = (letters.peekable(), String::with_capacity(text.len()));
    while let Some(letter) = letters.next() {
        let is_within_number = matches!(letter, ' ' | '.' | '-')
            && folded.ends_with(|last: char| last.is_ascii_digit())
            && letters.peek().is_some_and(char::is_ascii_digit);
        if !is_within_number {
            folded.push(if letter == '’' { '\'' } else { letter });
        }
    }
    folded
}
