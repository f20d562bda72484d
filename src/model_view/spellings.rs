//! The ways in which a visitor may write a date again, in a note or a later reply.

use chrono::{Datelike, NaiveDate};

use crate::flow::Messages;

/// The usual spellings of a date with its year, in figures and with the language's month names.
///
/// They come from the value alone, so that a server masks just what the page did.
pub(super) fn of_date(date: NaiveDate, messages: &Messages) -> Vec<String> {
    let (year, month, day) = (date.year(), date.month(), date.day());
    let mut spellings = Vec::new();
    for (month, day) in [(format!("{month:02}"), format!("{day:02}")), (month.to_string(), day.to_string())] {
        spellings.push(format!("{year}年{month}月{day}日"));
        spellings.push(format!("{year}年{month}月{day}号"));
        spellings.push(format!("{year}-{month}-{day}"));
        for year in [year.to_string(), format!("{:02}", year % 100)] {
            spellings.extend([format!("{day}/{month}/{year}"), format!("{month}/{day}/{year}")]);
        }
    }
    let name = messages.get("months").split(' ').nth(date.month0() as usize).unwrap_or_default();
    let mut days = vec![day.to_string(), format!("{day:02}")];
    days.extend(["st", "nd", "rd", "th", "er"].map(|ending| format!("{day}{ending}")));
    for letters in [3, 4, name.len()] {
        let month: String = name.chars().take(letters).collect();
        for day in &days {
            let orders = [format!("{day} {month}"), format!("{day} of {month}"), format!("{month} {day}")];
            spellings.extend(orders.map(|order| format!("{order} {year}")));
        }
    }
    spellings
}
