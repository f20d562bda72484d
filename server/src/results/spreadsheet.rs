//! Results as a CSV file in one language, which a spreadsheet opens with a double click.

use std::sync::Arc;

use askback::flow::{FieldType, Flow};
use askback::json::{self, Value};
use chrono_tz::Tz;

use super::cell;
use super::columns::{self, Column};
use super::record::{AnswerRow, ResultRecord};
use super::source::Source;
use super::words::Words;

/// Without it, Excel reads the file in the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Spreadsheet {
    /// In the language of the file.
    flow: Arc<Flow>,
    columns: Vec<Column>,
    words: &'static Words,
    zone: Tz,
    has_output: bool,
    /// The outputs that have a column of their own.
    computed: Vec<String>,
}

impl Spreadsheet {
    /// `locale` is that of the reader's spreadsheet, if it is not the flow's.
    pub fn new(flow: Arc<Flow>, locale: Option<&str>, zone: Tz) -> Self {
        let words = Words::of(locale.unwrap_or(flow.locale.tag()));
        let computed = columns::computed_outputs(&flow).into_iter().map(str::to_owned).collect();
        Self {
            computed,
            columns: Column::all(&flow),
            has_output: columns::has_own_output(&flow),
            flow,
            words,
            zone,
        }
    }

    /// The start of the file.
    pub fn head(&self) -> String {
        let words = self.words;
        let mut headings = vec![format!("{} ({})", words.time, self.zone), words.outcome.to_owned()];
        headings.extend(self.answer_headings());
        headings.extend(self.has_output.then(|| words.output.to_owned()));
        headings.push(words.remarks.to_owned());
        headings.extend(self.flow.handoff.as_ref().map(|_| words.transcript.to_owned()));
        let facts = [words.other_answers, words.language, words.time_zone];
        let source = Source::default().parts().map(|(key, _)| words.source_part(key));
        let ids = [words.replaces, words.replaced_by, words.id];
        headings.extend(facts.into_iter().chain(source).chain(ids).map(str::to_owned));
        let cells: Vec<String> = headings.iter().map(|heading| cell::text(heading)).collect();
        format!("{BYTE_ORDER_MARK}{}", self.join(&cells))
    }

    /// The fields' labels, and the names of the inputs and the computed outputs. Those that are alike
    /// also say which one they are.
    fn answer_headings(&self) -> Vec<String> {
        let fields =
            self.columns.iter().map(|column| (&column.label, format!("{}.{}", column.step, column.field)));
        let inputs = self.flow.inputs.keys().map(|name| (name, format!("inputs.{name}")));
        let computed = self.computed.iter().map(|name| (name, format!("output.{name}")));
        let all: Vec<(&String, String)> = fields.chain(inputs).chain(computed).collect();
        let heading = |(label, reference): &(&String, String)| {
            let is_shared = all.iter().filter(|(other, _)| other == label).count() > 1;
            if is_shared { format!("{label} ({reference})") } else { (*label).clone() }
        };
        all.iter().map(heading).collect()
    }

    pub fn line(&self, result: ResultRecord, replaced_by: Option<&str>) -> String {
        let (words, result) = (self.words, result.in_language_of(&self.flow));
        let mut cells = vec![result.time_in(self.zone), cell::text(words.name_of(result.outcome))];
        cells.extend(self.columns.iter().map(|column| self.answer(column, &result)));
        cells.extend(self.flow.inputs.keys().map(|name| self.value(result.inputs.get(name))));
        cells.extend(self.computed.iter().map(|name| self.value(result.output.get(name))));
        cells.extend(self.has_output.then(|| cell::text(&words.lines(&result.output))));
        cells.push(cell::text(&result.remarks_text()));
        cells.extend(self.flow.handoff.as_ref().map(|_| cell::text(&result.transcript_text(words))));
        cells.push(cell::text(&self.other_answers(&result)));
        let source = result.source.clone().unwrap_or_default();
        let facts = [Some(result.locale.as_str()), result.time_zone.as_deref()];
        let ids = [result.replaces.as_deref(), replaced_by, Some(&result.id)];
        let texts = facts.into_iter().chain(source.parts().map(|(_, text)| text)).chain(ids);
        cells.extend(texts.map(|text| cell::text(text.unwrap_or_default())));
        self.join(&cells)
    }

    /// A number or a moment in a form that sorts, and anything else in words.
    fn answer(&self, column: &Column, result: &ResultRecord) -> String {
        let rows: Vec<&AnswerRow> = result.rows.iter().filter(|row| column.holds(row)).collect();
        match (&rows[..], column.plain_type) {
            ([first, ..], _) if first.pass.is_some() => cell::text(&self.passes(column, result, &rows)),
            ([row], Some(FieldType::Integer | FieldType::Number)) if row.value.is_number() => {
                cell::number(&json::text(&row.value, ""), self.words.decimal_comma)
            }
            ([row], Some(FieldType::Date | FieldType::Time | FieldType::Datetime)) => {
                cell::moment(&json::text(&row.value, ""))
            }
            _ => {
                cell::text(&rows.iter().map(|row| self.in_words(column, row)).collect::<Vec<_>>().join("\n"))
            }
        }
    }

    /// A numbered line for each pass through a repeat, so that a skipped one leaves a gap.
    fn passes(&self, column: &Column, result: &ResultRecord, rows: &[&AnswerRow]) -> String {
        let count = result.answers.get(&column.step).map_or(0, |passes| json::items(passes).len());
        let mut rows = rows.iter().peekable();
        let line = |pass: usize| {
            let text = rows.next_if(|row| row.pass == Some(pass)).map(|row| self.in_words(column, row));
            self.words.line(&pass.to_string(), &text.unwrap_or_default()).trim_end().to_owned()
        };
        (1..=count).map(line).collect::<Vec<_>>().join("\n")
    }

    fn in_words(&self, column: &Column, row: &AnswerRow) -> String {
        let Some(items) = row.value.as_array().filter(|_| row.files().next().is_none()) else {
            return row.text();
        };
        let listed = items.iter().map(|item| column.choice_label(item).map(str::to_owned));
        // Choices that came from a reference, or that the flow has dropped, are known only by the stored text.
        let labels = listed.collect::<Option<Vec<_>>>().or_else(|| row.item_labels(&self.flow));
        cell::choices(&labels.unwrap_or_else(|| items.iter().map(|item| json::text(item, "")).collect()))
    }

    fn value(&self, value: Option<&Value>) -> String {
        match value.unwrap_or(&Value::Null) {
            Value::Null => String::new(),
            Value::Number(number) => cell::number(&number.to_string(), self.words.decimal_comma),
            Value::String(text) => cell::text(text),
            other => cell::text(&other.to_string()),
        }
    }

    /// The answers and inputs that the flow no longer has a column for.
    fn other_answers(&self, result: &ResultRecord) -> String {
        let rows = result.rows.iter().filter(|row| !self.columns.iter().any(|column| column.holds(row)));
        let mut lines: Vec<String> = rows.map(|row| self.words.line(&row.label, &row.text())).collect();
        let inputs = result
            .inputs
            .iter()
            .filter(|(name, value)| !self.flow.inputs.contains_key(*name) && !value.is_null());
        lines.extend(inputs.map(|input| self.words.lines([input])));
        lines.join("\n")
    }

    fn join(&self, cells: &[String]) -> String {
        cells.join(if self.words.decimal_comma { ";" } else { "," }) + "\r\n"
    }
}
