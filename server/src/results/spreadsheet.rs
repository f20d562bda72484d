//! Results as CSV, written so that a spreadsheet opens the file with a double click and computes nothing.

use askback::flow::{FieldType, Flow};
use askback::json;
use chrono_tz::Tz;

use super::columns::{self, Column};
use super::record::{AnswerRow, ResultRecord};
use super::words::Words;

/// Without it, Excel reads the file in the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Spreadsheet {
    columns: Vec<Column>,
    words: &'static Words,
    zone: Tz,
    has_output: bool,
    has_transcript: bool,
}

impl Spreadsheet {
    /// `locale` is that of the reader's spreadsheet, if it is not the flow's.
    pub fn new(flow: &Flow, locale: Option<&str>, zone: Tz) -> Self {
        let words = Words::of(locale.unwrap_or(flow.locale.tag()));
        let (has_output, has_transcript) = (columns::has_own_output(flow), flow.handoff.is_some());
        Self { columns: Column::all(flow), words, zone, has_output, has_transcript }
    }

    /// The start of the file.
    pub fn head(&self) -> String {
        let words = self.words;
        let mut cells = vec![text(&format!("{} ({})", words.time, self.zone)), text(words.outcome)];
        cells.extend(self.columns.iter().map(|column| text(&column.label)));
        cells.extend(self.has_output.then(|| text(words.output)));
        cells.extend(self.has_transcript.then(|| text(words.transcript)));
        cells.extend([words.other_answers, words.language, words.id].map(text));
        format!("{BYTE_ORDER_MARK}{}", self.join(&cells))
    }

    pub fn line(&self, result: &ResultRecord) -> String {
        let words = self.words;
        let mut cells = vec![result.time_in(self.zone), text(words.name_of(result.outcome))];
        cells.extend(self.columns.iter().map(|column| self.answer(column, result)));
        cells.extend(self.has_output.then(|| text(&result.output_text(words))));
        cells.extend(self.has_transcript.then(|| text(&result.transcript_text(words))));
        // These are to fields that the flow no longer has.
        let others = result.rows.iter().filter(|row| !self.columns.iter().any(|column| column.holds(row)));
        let others: Vec<String> = others.map(|row| words.line(&row.label, &row.display)).collect();
        cells.extend([text(&others.join("\n")), text(&result.locale), text(&result.id)]);
        self.join(&cells)
    }

    /// A number or a moment in a form that sorts, and anything else as the visitor saw it.
    fn answer(&self, column: &Column, result: &ResultRecord) -> String {
        let rows: Vec<&AnswerRow> = result.rows.iter().filter(|row| column.holds(row)).collect();
        match (&rows[..], column.plain_type) {
            ([row], Some(FieldType::Integer | FieldType::Number)) if row.value.is_number() => {
                json::text(&row.value, "").replace('.', if self.words.decimal_comma { "," } else { "." })
            }
            ([row], Some(FieldType::Date | FieldType::Time | FieldType::Datetime)) => {
                text(&json::text(&row.value, ""))
            }
            _ => text(&rows.iter().map(|row| row.display.as_str()).collect::<Vec<_>>().join("\n")),
        }
    }

    fn join(&self, cells: &[String]) -> String {
        cells.join(if self.words.decimal_comma { ";" } else { "," }) + "\r\n"
    }
}

/// A quoted cell. An apostrophe goes before what a spreadsheet would compute, or would lose digits of.
fn text(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    // Leading zeros are dropped, and 12 digits or more are shown with an exponent.
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    let loses_digits = is_digits && (text.len() >= 12 || (text.len() > 1 && text.starts_with('0')));
    let guard = if is_formula || loses_digits { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
