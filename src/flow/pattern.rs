//! A field's `pattern`, with a bound on the work that one match can take.
//!
//! The matcher follows every way in which a text could match, side by side. Most patterns have a few at a
//! time. In `(\S+\s*){1,300}`, each letter may or may not start the next repetition, so there are hundreds.
//! Such a pattern only takes texts that are short enough to keep the work bounded.

use regex_lite::{Regex, RegexBuilder};

use crate::limits;

/// The most characters times ways to match: about 0.3 s in wasm.
const WORK: usize = 750_000;
const COMPILED_BYTES: usize = 128 * 1024;

/// A regular expression that must match a whole value.
#[derive(Debug, Clone)]
pub struct Pattern {
    source: String,
    whole: Regex,
    longest: Option<usize>,
}

impl Pattern {
    /// Compiles a pattern, or says what is wrong with it.
    pub fn new(source: &str) -> Result<Self, String> {
        // Alone first: `a)|(b` would otherwise escape the anchors.
        compile(source)?;
        let whole = compile(&format!("^(?:{source})$"))?;
        let longest = Some(WORK / ways(source).max(1)).filter(|&longest| longest < limits::REPLY_CHARS);
        Ok(Self { source: source.to_owned(), whole, longest })
    }

    /// The pattern as written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The most characters that it takes, if it is too slow for the longest reply.
    pub fn longest(&self) -> Option<usize> {
        self.longest
    }

    /// Whether the whole of `text` matches.
    pub fn matches(&self, text: &str) -> bool {
        self.longest.is_none_or(|longest| text.chars().count() <= longest) && self.whole.is_match(text)
    }
}

fn compile(source: &str) -> Result<Regex, String> {
    RegexBuilder::new(source).size_limit(COMPILED_BYTES).build().map_err(|error| error.to_string())
}

/// About how many ways to match a valid pattern can be open at once.
fn ways(source: &str) -> usize {
    let (mut most, mut at) = (0, 0);
    // Where the last `*` or `+` part starts, and the ways that the parts since then add up to.
    let (mut open_since, mut run) = (None, 0);
    while at < source.len() {
        let rest = &source[at..];
        let (atom, after) = rest.split_at(atom_length(rest));
        let (quantifier, times) = quantifier(after);
        let inner = atom.strip_prefix('(').and_then(|group| group.strip_suffix(')'));
        let mut own = inner.map_or(1, |inner| ways(inner.trim_start_matches("?:")));
        let before = open_since.map(|start| &source[start..at]);
        if times > 1 && may_start_anywhere(atom, before) {
            own = own.saturating_mul(times);
        }
        run = if matches!(atom, "|") || quantifier.is_empty() && inner.is_none() {
            0
        } else {
            own.saturating_add(run)
        };
        most = most.max(run).max(own);
        if atom == "|" {
            open_since = None;
        } else if quantifier.starts_with(['*', '+']) || quantifier.contains(",}") {
            open_since = Some(at);
        }
        at += atom.len() + quantifier.len();
    }
    most
}

/// Whether many repetitions of `atom` can be under way at once: one text is both one and two of them, or
/// the part `before` them could have taken their text instead. It is tried on runs of likely characters.
fn may_start_anywhere(atom: &str, before: Option<&str>) -> bool {
    let whole = |source: &str| compile(&format!("^(?s:{source})$")).ok();
    let (Some(once), Some(twice)) = (whole(atom), whole(&format!("{atom}{{2}}"))) else { return false };
    let before = before.and_then(whole);
    let literals: String = atom.chars().filter(|letter| letter.is_alphanumeric()).collect();
    let letters = atom.chars().chain("aA0 é".chars()).take(64).map(String::from);
    letters.chain([literals]).any(|unit| {
        let is_taken_before = || before.as_ref().is_some_and(|before| before.is_match(&unit.repeat(64)));
        [1, 2, 8, 32].into_iter().map(|times| unit.repeat(times)).any(|text| {
            !text.is_empty() && once.is_match(&text) && (twice.is_match(&text) || is_taken_before())
        })
    })
}

/// The length of the group, class, escape or character that starts `source`.
fn atom_length(source: &str) -> usize {
    let (mut depth, mut class_start) = (0_usize, None);
    let mut letters = source.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (letter, class_start) {
            ('\\', _) => drop(letters.next()),
            // A `]` that comes first in a class, or closes `[:alpha:]`, does not end it.
            (']', Some(start))
                if !matches!(&source[start..at], "[" | "[^") && !source[at..].starts_with("]]") =>
            {
                class_start = None;
            }
            ('[', None) => class_start = Some(at),
            ('(', None) => depth += 1,
            (')', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && class_start.is_none() {
            break;
        }
    }
    letters.offset()
}

/// The quantifier that starts `source`, if any, and how many copies of its atom the matcher makes.
fn quantifier(source: &str) -> (&str, usize) {
    let counted = source.strip_prefix('{').and_then(|rest| rest.split_once('}')).map(|(counts, _)| counts);
    let times =
        counted.and_then(|counts| counts.split(',').filter_map(|count| count.trim().parse().ok()).max());
    let after = &source[counted.map_or(0, |counts| counts.len() + 2)..];
    let length = source.len() - after.trim_start_matches(['*', '+', '?']).len();
    (&source[..length], times.unwrap_or(1))
}
