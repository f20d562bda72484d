//! Noticing that a request was cut to fit the model's context. Ollama does that in silence, and answers with a 200.

use askback::agent::ChatMessage;

use super::query::Query;

/// No context is smaller, so a request of fewer tokens is never suspected.
const SMALLEST_CONTEXT: u64 = 2048;

/// Says what was lost, if the provider counted fewer input tokens than the request can have.
pub fn cut_from(query: &Query, counted: u64) -> Option<String> {
    let messages = query.messages.iter().map(|message| match message {
        ChatMessage::User { text } => text.as_str(),
        // Some templates leave out the text beside a call.
        ChatMessage::Assistant { message } if !message.calls.is_empty() => "",
        ChatMessage::Assistant { message } => &message.text,
        ChatMessage::Tool { content, .. } => content,
    });
    let tools = query.tools.iter().map(|tool| tool.description.as_str());
    let sent: u64 = messages.chain(tools).chain([query.system]).map(fewest_tokens).sum();
    (sent > SMALLEST_CONTEXT && (1..sent).contains(&counted))
        .then(|| format!("the model read only {counted} tokens of at least {sent}"))
}

/// A lower bound for any common tokenizer. None joins two words, a word and a number, or more than three digits;
/// and in Chinese, which has no spaces, tokens average under two characters.
fn fewest_tokens(text: &str) -> u64 {
    #[derive(Clone, Copy, PartialEq)]
    enum Kind {
        Letter,
        Digit,
        Ideograph,
        Other,
    }
    let (mut tokens, mut last, mut length) = (0, Kind::Other, 0);
    for character in text.chars() {
        let kind = match character {
            '0'..='9' => Kind::Digit,
            '\u{4e00}'..='\u{9fff}' => Kind::Ideograph,
            // Tokens of English contractions and the like span an apostrophe.
            '\'' | '’' if last == Kind::Letter => Kind::Letter,
            _ if character.is_alphabetic() => Kind::Letter,
            _ => Kind::Other,
        };
        length = if kind == last { length + 1 } else { 0 };
        tokens += u64::from(match kind {
            Kind::Letter => length == 0,
            Kind::Digit | Kind::Ideograph => length % 3 == 0,
            // One sign may join the word after it, and two or more are a token of their own.
            Kind::Other => length == 1,
        });
        last = kind;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_numbers_and_runs_of_signs_are_counted() {
        assert_eq!(fewest_tokens("We're open daily, from 1900"), 7);
        assert_eq!(fewest_tokens(r#"{"name":"Sam"}"#), 5);
        assert_eq!(fewest_tokens("明天晚上七点"), 2);
    }
}
