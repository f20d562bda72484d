//! The links in a message that can be clicked: those that come from the flow's owner.
//!
//! They are found in the finished text, so that no template, memory value or echo from a tool can turn what
//! a visitor or a model wrote into one.

use super::State;
use crate::{Link, Role, flow::Flow, json::Value, language::fold::fold};

const SCHEMES: [&str; 4] = ["https://", "http://", "mailto:", "tel:"];

impl State {
    /// The links in `text` that lead to a place which the owner named, and that the visitor did not type.
    pub fn owners_links(&self, flow: &Flow, text: &str) -> Vec<Link> {
        let is_owners = |found: &Found<'_>| {
            let written = &text[found.start..found.end];
            let host = found.address().split(['/', '?', '#']).next().unwrap_or_default();
            // A template may have changed the case of what was typed.
            let address = fold(found.address());
            let has_address = |text: &str| fold(text).contains(&address);
            let inputs = |of_visitor: bool| {
                self.setup.inputs.values().filter(move |_| self.setup.visitor_inputs == of_visitor)
            };
            let is_typed = || {
                self.setup.values.values().chain(inputs(true)).any(|value| any_text(value, &has_address))
                    || (self.transcript.iter())
                        .any(|message| message.role == Role::User && has_address(&message.text))
            };
            let from_tools = self.outputs.values().filter(|output| output.get("HTTP_STATUS").is_some());
            let mut trusted = from_tools.chain(inputs(false)).chain([flow.source()]);
            holds(flow.source(), written) || (!is_typed() && trusted.any(|value| holds(value, host)))
        };
        let units = |bytes: usize| text[..bytes].encode_utf16().count() as u32;
        let link = |Found { start, end, label, url }| Link {
            start: units(start),
            end: units(end),
            label: label.to_owned(),
            url: url.to_owned(),
        };
        find(text).into_iter().filter(is_owners).map(link).collect()
    }
}

/// Whether any text in a value has this part, in either case.
fn holds(value: &Value, part: &str) -> bool {
    let part = part.to_ascii_lowercase();
    any_text(value, &|text| text.to_ascii_lowercase().contains(&part))
}

fn any_text(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(entries) => entries.values().any(|item| any_text(item, test)),
        _ => false,
    }
}

/// A link, with its place in bytes.
struct Found<'a> {
    start: usize,
    end: usize,
    label: &'a str,
    url: &'a str,
}

impl Found<'_> {
    /// The URL without its scheme, which a visitor may have left out.
    fn address(&self) -> &str {
        SCHEMES.iter().find_map(|scheme| self.url.strip_prefix(scheme)).unwrap_or_default()
    }
}

/// Each `[label](url)` and bare URL, in order.
fn find(text: &str) -> Vec<Found<'_>> {
    let mut links: Vec<Found<'_>> = Vec::new();
    let mut done = 0;
    for start in (0..text.len()).filter(|at| matches!(text.as_bytes()[*at], b'h' | b'm' | b't')) {
        let (before, rest) = text.split_at(start);
        let starts_word = !before.ends_with(|letter: char| letter.is_ascii_alphanumeric());
        if start < done || !starts_word || !SCHEMES.iter().any(|scheme| rest.starts_with(scheme)) {
            continue;
        }
        let url = leading_url(rest);
        let end = start + url.len();
        let opening = before[done..].strip_suffix("](").and_then(|label| label.rsplit_once('['));
        let link = match opening.filter(|(_, label)| !label.is_empty() && text[end..].starts_with(')')) {
            Some((lead, label)) => Found { start: done + lead.len(), end: end + 1, label, url },
            None => Found { start, end, label: url, url },
        };
        if !link.address().is_empty() && links.len() < crate::limits::LINKS {
            done = link.end;
            links.push(link);
        }
    }
    links
}

/// The URL that a text starts with, without the punctuation of the sentence around it.
fn leading_url(text: &str) -> &str {
    let mut open_brackets = 0;
    let ends = |letter: char| {
        open_brackets += i32::from(letter == '(') - i32::from(letter == ')');
        let is_part = letter.is_ascii_graphic() || letter.is_alphanumeric();
        open_brackets < 0 || !is_part || "<>\"[]".contains(letter)
    };
    let end = text.find(ends).unwrap_or(text.len());
    text[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', '\''])
}
