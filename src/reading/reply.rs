//! One reply, with all that bears on its meaning.

use std::cell::OnceCell;

use super::{
    Command, Context, FieldId, Item, Phase, Range, Reader, items,
    measures::Measures,
    mentions::{self, Mention},
    names::{self, Names},
    profile::{Keeps, Profile, roles_in},
    text::{Block, Class, Run, Sense, Senses, Span, Strength, Word},
    values::{Cursor, choices::Choices, slots},
    window,
};
use crate::{
    flow::{Field, FieldType},
    json::Value,
    moment::Moment,
};

/// A longer reply is never wholly accounted for, so the rest of it is not worth the time.
const MOST_TOKENS: usize = 300;

pub struct Reply<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// Whether the words are all of the text.
    pub complete: bool,
    pub mentions: Vec<Mention>,
    pub targets: Vec<Target<'a>>,
    pub reader: &'a Reader,
    pub context: &'a Context<'a>,
    /// How surely it changes an earlier answer, if there is any sign of that.
    pub corrects: Option<Strength>,
    /// The item of a list that it names, to whose fields all its values go.
    pub item: Option<Item>,
    pub names: Names,
    /// Its wish for a stretch of the day.
    pub window: Option<Command>,
    question: OnceCell<Vec<Word>>,
}

/// A field, as it stands for this reply.
pub struct Target<'a> {
    pub id: FieldId,
    pub field: &'a Field,
    pub profile: &'a Profile,
    pub range: &'a Range,
    /// The value that it already has.
    pub held: Option<&'a Value>,
    /// See [`super::FieldContext::answered`].
    pub answered: Option<u32>,
    /// Whether it belongs to an earlier step.
    pub is_earlier: bool,
    pub item: Option<Item>,
    /// Whether the open question asks for it.
    pub asked: bool,
    pub in_focus: bool,
    slots: OnceCell<Vec<Moment>>,
}

impl<'a> Reply<'a> {
    /// A reply with its mentions, as its single words give them.
    pub fn new(reader: &'a Reader, text: &'a str, context: &'a Context<'a>) -> Self {
        let mut words = Vec::with_capacity(24);
        let complete = reader.parsers.lexicon.cut_around(text, &star_in(text), MOST_TOKENS, &mut words);
        let asked = if context.phase == Phase::Asking { context.asked.as_slice() } else { &[] };
        let fields = reader.fields.iter().zip(&reader.profiles).zip(&context.fields);
        let targets: Vec<Target<'a>> = (fields.enumerate())
            .map(|(index, ((field, profile), standing))| Target {
                id: FieldId(index),
                field,
                profile,
                range: &standing.range,
                held: standing.held.as_ref(),
                answered: standing.answered,
                is_earlier: standing.is_earlier,
                item: standing.item,
                asked: asked.contains(&FieldId(index)),
                slots: OnceCell::new(),
                in_focus: asked.first() == Some(&FieldId(index)),
            })
            .collect();
        let corrects = correction_in(&words, &targets).filter(|strength| match context.phase {
            Phase::Opening => false,
            Phase::Asking => true,
            // Every reply to the summary may correct. Only "I meant" is about the last answer.
            Phase::Confirming => *strength == Strength::Certainly,
        });
        let reply = Self {
            text,
            words,
            complete,
            mentions: Vec::new(),
            targets,
            reader,
            context,
            corrects,
            item: None,
            names: Names::default(),
            window: None,
            question: OnceCell::new(),
        };
        reply.with_mentions()
    }

    /// The reply once the words of each name, and those that point at an item of a list or give a window,
    /// count as one.
    pub fn with_names(mut self) -> Self {
        static NAME: Senses = Senses::only(&Sense::Name);
        static NEUTRAL: Senses = Senses::only(&Sense::Neutral);
        let mut blocks = star_in(self.text);
        if let Some((item, span)) = items::named(&self) {
            self.item = Some(item);
            blocks.push(Block { bytes: self.bytes(span), senses: &NEUTRAL });
        }
        if let Some((window, span)) = window::find(&self) {
            self.window = Some(window);
            blocks.extend(span.map(|span| Block { bytes: self.bytes(span), senses: &NEUTRAL }));
        }
        self.names = names::find(&self, &blocks);
        if blocks.is_empty() && self.names.found.is_empty() {
            return self;
        }
        blocks
            .extend(self.names.found.iter().map(|name| Block { bytes: name.start..name.end, senses: &NAME }));
        self.reader.parsers.lexicon.cut_around(self.text, &blocks, MOST_TOKENS, &mut self.words);
        self.with_mentions()
    }

    fn with_mentions(mut self) -> Self {
        self.mentions.clear();
        self.mentions = mentions::find(&self);
        mentions::lend_month(&mut self);
        // "Not 2, 3" corrects the answer that is 2.
        let withdraws =
            |target| self.mentions.iter().any(|mention| mentions::replaces(&self, mention, target));
        if self.targets.iter().any(withdraws) {
            self.corrects = self.corrects.max(Some(Strength::Likely));
        }
        self
    }

    /// The bytes of the text that a run of words covers.
    pub fn bytes(&self, span: Span) -> std::ops::Range<usize> {
        self.word(span.start).start..self.before(span.end).end
    }

    /// The words that lie, in whole or in part, within some bytes of the text.
    pub fn span_of(&self, bytes: std::ops::Range<usize>) -> Span {
        let start = self.words.partition_point(|word| word.end <= bytes.start);
        Span::new(start, self.words.partition_point(|word| word.start < bytes.end))
    }

    /// Whether a field may take its values: any may, unless it names an item of a list.
    pub fn admits(&self, target: &Target<'_>) -> bool {
        self.item.is_none() || target.item == self.item
    }

    /// Whether it says that it changes something.
    pub fn is_marked_as_change(&self) -> bool {
        self.corrects.is_some() || self.has(&[Class::Change])
    }

    /// Whether the field in focus may keep all of a sentence.
    pub fn awaits_sentence(&self) -> bool {
        self.focus()
            .is_some_and(|focus| matches!(focus.profile.keeps, Some(Keeps::Sentence | Keeps::NameOrSentence)))
    }

    pub fn word(&self, at: usize) -> &Word {
        self.words.at(at)
    }

    /// The word before the one at `at`.
    pub fn before(&self, at: usize) -> &Word {
        self.words.before(at)
    }

    pub fn has(&self, classes: &[Class]) -> bool {
        self.words.has(classes)
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.words.len())
    }

    /// The visitor's own text for a run of words.
    pub fn written(&self, span: Span) -> &'a str {
        self.text.get(self.bytes(span)).unwrap_or_default()
    }

    pub fn cursor(&self, at: usize) -> Cursor<'_> {
        self.reader.parsers.cursor(&self.words, at)
    }

    /// The mention that the word at `at` is part of.
    pub fn mention_at(&self, at: usize) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.span.contains(at))
    }

    /// Whether a mention names a time of day.
    pub fn has_clock(&self) -> bool {
        self.mentions.iter().any(Mention::has_clock)
    }

    pub fn is_confirming(&self) -> bool {
        self.context.phase == Phase::Confirming
    }

    pub fn is_opening(&self) -> bool {
        self.context.phase == Phase::Opening
    }

    pub fn target(&self, id: FieldId) -> Option<&Target<'a>> {
        self.targets.get(id.0)
    }

    pub fn focus(&self) -> Option<&Target<'a>> {
        self.targets.iter().find(|target| target.in_focus)
    }

    pub fn awaits_free_text(&self) -> bool {
        self.focus().is_some_and(|focus| focus.field.takes_any_text())
    }

    pub fn awaits_boolean(&self) -> bool {
        self.focus().is_some_and(Target::is_boolean)
    }

    /// Whether the reply may be changing this field's answer.
    pub fn may_correct(&self, target: &Target<'_>) -> bool {
        (self.corrects.is_some() || self.item.is_some()) && target.answered.is_some()
    }

    /// Whether a field holds all of these measures.
    pub fn wants(&self, measures: Measures) -> bool {
        self.targets.iter().any(|target| target.profile.measures.contains(measures))
    }

    /// The words of the question, which most replies are read without.
    pub fn question(&self) -> &[Word] {
        self.question.get_or_init(|| self.reader.parsers.lexicon.words(self.context.question))
    }

    /// Whether the question speaks of a field, by its label or by its role.
    pub fn question_names(&self, target: &Target<'_>) -> bool {
        let question = self.question();
        roles_in(question).intersects(target.profile.roles)
            || (0..question.len()).any(|at| target.profile.is_named_by(question, at))
    }
}

/// A reply that opens with its one asterisk corrects the one before it: "*Novak".
fn star_in(text: &str) -> Vec<Block> {
    static CORRECTS: Senses = Senses::only(&Sense::Corrects(Strength::Certainly));
    let is_starred = text.strip_prefix('*').is_some_and(|rest| !rest.contains('*') && !rest.is_empty());
    is_starred.then_some(Block { bytes: 0..1, senses: &CORRECTS }).into_iter().collect()
}

/// The field that the visitor answered, or tried to, most recently.
pub fn last_answered<'t, 'a>(targets: &'t [Target<'a>]) -> Option<&'t Target<'a>> {
    targets.iter().filter(|target| target.answered.is_some()).max_by_key(|target| target.answered)
}

/// Two signs that each possibly correct make it likely: "sorry, make it 3".
fn correction_in(words: &[Word], targets: &[Target<'_>]) -> Option<Strength> {
    let last = last_answered(targets)?;
    let awaits_boolean = targets.iter().any(|target| target.asked && target.is_boolean());
    let first = words.skip(0, &[Class::Polite, Class::Break, Class::Neutral]);
    let is_no = words.at(first).is(Class::No)
        || (words.at(first).is(Class::Not) && words.at(first + 1).is(Class::Break));
    let opens_with_no = is_no && !awaits_boolean && !last.is_boolean();
    let signs = words.iter().filter_map(Word::corrects).chain(opens_with_no.then_some(Strength::Possibly));
    signs.reduce(|one, other| one.max(other).max(Strength::Likely))
}

impl Target<'_> {
    pub fn is_boolean(&self) -> bool {
        self.field.kind == FieldType::Boolean
    }

    /// The top of its scale, if it is a rating.
    pub fn highest_rating(&self) -> Option<f64> {
        self.field.scale.as_ref().and(self.range.max.as_ref()?.as_f64())
    }

    /// Whether it holds any of these measures.
    pub fn holds(&self, measures: Measures) -> bool {
        self.profile.measures.intersects(measures)
    }

    /// The names of its choices.
    pub fn choices(&self, reply: &Reply<'_>) -> &Choices {
        let index = || Choices::new(self.field, &self.profile.label, reply.reader.parsers.lexicon);
        self.profile.choices.get_or_init(index)
    }

    /// The moment that each of its choices stands for.
    pub fn slots(&self, reply: &Reply<'_>) -> &[Moment] {
        let slot = |choice| slots::moment_of(choice, reply.reader.parsers, reply.context.clock.now);
        self.slots.get_or_init(|| self.field.choices().iter().map(slot).collect())
    }

    /// The moment that it has, which has neither half if it has none.
    pub fn held_moment(&self) -> Moment {
        self.held.and_then(Moment::in_value).unwrap_or_default()
    }
}
