//! Finding the runs of words that could be values. The longest reading at each place wins, and
//! readings of equal length are all kept, for the fields to decide between.

mod amounts;
mod hints;
mod listed;
mod ranges;
mod whole;
mod withdrawal;

pub use hints::{certain_halves, hints};
pub use listed::is_everyday_choice;
pub use ranges::{is_range, lend_month, loose_period};
pub use whole::whole_reply;
pub use withdrawal::{replaces, withdrawn};

use super::{
    FieldId,
    found::Found,
    measures::Measures,
    names,
    reply::{Reply, Target},
    text::{Class::*, Run, Shape, Span},
    values::{Cursor, number, position::Position, when::When},
};

/// No moment has more words than this.
const LONGEST_MOMENT: usize = 24;

/// A run of words that could be a value, with each thing that it could be.
#[derive(Clone, Default)]
pub struct Mention {
    pub span: Span,
    /// The fields whose choice or shaped text it is. A name of several choices has no value.
    pub listed: Vec<(FieldId, Option<Found>)>,
    pub name: Option<names::Name>,
    pub when: Option<When>,
    pub number: Option<f64>,
    pub position: Option<Position>,
}

impl Mention {
    /// The first field whose choice or shaped text it is.
    pub fn listed_by(&self) -> Option<FieldId> {
        self.listed.first().map(|(field, _)| *field)
    }

    pub fn is_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    pub fn has_clock(&self) -> bool {
        self.when.is_some_and(|when| when.clock.is_some() && !when.is_present())
    }

    /// Whether it is a word such as "one" or "now", which is as often no value at all.
    pub fn is_weak(&self, reply: &Reply<'_>) -> bool {
        let article = self.number == Some(1.0) && reply.word(self.span.start).is(Article);
        (article && !self.is_listed()) || self.when.is_some_and(|when| when.is_present())
    }

    /// Whether a reading that ends at `end` is kept. A longer one drops those before it.
    fn admits(&mut self, end: usize) -> bool {
        if end > self.span.end {
            *self = Self { span: Span::new(self.span.start, end), ..Self::default() };
        }
        end == self.span.end
    }
}

pub fn find(reply: &Reply<'_>) -> Vec<Mention> {
    let (mut at, mut mentions) = (0, Vec::new());
    while at < reply.words.len() {
        let mention = read(reply, at);
        let next = mention.span.end.max(at + 1);
        // Where the reply was cut short, the last mention may be only a part of one.
        if mention.span.end > at && (reply.complete || at + LONGEST_MOMENT < reply.words.len()) {
            mentions.push(mention);
        }
        at = next;
    }
    ranges::complete(reply, mentions)
}

fn read(reply: &Reply<'_>, start: usize) -> Mention {
    let mut mention = Mention { span: Span::new(start, start), ..Mention::default() };
    if reply.word(start).is(Name) {
        let word = reply.word(start);
        let name = reply.names.found.iter().find(|name| name.start < word.end && word.start < name.end);
        return Mention { span: Span::word(start), name: name.copied(), ..mention };
    }
    for target in &reply.targets {
        if let Some((value, end)) = listed::find(reply, target, start)
            && mention.admits(end)
        {
            mention.listed.push((target.id, value));
        }
    }
    if !may_open_value(reply, start) {
        return mention;
    }
    let mut cursor = reply.cursor(start);
    cursor.words = reply.words.part(0, moment_limit(reply, start));
    if let Some(when) = When::parse(&mut cursor, reply.context.clock.now, reply.reader.parsers.date_order)
        && (when.has_day() || !reply.before(start).is(During))
        && mention.admits(cursor.at)
    {
        mention.when = Some(when);
    }
    cursor = reply.cursor(start);
    if let Some(position) = Position::parse(&mut cursor)
        && mention.admits(cursor.at)
    {
        mention.position = Some(position);
    }
    cursor.at = start;
    if let Some(number) = read_number(reply, &mut cursor) {
        // "2 heures" is a length as well as a time, and "2号" a position as well as a day.
        let as_long = cursor.at + 1 == mention.span.end && cursor.peek().is_any(&[Duration, Item]);
        if as_long || mention.admits(cursor.at) {
            mention.number = Some(number);
        }
    }
    mention
}

fn may_open_value(reply: &Reply<'_>, at: usize) -> bool {
    let (before, word) = (reply.before(at), reply.word(at));
    if word.is_digits() {
        // The digits of "B203" are no number.
        return !word.glued || before.shape != Shape::Letters || before.is_any(&[Money, Counter, Link, Item]);
    }
    // In "one night" and "两个晚上", the unit is no part of the day.
    !(word.is(Duration) && !word.is(Shift) && (before.is_numeral() || before.is_any(&[Counter, Article])))
}

fn read_number(reply: &Reply<'_>, cursor: &mut Cursor<'_>) -> Option<f64> {
    let (word, next) = (cursor.peek(), cursor.look(1));
    // To a list of choices, "1,3" is two positions.
    let in_list = next.is_sign(b",") && reply.focus().is_some_and(|focus| focus.field.multiple);
    let highest_rating = reply.focus().and_then(|focus| focus.highest_rating());
    if let Some(stars) = highest_rating.and_then(|_| cursor.attempt(amounts::drawn_stars)) {
        return Some(stars);
    }
    if let Some(people) = cursor.attempt(amounts::speaker_with_companions) {
        return Some(people);
    }
    if !in_list && let Some(number) = number::cardinal(cursor) {
        if highest_rating
            .and_then(|highest| cursor.attempt(|cursor| amounts::out_of(cursor, highest)))
            .is_some()
        {
            return Some(number);
        }
        let counts_cents = |target: &Target<'_>| target.profile.label.has(&[Cents]);
        let is_money = reply.wants(Measures::MONEY) && !reply.targets.iter().any(counts_cents);
        if let Some(size) = cursor.eat(|word| word.cents().filter(|_| is_money && !word.is(Duration))) {
            return Some(number * f64::from(size) / 100.0);
        }
        return Some(cursor.attempt(|cursor| amounts::with_cents(cursor, number)).unwrap_or(number));
    }
    cursor.advance();
    if word.is(Nothing) {
        let alone = reply.words.is_only(&[Neutral, Polite, Break, Nothing]);
        return (alone && reply.focus()?.profile.takes_number).then_some(0.0);
    }
    let is_one = word.is(Alone) || (word.is(Article) && next.is_countable());
    if is_one { Some(1.0) } else { word.small_number().map(f64::from) }
}

/// Where a moment must stop, so as not to swallow a choice such as "Monday" or "Morning" that no field
/// of dates or times could take instead.
fn moment_limit(reply: &Reply<'_>, start: usize) -> usize {
    let reach = reply.words.len().min(start + LONGEST_MOMENT);
    let is_choice = |at: &usize| {
        let word = reply.word(*at);
        let has_no_field = (word.is_any(&[Weekday, Day]) && !reply.wants(Measures::DATE))
            || (word.is(Period) && !reply.wants(Measures::TIME));
        has_no_field
            && reply.targets.iter().any(|target| target.choices(reply).find(&reply.words, *at).is_some())
    };
    let lists = reply.targets.iter().any(|target| target.field.has_enum());
    lists.then(|| (start..reach).find(is_choice)).flatten().unwrap_or(reach)
}
