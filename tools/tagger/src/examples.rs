//! From a frame to an example: a typed reply, the fields that it is put to, and whose each name is.

use std::ops::Range;

use askback::tagger::NameField;
use fastrand::Rng;

use crate::{
    frames::{Frames, Piece, Role, Section, Slot},
    noise::Typist,
};

/// The kinds of the fields that a reply leaves empty, each as often as it is listed.
const UNANSWERED: [&str; 10] =
    ["person", "person", "person", "place", "place", "origin", "destination", "company", "title", "category"];

/// A labelled reply.
#[derive(Debug)]
pub struct Example {
    /// The reply, as typed.
    pub reply: String,
    /// The fields that it may fill.
    pub fields: Vec<Field>,
    /// The bytes of each name, and the field whose answer it is.
    pub names: Vec<(Range<usize>, Option<usize>)>,
    /// Whether a careful reader would be unsure of it too.
    pub is_doubtful: bool,
}

/// A field of an example.
#[derive(Debug)]
pub struct Field {
    kind: String,
    label: String,
    is_person: bool,
    is_asked: bool,
}

impl Example {
    /// Draws an example.
    pub fn random(frames: &Frames, rng: &mut Rng) -> Self {
        let (pieces, section) = frames.reply(rng);
        let slots: Vec<&Slot> = pieces
            .iter()
            .filter_map(|piece| if let Piece::Name(slot, _) = piece { Some(slot) } else { None })
            .collect();
        let mut form = Form { frames, rng, fields: Vec::new() };
        let owners = form.answer(&slots);
        form.add_unanswered(&slots, &owners, section);
        let fields = form.fields;

        let typist = Typist::random(rng);
        let (mut reply, mut names) = (String::new(), Vec::new());
        for piece in &pieces {
            match piece {
                Piece::Text(text) => typist.append(&mut reply, &typist.text(text, rng)),
                Piece::Label => {
                    let nearest = owners.get(names.len()).or(owners.last()).copied().flatten();
                    typist.append(&mut reply, &typist.text(&fields[nearest.unwrap_or(0)].label, rng));
                }
                Piece::Name(_, name) => {
                    let start = reply.len();
                    typist.append(&mut reply, &typist.name(name, rng));
                    names.push((start..reply.len(), owners[names.len()]));
                }
            }
        }
        let answers_twice = |field: usize| owners.iter().filter(|owner| **owner == Some(field)).count() > 1;
        let is_doubtful =
            slots.iter().any(|slot| slot.role == Role::Doubtful) || (0..fields.len()).any(answers_twice);
        Self { reply, fields, names, is_doubtful }
    }

    /// Its fields, as the tagger takes them.
    pub fn name_fields(&self) -> Vec<NameField<'_>> {
        self.fields.iter().map(Field::name_field).collect()
    }
}

impl Field {
    fn name_field(&self) -> NameField<'_> {
        NameField { is_person: self.is_person, label: &self.label, description: "", is_asked: self.is_asked }
    }
}

/// The fields of an example, while they are drawn.
struct Form<'a> {
    frames: &'a Frames,
    rng: &'a mut Rng,
    fields: Vec<Field>,
}

impl Form<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Adds the fields that the slots answer, and gives each slot's field.
    fn answer(&mut self, slots: &[&Slot]) -> Vec<Option<usize>> {
        let places = slots.iter().filter(|slot| is_place(&slot.kind) && slot.role != Role::Mentioned).count();
        let mut owners: Vec<Option<usize>> = Vec::new();
        for (at, slot) in slots.iter().enumerate() {
            let is_same = |other: &&Slot| {
                other.kind == slot.kind && other.label == slot.label && other.role != Role::Mentioned
            };
            let owner = match (slot.role, slots[..at].iter().position(is_same)) {
                (Role::Mentioned, _) => None,
                (_, Some(earlier)) => owners[earlier],
                (_, None) => self.add_field_for(slot, places == 1),
            };
            owners.push(owner);
        }
        owners
    }

    fn add_field_for(&mut self, slot: &Slot, is_only_place: bool) -> Option<usize> {
        // "My name is Ada" answers no field of a form that asks only for a town.
        if slot.role == Role::Introduced && slot.label.is_none() && self.chance(10) {
            return None;
        }
        // A form may ask for a plain place as one end of a journey, and the other way round.
        let kind = match slot.kind.as_str() {
            "place" if is_only_place && self.chance(if slot.role == Role::Bare { 45 } else { 15 }) => {
                if self.chance(50) { "origin" } else { "destination" }
            }
            "origin" if is_only_place && self.chance(12) => "place",
            "destination" if is_only_place && self.chance(25) => "place",
            kind => kind,
        };
        let is_plain = kind != slot.kind;
        let is_asked = is_plain || self.chance(if slot.role == Role::Introduced { 72 } else { 92 });
        self.add(kind, slot.label.clone(), is_asked);
        let is_answer = match slot.role {
            Role::Bare => is_asked,
            Role::Doubtful => self.chance(50),
            _ => true,
        };
        is_answer.then_some(self.fields.len() - 1)
    }

    /// Adds fields for which the reply has no name.
    fn add_unanswered(&mut self, slots: &[&Slot], owners: &[Option<usize>], section: &Section) {
        let count = if self.chance(50) { 0 } else { self.rng.usize(1..=2) };
        let wanted = (self.fields.len() + count).max(1);
        for _ in 0..100 {
            if self.fields.len() == wanted {
                return;
            }
            let is_first = self.fields.is_empty();
            let kind = if is_first && self.chance(35) {
                "person"
            } else {
                UNANSWERED[self.rng.usize(..UNANSWERED.len())]
            };
            let is_asked = self.chance(if is_first { 85 } else { 40 });
            let would_answer = |(slot, owner): (&&Slot, &Option<usize>)| {
                let is_taken = owner.is_some_and(|owner| self.fields[owner].is_asked || !is_asked);
                let is_alike = slot.kind == kind
                    || (is_place(&slot.kind) && is_place(kind) && [kind, &slot.kind].contains(&"place"));
                slot.role != Role::Mentioned
                    && !is_taken
                    && (is_alike || (slot.role == Role::Bare && is_asked))
            };
            let is_listed = |listed: &String| listed == kind || (listed == "place" && is_place(kind));
            let is_allowed = (section.kinds.is_empty() || section.kinds.iter().any(is_listed))
                && !slots.iter().zip(owners).any(would_answer);
            let is_repeat = self.fields.iter().any(|field| field.kind == kind);
            if is_allowed && (!is_repeat || (!matches!(kind, "origin" | "destination") && self.chance(25))) {
                self.add(kind, None, is_asked);
            }
        }
        if self.fields.is_empty() {
            self.add("person", None, false);
        }
    }

    fn add(&mut self, kind: &str, label: Option<String>, is_asked: bool) {
        // Some labels do not tell what their field names.
        let rule = if is_asked && kind != "person" && self.chance(6) { "other" } else { kind };
        let label = label.unwrap_or_else(|| self.frames.text(&format!("label.{rule}"), self.rng));
        let is_person = kind == "person" && self.chance(70);
        self.fields.push(Field { kind: kind.into(), label, is_person, is_asked });
    }
}

fn is_place(kind: &str) -> bool {
    matches!(kind, "place" | "origin" | "destination")
}
