//! Frames: patterns of replies, with slots for names. The files' syntax is in `tools/tagger/README.md`.

use std::collections::HashMap;

use fastrand::Rng;

use crate::read;

/// What `{any}` stands for, each kind as often as it is listed.
const ANY: [&str; 12] = [
    "person", "person", "person", "person", "person", "place", "place", "place", "place", "company", "title",
    "category",
];

/// One entry in this many of each list is kept for the held-out frames.
const HELD_OUT_SHARE: usize = 10;

/// Which frames and list entries to use. The two share none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// `frames.txt`.
    Training,
    /// `held-out.txt`.
    HeldOut,
}

/// A part of a reply.
#[derive(Debug, Clone)]
pub enum Piece {
    /// Words that name nothing.
    Text(String),
    /// The label of the nearest slot's field, which the visitor repeats.
    Label,
    /// A name.
    Name(Slot, String),
}

/// What a frame says of a name.
#[derive(Debug, Clone)]
pub struct Slot {
    /// `person`, `place`, `origin`, `destination`, `company`, `title` or `category`.
    pub kind: String,
    /// The label that its field must have.
    pub label: Option<String>,
    /// Whether it is an answer.
    pub role: Role,
}

/// Whether a name is an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `{any}`: it answers the question, and nothing but the question says what it names.
    Bare,
    /// `{person}`: the words around it say what it names, so it answers even a field that was not asked for.
    Introduced,
    /// `{?person}`: it may or may not be the answer.
    Doubtful,
    /// `{!person}`: it is only mentioned.
    Mentioned,
}

#[derive(Debug)]
enum Node {
    Text(String),
    Choice(Vec<(u32, Vec<Node>)>),
    Rule(String),
    Slot(String),
}

/// Frames of one sort.
#[derive(Debug)]
pub struct Section {
    weight: u32,
    /// The only kinds of field that its replies may be put to, if it lists any.
    pub kinds: Vec<String>,
    frames: Vec<Vec<Node>>,
}

/// One language's frames, rules and lists.
#[derive(Debug, Default)]
pub struct Frames {
    rules: HashMap<String, Vec<(u32, Vec<Node>)>>,
    sections: Vec<Section>,
}

impl Frames {
    /// Reads a language's files.
    pub fn load(code: &str, split: Split) -> Self {
        let file = if split == Split::Training { "frames" } else { "held-out" };
        let text = read(&format!("{code}/fills.txt")) + &read(&format!("{code}/{file}.txt"));
        let mut frames = Self::default();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            frames.add_line(line);
        }
        for name in text.split('@').skip(1).filter_map(list_name) {
            let is_used = |at: &usize| at.is_multiple_of(HELD_OUT_SHARE) == (split == Split::HeldOut);
            frames.rules.entry(format!("@{name}")).or_insert_with(|| {
                let list = read(&format!("lists/{name}.txt"));
                let entries = list.lines().enumerate().filter(|(at, _)| is_used(at));
                entries.map(|(_, entry)| (1, vec![Node::Text(entry.into())])).collect()
            });
        }
        frames
    }

    fn add_line(&mut self, line: &str) {
        let rule = line.strip_prefix('<').and_then(|rest| rest.split_once("> = "));
        if let Some((name, alternatives)) = rule {
            self.rules.entry(name.into()).or_default().extend(parse_choice(&mut &*alternatives, None));
        } else if let Some(heading) = line.strip_prefix("== ") {
            let mut words = heading.split(':').next().unwrap_or_default().split_whitespace();
            let weight = words.next().and_then(|weight| weight.parse().ok());
            let weight = weight.unwrap_or_else(|| panic!("no weight in: {line}"));
            self.sections.push(Section {
                weight,
                kinds: words.map(String::from).collect(),
                frames: Vec::new(),
            });
        } else {
            let section = self.sections.last_mut().unwrap_or_else(|| panic!("no section for: {line}"));
            section.frames.extend(parse_choice(&mut &*line, None).into_iter().map(|(_, frame)| frame));
        }
    }

    /// A random reply, and the section of its frame.
    pub fn reply(&self, rng: &mut Rng) -> (Vec<Piece>, &Section) {
        let section = weighted(&self.sections, |section| section.weight, rng);
        let mut any = ANY[rng.usize(..ANY.len())];
        while !section.kinds.is_empty() && !section.kinds.iter().any(|kind| kind == any) {
            any = ANY[rng.usize(..ANY.len())];
        }
        let mut pieces = Vec::new();
        self.expand(&section.frames[rng.usize(..section.frames.len())], any, rng, &mut pieces);
        (pieces, section)
    }

    /// A random text of a rule that has no slots. With `^` before its name, each word gets a capital.
    pub fn text(&self, rule: &str, rng: &mut Rng) -> String {
        let mut pieces = Vec::new();
        self.expand(self.pick(rule.trim_start_matches('^'), rng), "", rng, &mut pieces);
        let text_of = |piece: Piece| match piece {
            Piece::Text(text) => text,
            _ => panic!("<{rule}> has a slot"),
        };
        let text: String = pieces.into_iter().map(text_of).collect();
        let words = text.split_whitespace();
        let case =
            |word: &str| if rule.starts_with('^') { crate::noise::capitalised(word) } else { word.into() };
        words.map(case).collect::<Vec<_>>().join(" ")
    }

    fn pick(&self, rule: &str, rng: &mut Rng) -> &[Node] {
        let alternatives = self.rules.get(rule).unwrap_or_else(|| panic!("there is no rule <{rule}>"));
        if rule.starts_with('@') {
            return &alternatives[rng.usize(..alternatives.len())].1;
        }
        &weighted(alternatives, |(weight, _)| *weight, rng).1
    }

    fn expand(&self, nodes: &[Node], any: &str, rng: &mut Rng, pieces: &mut Vec<Piece>) {
        for node in nodes {
            match node {
                Node::Text(text) => pieces.push(Piece::Text(text.clone())),
                Node::Choice(choice) => {
                    self.expand(&weighted(choice, |(weight, _)| *weight, rng).1, any, rng, pieces)
                }
                Node::Rule(rule) if rule.starts_with('^') => pieces.push(Piece::Text(self.text(rule, rng))),
                Node::Rule(rule) => self.expand(self.pick(rule, rng), any, rng, pieces),
                Node::Slot(slot) if slot == "label" => pieces.push(Piece::Label),
                Node::Slot(slot) => pieces.push(self.fill(slot, any, rng)),
            }
        }
    }

    fn fill(&self, slot: &str, any: &str, rng: &mut Rng) -> Piece {
        let (slot, label) =
            slot.split_once('=').map_or((slot, None), |(slot, label)| (slot, Some(label.into())));
        let rule = slot.trim_start_matches(['!', '?']);
        let role = match slot.chars().next() {
            Some('!') => Role::Mentioned,
            Some('?') => Role::Doubtful,
            _ if rule == "any" => Role::Bare,
            _ => Role::Introduced,
        };
        let rule = if rule == "any" { any } else { rule };
        // `{person.given}` is filled from the rule of that name, and is a person.
        let kind = rule.split('.').next().unwrap_or(rule).into();
        Piece::Name(Slot { kind, label, role }, self.text(rule, rng))
    }
}

/// The name of the list in `given-en> …`.
fn list_name(text: &str) -> Option<&str> {
    let (name, _) = text.split_once('>')?;
    (name.contains('-') && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')).then_some(name)
}

fn weighted<'a, T>(items: &'a [T], weight: impl Fn(&T) -> u32, rng: &mut Rng) -> &'a T {
    let mut left = i64::from(rng.u32(..items.iter().map(&weight).sum::<u32>()));
    let is_chosen = |item: &&T| {
        left -= i64::from(weight(item));
        left < 0
    };
    items.iter().find(is_chosen).expect("the draw is below the total")
}

/// Parses alternatives up to the closing bracket, or to the end of the line.
fn parse_choice(rest: &mut &str, closing: Option<char>) -> Vec<(u32, Vec<Node>)> {
    let line = *rest;
    let mut alternatives = Vec::new();
    loop {
        let weighed =
            rest.trim_start().split_once('*').and_then(|(weight, after)| Some((weight.parse().ok()?, after)));
        let (weight, after) =
            weighed.unwrap_or((1, if closing.is_none() { rest.trim_start() } else { rest }));
        *rest = after;
        let (nodes, end) = parse_sequence(rest);
        alternatives.push((weight, nodes));
        if end != Some('|') {
            assert_eq!(end, closing, "brackets do not match in: {line}");
            return alternatives;
        }
    }
}

/// Parses one alternative, and gives the character that ended it.
fn parse_sequence(rest: &mut &str) -> (Vec<Node>, Option<char>) {
    let mut nodes = Vec::new();
    loop {
        let (text, after) =
            rest.split_at(rest.find(['(', '[', '<', '{', '|', ')', ']']).unwrap_or(rest.len()));
        let mark = after.chars().next();
        *rest = after.get(1..).unwrap_or_default();
        // The space in `a | b` belongs to the file's layout.
        let is_layout = mark == Some('|') && rest.starts_with(' ');
        nodes.push(Node::Text(if is_layout { text.trim_end() } else { text }.into()));
        let mut until = |closing: char| {
            let (name, after) = rest.split_once(closing).unwrap_or_else(|| panic!("no {closing} in: {rest}"));
            *rest = after;
            name.to_owned()
        };
        nodes.push(match mark {
            Some('<') => Node::Rule(until('>')),
            Some('{') => Node::Slot(until('}')),
            Some('(') => Node::Choice(parse_choice(rest, Some(')'))),
            Some('[') => {
                let present = Node::Choice(parse_choice(rest, Some(']')));
                Node::Choice(vec![(1, vec![present]), (1, Vec::new())])
            }
            _ => return (nodes, mark),
        });
    }
}
