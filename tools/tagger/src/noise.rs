//! How people really type: their capitals, their slips and their punctuation.

use fastrand::Rng;

/// One visitor's habits, which hold for a whole reply.
pub struct Typist {
    case: Case,
    drops_commas: bool,
    drops_apostrophes: bool,
    makes_slips: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Case {
    /// Capitals for names and for the start of a sentence.
    Careful,
    /// Capitals for names only.
    NamesOnly,
    Lower,
    /// A phone capitalises the start of a sentence, and nothing else.
    SentencesOnly,
    /// Only a name's first word has its capital.
    FirstWordOfName,
    /// Each name has its capitals or not, by chance, and so does the odd other word.
    Erratic,
    EveryWord,
    Upper,
}

impl Typist {
    pub fn random(rng: &mut Rng) -> Self {
        let case = match rng.u8(..100) {
            0..42 => Case::Careful,
            42..52 => Case::NamesOnly,
            52..74 => Case::Lower,
            74..85 => Case::SentencesOnly,
            85..88 => Case::FirstWordOfName,
            88..97 => Case::Erratic,
            97..98 => Case::EveryWord,
            _ => Case::Upper,
        };
        let mut has_habit = |percent: u8| rng.u8(..100) < percent;
        Self {
            case,
            drops_commas: has_habit(25),
            drops_apostrophes: has_habit(15),
            makes_slips: has_habit(20),
        }
    }

    /// Types a name.
    pub fn name(&self, name: &str, rng: &mut Rng) -> String {
        match self.case {
            Case::Lower | Case::SentencesOnly => name.to_lowercase(),
            Case::Erratic if rng.u8(..3) == 0 => name.to_lowercase(),
            Case::FirstWordOfName => match name.split_once(' ') {
                Some((first, rest)) => format!("{first} {}", rest.to_lowercase()),
                None => name.into(),
            },
            Case::Upper => name.to_uppercase(),
            _ => name.into(),
        }
    }

    /// Types the words around a name.
    pub fn text(&self, text: &str, rng: &mut Rng) -> String {
        let mut text = text.to_owned();
        if self.drops_commas {
            text.retain(|letter| letter != ',' && letter != '，');
        }
        if self.drops_apostrophes {
            text = text.replace('\'', "");
        }
        let typed = |word: &str| {
            let word = if self.makes_slips && rng.u8(..5) == 0 { slip(word, rng) } else { word.into() };
            match self.case {
                Case::Lower | Case::SentencesOnly => word.to_lowercase(),
                Case::EveryWord => capitalised(&word),
                Case::Erratic if rng.u8(..8) == 0 => capitalised(&word),
                Case::Upper => word.to_uppercase(),
                _ => word,
            }
        };
        text.split(' ').map(typed).collect::<Vec<_>>().join(" ")
    }

    /// Adds typed text to a reply, with one space between words, and a capital where a sentence starts.
    pub fn append(&self, reply: &mut String, text: &str) {
        for letter in text.chars() {
            if matches!(letter, ',' | '.') && reply.ends_with(' ') {
                reply.pop();
            }
            let before = reply.trim_end();
            let opens = before.is_empty() || (before.ends_with(['.', '!', '?']) && reply.ends_with(' '));
            match letter {
                ' ' | ',' | '，' if reply.is_empty() || reply.ends_with(letter) => {}
                _ if opens && !matches!(self.case, Case::Lower | Case::NamesOnly) => {
                    reply.extend(letter.to_uppercase())
                }
                _ => reply.push(letter),
            }
        }
    }
}

/// A word with a capital.
pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A word with one letter left out, doubled, swapped or mistyped.
fn slip(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() < 3 || !letters.iter().all(char::is_ascii_alphabetic) {
        return word.into();
    }
    let at = rng.usize(1..letters.len());
    match rng.u8(..4) {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 => letters.swap(at - 1, at),
        _ => letters[at] = rng.lowercase(),
    }
    letters.into_iter().collect()
}
