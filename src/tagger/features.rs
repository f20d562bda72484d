//! The features of a token. Training and tagging both call these functions, so any change here needs new weights.
//!
//! A feature is a template's short name and the values that fill it, such as `p|from` for "the previous word is
//! *from*". In the names, `w` is the word, `p` and `n` are the previous and the next, and capitals are their classes.

use super::{
    NameField,
    tokens::Shape,
    vocabulary::{Vocabulary, Word},
};

/// How many tokens back a word still bears on a name.
const WINDOW: usize = 6;

/// Two words that start with this many equal bytes count as one: "directed" echoes the label "director".
const STEM_LENGTH: usize = 5;

/// A field, as the features see it.
#[derive(Debug, Clone)]
pub struct Query<'a> {
    kind: &'a str,
    is_asked: bool,
    label_words: Vec<String>,
}

impl<'a> Query<'a> {
    /// Describes each field. The question tells what a field names only if it asks for no other.
    pub fn for_fields(vocabulary: &Vocabulary<'a>, question: &str, fields: &[NameField<'_>]) -> Vec<Self> {
        let asks_one = fields.iter().filter(|field| field.is_asked).count() == 1;
        let query = |field: &NameField<'_>| {
            let tokens = vocabulary.tokenise(field.label).into_iter();
            let is_content = |word: &String| {
                word.len() > 2 && !matches!(vocabulary.group_of(word), Some("article" | "preposition"))
            };
            Self {
                kind: vocabulary.kind_of(field, if asks_one && field.is_asked { question } else { "" }),
                is_asked: field.is_asked,
                label_words: tokens.map(|token| token.word).filter(is_content).collect(),
            }
        };
        fields.iter().map(query).collect()
    }

    fn is_echoed_by(&self, word: &str) -> bool {
        let stem = |word: &'_ str| word.bytes().take(STEM_LENGTH).collect::<Vec<u8>>();
        self.label_words.iter().any(|label_word| stem(label_word) == stem(word))
    }
}

/// A reply, ready to give the features of each of its tokens.
#[derive(Debug)]
pub struct Sentence<'a> {
    words: &'a [Word<'a>],
    /// Each word's text, or an empty one where training has hidden it.
    texts: Vec<&'a str>,
    /// Each word's group, or else how it is written and how familiar it is.
    classes: Vec<String>,
    /// How each word is written and how familiar it is.
    looks: Vec<String>,
}

impl<'a> Sentence<'a> {
    /// A word for which `is_hidden` holds gives no feature of its own text. Training so learns the contexts of
    /// names rather than the names in its lists.
    pub fn new(words: &'a [Word<'a>], is_hidden: impl Fn(usize) -> bool) -> Self {
        let text = |(at, word): (usize, &'a Word<'a>)| if is_hidden(at) { "" } else { &*word.token.word };
        let looks: Vec<String> =
            words.iter().map(|word| [word.case, ".", word.familiarity].concat()).collect();
        let class = |(word, look): (&Word<'_>, &String)| match (word.group, word.case) {
            ("", _) => look.clone(),
            (group, "capital") => [group, ".capital"].concat(),
            (group, _) => group.to_owned(),
        };
        let classes = words.iter().zip(&looks).map(class).collect();
        Self { words, texts: words.iter().enumerate().map(text).collect(), classes, looks }
    }

    /// Gives the features of one token that hold whichever field is asked about.
    pub fn word_features(&self, at: usize, emit: &mut dyn FnMut(&str)) {
        let mut out = Emitter { emit, name: String::new() };
        let word = &self.words[at];
        let [pp, p, w, n, nn] = [-2, -1, 0, 1, 2].map(|offset| self.text(at, offset));
        let [cpp, cp, c, cn, cnn] = [-2, -1, 0, 1, 2].map(|offset| near(&self.classes, at, offset));
        let [lp, look, ln] = [-1, 0, 1].map(|offset| near(&self.looks, at, offset));
        let known = self.known_name(at);
        for feature in [
            &["w", w][..],
            &["p", p],
            &["n", n],
            &["pp", pp, p],
            &["pw", p, w],
            &["wn", w, n],
            &["nn", n, nn],
            &["wc", w, word.case],
            &["pL", p, look],
            &["Ln", look, n],
            &["Lw", lp, w],
            &["wL", w, ln],
            &["L", look],
            &["W", c],
            &["P", cp],
            &["N", cn],
            &["PP", cpp, cp],
            &["PW", cp, c],
            &["WN", c, cn],
            &["NN", cn, cnn],
            &["LLL", lp, look, ln],
            &["PLN", cp, look, cn],
            &["slip", word.resembles, word.case],
            &["known", &known, look],
            &["knownP", &self.known_name(at.wrapping_sub(1)), look],
            &["knownN", look, &self.known_name(at + 1)],
            &["size", self.size(), look],
            &["glued", if word.token.is_glued && word.token.shape != Shape::Ideograph { c } else { "" }],
            &["end", self.ending(at), word.case],
        ] {
            out.add(feature);
        }
        if word.group.is_empty() && word.token.shape.is_letters() {
            let text = &word.token.word;
            let tail =
                |letters: usize| text.char_indices().nth_back(letters).map_or("", |(at, _)| &text[at..]);
            let has_vowel = text.contains(['a', 'e', 'i', 'o', 'u', 'y']) || !text.is_ascii();
            out.add(&["tail", tail(1), word.familiarity]);
            out.add(&["tail", if text.len() > 6 { tail(2) } else { "" }, word.familiarity]);
            out.add(&["short", if text.len() < 4 { look } else { "" }]);
            out.add(&["vowelless", if has_vowel { "" } else { word.case }]);
        }
    }

    /// Gives the features of one token that depend on the field `fields[wanted]`, and on its rivals.
    pub fn field_features(&self, at: usize, fields: &[Query<'_>], wanted: usize, emit: &mut dyn FnMut(&str)) {
        let mut out = Emitter { emit, name: String::new() };
        let field = &fields[wanted];
        let rivals = || fields.iter().enumerate().filter(|(at, _)| *at != wanted).map(|(_, rival)| rival);
        let asked = match (field.is_asked, rivals().any(|rival| rival.is_asked)) {
            (true, false) => "alone",
            (true, true) => "shared",
            (false, _) => "unasked",
        };
        let kind = field.kind;
        let [pp, p, w, n] = [-2, -1, 0, 1].map(|offset| self.text(at, offset));
        let [cp, c, cn] = [-1, 0, 1].map(|offset| near(&self.classes, at, offset));
        let known = self.known_name(at);
        for feature in [
            &["k", kind, asked][..],
            &["kw", kind, w],
            &["kp", kind, p],
            &["kn", kind, n],
            &["kpp", kind, pp, p],
            &["kW", kind, c],
            &["kP", kind, cp],
            &["kN", kind, cn],
            &["kL", kind, &self.looks[at]],
            &["kLL", kind, near(&self.looks, at, -1), &self.looks[at]],
            &["kaL", kind, asked, &self.looks[at], self.size()],
            &["kaPN", kind, asked, cp, cn],
            &["kknown", kind, &known],
            &["aknown", asked, kind, self.words[at].known_name],
            &["ap", asked, p],
            &["aP", asked, cp],
            &["aW", asked, c],
            &["aPN", asked, cp, cn],
        ] {
            out.add(feature);
        }
        if field.is_asked && self.size() == "1" {
            out.add(&["whole", kind, asked, &self.looks[at], &known]);
            out.add(&["whole", kind, &self.looks[at]]);
        }
        out.add(&["kfirst", kind, self.lead_of_earlier_name(at), &self.looks[at]]);
        for rival in rivals() {
            let rival_asked = if rival.is_asked { "asked" } else { "unasked" };
            out.add(&["rival", kind, asked, rival.kind, rival_asked]);
            out.add(&["rivalP", kind, rival.kind, cp]);
            out.add(&[
                "rivalknown",
                rival.kind,
                if rival.kind == kind { "" } else { self.words[at].known_name },
            ]);
        }

        let is_break = |word: &&Word<'_>| word.group == "stop";
        let before = self.words[..at].iter().rev().take(WINDOW).take_while(|word| !is_break(word));
        let after = self.words[at + 1..].iter().take(WINDOW).take_while(|word| !is_break(word));
        let mut is_in_clause = true;
        for word in before.clone() {
            is_in_clause &= word.group != "comma";
            out.add(&[if is_in_clause { "before" } else { "earlier" }, word.group]);
            out.add(&["kbefore", kind, if is_in_clause { word.group } else { "" }]);
        }
        for word in after.clone().take_while(|word| word.group != "comma") {
            out.add(&["kafter", kind, word.group]);
        }
        for word in after.clone() {
            out.add(&["after", word.group]);
        }

        // A label that is repeated says whose name this is: "the director is Varda".
        let echo = |word: &Word<'_>| {
            let text = &word.token.word;
            match (field.is_echoed_by(text), rivals().any(|rival| rival.is_echoed_by(text))) {
                (true, false) => Some("own"),
                (false, true) => Some("rival"),
                (true, true) => Some("both"),
                (false, false) => None,
            }
        };
        out.add(&["echo", echo(&self.words[at]).unwrap_or_default(), self.words[at].case]);
        out.add(&["echoP", before.take(4).find_map(echo).unwrap_or_default(), cp]);
        out.add(&["echoN", after.take(4).find_map(echo).unwrap_or_default(), cn]);
    }

    fn text(&self, at: usize, offset: isize) -> &str {
        near(&self.texts, at, offset)
    }

    fn known_name(&self, at: usize) -> String {
        let name = |word: &Word<'_>| [word.known_name, if word.continues_name { "+" } else { "" }].concat();
        self.words.get(at).map(name).unwrap_or_default()
    }

    /// The class of the word before the reply's first name, if that name ends before `at`. After "I'm Ada", a
    /// second name is seldom the answer; after "hi Ada", it often is.
    fn lead_of_earlier_name(&self, at: usize) -> &str {
        let is_name = |word: &Word<'_>| {
            !word.known_name.is_empty() || (word.case == "capital" && word.group.is_empty())
        };
        match self.words[..at].iter().position(is_name) {
            Some(first) if !self.words[first..at].iter().all(is_name) => near(&self.classes, first, -1),
            _ => "",
        }
    }

    fn size(&self) -> &'static str {
        match self.words.iter().filter(|word| word.token.shape != Shape::Sign).take(7).count() {
            0 | 1 => "1",
            2 => "2",
            3 => "3",
            4..=6 => "few",
            _ => "many",
        }
    }

    /// The question mark that ends a token's sentence, if there is one.
    fn ending(&self, at: usize) -> &'static str {
        let stop = self.words[at..].iter().find(|word| word.group == "stop");
        if stop.is_some_and(|stop| stop.token.word == "?") { "?" } else { "" }
    }
}

/// The item at an offset, or `^` beyond either end of the reply.
fn near<T: AsRef<str>>(items: &[T], at: usize, offset: isize) -> &str {
    at.checked_add_signed(offset).and_then(|at| items.get(at)).map_or("^", AsRef::as_ref)
}

struct Emitter<'a> {
    emit: &'a mut dyn FnMut(&str),
    name: String,
}

impl Emitter<'_> {
    /// Emits a feature, unless one of its values is unknown.
    fn add(&mut self, parts: &[&str]) {
        if parts.iter().any(|part| part.is_empty()) {
            return;
        }
        self.name.clear();
        for part in parts {
            self.name.push_str(part);
            self.name.push('|');
        }
        (self.emit)(&self.name[..self.name.len() - 1]);
    }
}
