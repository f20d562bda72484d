//! Why a part of a flow is refused, and where that part is.

use std::ptr;

use crate::{Error, ErrorCode, json::Value};

pub(super) type Result<T> = std::result::Result<T, Box<Refusal>>;

/// A fault at one value. The value is known by its address until [`Self::locate`] finds its path, so
/// parsing builds no paths, and the parser's code stays small.
pub(super) struct Refusal {
    code: ErrorCode,
    at: *const Value,
    /// The member that the value lacks.
    missing: Option<&'static str>,
    message: String,
}

impl Refusal {
    pub fn new(at: *const Value, message: &str) -> Box<Self> {
        Box::new(Self { code: ErrorCode::InvalidFlow, at, missing: None, message: message.to_owned() })
    }

    pub fn missing(at: &Value, key: &'static str) -> Box<Self> {
        Box::new(Self { missing: Some(key), ..*Self::new(at, &format!("is missing; add \"{key}\"")) })
    }

    /// What the lean build answers to something that it leaves out.
    pub fn needs_full(at: &Value) -> Box<Self> {
        Box::new(Self { code: ErrorCode::NeedsFull, ..*Self::new(at, "needs the full build") })
    }

    /// The same fault, at the value that the refused one was derived from.
    pub fn moved(self, at: &Value) -> Box<Self> {
        Box::new(Self { at, ..self })
    }

    /// The error, with its path from `root`, which is called `name`.
    pub fn locate(self, root: &Value, name: &str) -> Error {
        let mut path = format!("{name}{}", path(root, self.at).unwrap_or_default());
        if let Some(key) = self.missing {
            path = format!("{path}.{key}");
        }
        let path = path.strip_prefix('.').unwrap_or(&path);
        Error { code: self.code, message: self.message, path: (!path.is_empty()).then(|| path.to_owned()) }
    }
}

fn path(from: &Value, to: *const Value) -> Option<String> {
    match from {
        _ if ptr::eq(from, to) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("[{index}]{}", path(item, to)?)))
        }
        Value::Object(entries) => {
            entries.iter().find_map(|(key, member)| Some(format!(".{key}{}", path(member, to)?)))
        }
        _ => None,
    }
}

/// Says that `word` is no known `what`, and offers the nearest of `known`, or else all of them.
pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let word: String = word.chars().take(64).collect();
    let nearest =
        known.iter().map(|known| (distance(&word, known), known)).min_by_key(|(distance, _)| *distance);
    let mend = match nearest {
        Some((distance, nearest)) if distance <= 2 && distance < word.len() => {
            format!("did you mean \"{nearest}\"?")
        }
        Some(_) => format!("use one of: {}", known.join(", ")),
        None => "there is none here, so add it first".to_owned(),
    };
    format!("unknown {what} \"{word}\"; {mend}")
}

/// The edit distance, ignoring case.
fn distance(left: &str, right: &str) -> usize {
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for left in left.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, right) in right.bytes().enumerate() {
            let replaced = diagonal + usize::from(!left.eq_ignore_ascii_case(&right));
            diagonal = row[index + 1];
            row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
        }
    }
    row[right.len()]
}
