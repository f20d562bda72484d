//! The cells of a CSV file, written so that a spreadsheet shows each as it is and computes none.

/// From this many digits a spreadsheet shows an exponent, and saves only what it shows.
const TOO_MANY_DIGITS: usize = 12;

/// Spreadsheets in English and French read a month by the first three or more of its letters.
const MONTHS: [&str; 26] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
    "janvier",
    "février",
    "fevrier",
    "mars",
    "avril",
    "mai",
    "juin",
    "juillet",
    "août",
    "aout",
    "septembre",
    "octobre",
    "novembre",
    "décembre",
];

/// The other letters that a number, a date or a time may have.
const MARKS: [&str; 16] =
    ["e", "t", "a", "p", "am", "pm", "年", "月", "日", "时", "分", "秒", "上午", "下午", "eur", "usd"];

/// A text. An apostrophe goes before one that a spreadsheet would take for anything else.
pub fn text(text: &str) -> String {
    // A text's own apostrophe gets one too, so that a program can always drop the first.
    let needs_guard = text.starts_with('\'') || is_formula(text) || would_be_converted(text);
    if needs_guard { quoted(&format!("'{text}")) } else { quoted(text) }
}

/// A number, in JSON's form.
pub fn number(written: &str, decimal_comma: bool) -> String {
    let whole_digits = written.trim_start_matches('-').bytes().take_while(u8::is_ascii_digit).count();
    let written = if decimal_comma { written.replace('.', ",") } else { written.to_owned() };
    if whole_digits >= TOO_MANY_DIGITS { quoted(&format!("'{written}")) } else { written }
}

/// A date or a time in the form of ISO 8601, which is meant to be read as one.
pub fn moment(written: &str) -> String {
    let is_moment = written.starts_with(|first: char| first.is_ascii_digit())
        && written.bytes().all(|byte| byte.is_ascii_digit() || b"-: ".contains(&byte));
    if is_moment { quoted(written) } else { text(written) }
}

/// Several choices within one cell. One that holds a comma is quoted, so that it cannot pass for two.
pub fn choices(labels: &[String]) -> String {
    let item = |label: &String| if label.contains([',', '"', '\n']) { quoted(label) } else { label.clone() };
    labels.iter().map(item).collect::<Vec<_>>().join(", ")
}

fn quoted(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Whether a spreadsheet would turn the text into a number, a date or a truth value that reads differently.
fn would_be_converted(text: &str) -> bool {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.len() >= TOO_MANY_DIGITS || (text.len() > 1 && text.starts_with('0'));
    }
    let text = text.trim().to_lowercase();
    let is_mark = |word: &str| {
        MARKS.contains(&word)
            || (word.chars().count() >= 3 && MONTHS.iter().any(|month| month.starts_with(word)))
    };
    let mut words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    ["true", "false", "vrai", "faux"].contains(&text.as_str())
        || (text.contains(char::is_numeric) && !text.contains('\n') && words.all(is_mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_a_spreadsheet_would_change_is_guarded() {
        let changed = [
            "1/2",
            "12E3",
            "1-2",
            "3:4",
            "1.10",
            "1,000",
            "50%",
            "$5",
            "(5)",
            "MAR1",
            "2 sept.",
            "7 pm",
            "3月8日",
            "TRUE",
            "007",
            "4111111111111111",
            "4111 1111",
            " =1",
            "'quoted",
        ];
        for written in changed {
            assert_eq!(text(written), format!("\"'{written}\""));
        }
    }

    #[test]
    fn any_other_text_is_left_as_it_is() {
        for written in
            ["75002", "0", "May", "12 High Street", "B12", "2 adults", "1: 4\n2: 9", "3号楼", "l'été"]
        {
            assert_eq!(text(written), format!("\"{written}\""));
        }
    }

    #[test]
    fn only_a_long_number_is_guarded() {
        let cells = ["-1.5", "99999999999", "4111111111111111"].map(|written| number(written, true));
        assert_eq!(cells, ["-1,5", "99999999999", "\"'4111111111111111\""]);
    }
}
