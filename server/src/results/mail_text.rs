//! The words of the mail to a flow's owner: for one result, and for a digest of many.

use std::sync::Arc;

use askback::flow::Flow;
use askback::json::{self, Value};
use chrono_tz::Tz;

use super::columns;
use super::record::{ResultOutcome, ResultRecord};
use super::words::Words;

/// An input may be a whole catalogue.
const LONGEST_INPUT_CHARS: usize = 500;
const LONGEST_IN_DIGEST_CHARS: usize = 2_000;

/// Writes in the flow's first language, whatever the visitor's was.
pub struct MailText {
    flow: Arc<Flow>,
    words: &'static Words,
    zone: Tz,
}

impl MailText {
    pub fn new(flow: Arc<Flow>, zone: Tz) -> Self {
        Self { words: Words::of(flow.locale.tag()), flow, zone }
    }

    fn title(&self) -> &str {
        self.flow.name.as_deref().unwrap_or(&self.flow.id)
    }

    /// A flow's own subject is written for a completed result, so it also tells of any other.
    pub fn subject(&self, result: &ResultRecord, own: Option<&str>) -> String {
        let outcome = self.words.name_of(result.outcome);
        // The start of the id keeps mail programs from putting all of a flow's results into one thread.
        let reference: String = result.conversation_id.chars().take(8).collect();
        let (subject, note) = match own {
            Some(own) => {
                (own.to_owned(), Some(outcome).filter(|_| result.outcome != ResultOutcome::Completed))
            }
            None => (self.words.line(self.title(), outcome), Some(reference.as_str())),
        };
        let notes: Vec<&str> =
            note.into_iter().chain(result.replaces.as_ref().map(|_| self.words.correction)).collect();
        if notes.is_empty() { subject } else { format!("{subject} ({})", notes.join(", ")) }
    }

    pub fn body(&self, result: ResultRecord) -> String {
        let (words, result) = (self.words, result.in_language_of(&self.flow));
        let answers: Vec<String> =
            result.rows.iter().map(|row| words.line(&row.label, &row.text())).collect();
        let inputs = result.inputs.iter().filter(|(_, value)| !json::is_empty(value));
        let inputs: Vec<String> =
            inputs.map(|input| cut(&words.lines([input]), LONGEST_INPUT_CHARS)).collect();
        let remarks: Vec<String> =
            result.remarks.iter().map(|remark| words.line(words.remark, &remark.text)).collect();
        let headed =
            |heading: &str, text: String| if text.is_empty() { text } else { format!("{heading}\n{text}") };
        let mut parts = vec![
            result.replaces.as_ref().map(|_| words.correction_note.to_owned()).unwrap_or_default(),
            answers.join("\n"),
            remarks.join("\n"),
            headed(words.inputs, inputs.join("\n")),
            headed(words.output, self.output(&result)),
            headed(words.transcript, result.transcript_text(words)),
            self.facts(&result),
        ];
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    /// What the flow's output adds to the answers and the inputs.
    fn output(&self, result: &ResultRecord) -> String {
        let computed = columns::computed_outputs(&self.flow);
        let is_answer = |name: &str, value: &Value| {
            result.rows.iter().any(|row| row.field == name && row.value == *value)
        };
        let adds = |(name, value): &(&String, &Value)| {
            computed.contains(&name.as_str()) && !json::is_empty(value) && !is_answer(name, value)
        };
        self.words.lines(result.output.iter().filter(adds))
    }

    fn facts(&self, result: &ResultRecord) -> String {
        let words = self.words;
        let time = format!("{} ({})", result.time_in(self.zone), self.zone);
        let other_zone = result.time_zone.as_deref().filter(|zone| *zone != self.zone.name());
        let mut facts = vec![
            (words.time, Some(time.as_str())),
            (words.time_zone, other_zone),
            (words.language, Some(&result.locale)),
        ];
        let source = result.source.iter().flat_map(|source| source.parts());
        facts.extend(source.map(|(key, text)| (words.source_part(key), text)));
        facts.extend([(words.replaces, result.replaces.as_deref()), (words.id, Some(&result.id))]);
        let lines = facts.into_iter().filter_map(|(label, text)| Some(words.line(label, text?)));
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn digest_subject(&self, count: usize) -> String {
        self.words.line(self.title(), &self.words.digest_subject.replace("{}", &count.to_string()))
    }

    /// One result, as a digest shows it.
    pub fn digest_entry(&self, result: ResultRecord) -> String {
        format!("==== {}\n{}", self.subject(&result, None), cut(&self.body(result), LONGEST_IN_DIGEST_CHARS))
    }

    /// A digest of `count` results, of which `entries` may be only the first.
    pub fn digest_body(&self, entries: &[String], count: usize) -> String {
        let rest = count.saturating_sub(entries.len());
        let end = (rest > 0).then(|| self.words.digest_rest.replace("{}", &rest.to_string()));
        let parts =
            [self.words.digest_note].into_iter().chain(entries.iter().chain(&end).map(String::as_str));
        parts.collect::<Vec<_>>().join("\n\n")
    }
}

fn cut(text: &str, most_chars: usize) -> String {
    text.char_indices()
        .nth(most_chars)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
