//! Whole or nothing: a value is in doubt if something that was not read touches it, or may belong to it.

use super::Rest;
use crate::{
    flow::Format,
    reading::{
        Veto,
        found::Found,
        names,
        placing::{Placed, counts_people},
        profile::Keeps,
        text::{Class::*, Run, Shape, Span},
        values::{clock::Certainty, shape},
        veto::Fired,
    },
};

/// A veto for each value that may be only a part of what was meant. `fired` are the vetoes so far.
pub(super) fn find(rest: &Rest<'_>, fired: &[Fired]) -> Vec<Fired> {
    let around = Surroundings { rest, fired };
    let doubted = rest.values.iter().filter(|placed| around.puts_in_doubt(placed));
    doubted.map(|placed| Veto::PartOfMore.at(placed.span).on(placed.target.id)).collect()
}

struct Surroundings<'r, 'a> {
    rest: &'r Rest<'a>,
    fired: &'r [Fired],
}

impl Surroundings<'_, '_> {
    fn puts_in_doubt(&self, placed: &Placed<'_>) -> bool {
        let reply = self.rest.reply;
        let span = self.with_unit(placed.span);
        let neighbours =
            [span.start.wrapping_sub(1), span.end + usize::from(reply.word(span.end).is_sign(b"("))];
        let is_touched =
            |by: &dyn Fn(usize) -> bool| neighbours.iter().any(|at| self.is_unread(*at) && by(*at));
        let is_sign = |at: usize| matches!(reply.word(at).shape, Shape::Sign(_));
        match placed.found {
            Found::Name(..) => {
                placed.target.profile.keeps == Some(Keeps::Person) && self.is_in_unread_sentence(span)
            }
            Found::Truth(truth) => is_touched(&is_sign) || (truth && self.has_condition(span)),
            Found::Choice(_) | Found::EveryChoice | Found::Nothing => {
                // "I hate the terrace" and "far from the terrace" do not pick it.
                is_touched(&|at| is_sign(at) || self.goes_on_as_a_name(span, at))
                    || self.has_unread_lead(span, &|_| true)
            }
            Found::Shaped(_) => {
                let is_part = |at: usize| !reply.word(at).is_unknown() || self.is_glued_to(span, at);
                let goes_on = match placed.target.field.format {
                    Some(Format::Phone) => {
                        reply.before(span.start).symbol().is_some_and(|sign| sign != '@')
                            || self.has_unread(&|at| reply.word(at).is_numeral())
                            || shape::runs_on(reply.written(placed.span))
                    }
                    Some(Format::Url) => {
                        self.is_unread(span.end) || self.is_cut_at_sign(span) || self.has_loose_ending(span)
                    }
                    Some(Format::Email) => self.has_loose_start(span) || self.has_loose_ending(span),
                    _ => false,
                };
                goes_on
                    || self.is_opposed(span)
                    || is_touched(&is_part)
                    || self.is_in_run(span, placed.target.field.format != Some(Format::Phone))
            }
            Found::Number(_) => {
                // The people beside "my wife and I" may be more of the party.
                let has_companions = reply.words.of(span).has(&[Companion]);
                is_touched(&|at| at == span.end || !reply.word(at).is_unknown())
                    || self.is_in_run(span, false)
                    || (counts_people(placed.target) && self.rest.words.has(&[Uncounted]))
                    || self.has_stray_letter(span)
                    // "At each table 4 people".
                    || self.has_unread_lead(span, &|at| reply.word(at).is(Qualifier))
                    || self.has_unread(&|at| has_companions || self.is_of_an_amount(at))
            }
            Found::Moment(_) | Found::Either(_) => {
                // "The day after 9 May", "le lendemain du 20 mars".
                let lead = reply.words.skip_back(span.start, &[Of, From, The]).wrapping_sub(1);
                is_touched(&|_| true)
                    || self.has_unread_setting(placed)
                    || (self.is_unread(lead) && reply.words.part(lead, span.start).has(&[Of, From]))
                    || self.is_in_run(span, false)
                    || self.has_unread(&|at| !span.contains(at) && self.may_be_of_moment(placed, at))
            }
        }
    }

    /// A value's words, with its unit and whatever else was read with it.
    fn with_unit(&self, span: Span) -> Span {
        let is_its_own =
            |at: usize| self.rest.words.at(at).is(Placed) && self.rest.reply.mention_at(at).is_none();
        let start = (0..span.start).rev().take_while(|at| is_its_own(*at)).last().unwrap_or(span.start);
        let end = (span.end..).find(|at| !is_its_own(*at)).unwrap_or(span.end);
        Span::new(start, end)
    }

    /// Whether the word at `at` is unknown, or in a mention that no field took.
    fn is_unread(&self, at: usize) -> bool {
        let leaves_unread = |veto| matches!(veto, Veto::UnknownWords | Veto::NoField | Veto::NotACount);
        self.fired.iter().any(|fired| leaves_unread(fired.veto) && fired.span.contains(at))
    }

    fn has_unread(&self, test: &dyn Fn(usize) -> bool) -> bool {
        self.rest.reply.whole().places().any(|at| self.is_unread(at) && test(at))
    }

    /// Whether the word is a number or a unit, and not part of a code or a moment.
    fn is_of_an_amount(&self, at: usize) -> bool {
        let (reply, word) = (self.rest.reply, self.rest.reply.word(at));
        match reply.mention_at(at) {
            Some(mention) => mention.when.is_none() && mention.number.is_some(),
            None => {
                word.is_unit()
                    || word.is_any(&[Scale, Times, Cents, Half, Fraction])
                    || (word.is_digits() && !self.is_in_code(at))
            }
        }
    }

    /// Whether an unread word, wherever it stands, may be a part of a moment.
    fn may_be_of_moment(&self, placed: &Placed<'_>, at: usize) -> bool {
        let (reply, word) = (self.rest.reply, self.rest.reply.word(at));
        let when = reply.mention_at(placed.span.start).and_then(|mention| mention.when).unwrap_or_default();
        // In "at Easter, the 26th", any word before the day may say which month it is in.
        let lacks_month = when.day.day.is_some() && when.day.is_loose() && when.day.weekday.is_none();
        let counts_other = reply
            .mention_at(at)
            .is_some_and(|mention| reply.word(mention.span.end).is_any(&[Person, Noun, Seat, Unit, Counter]));
        let is_near = lacks_month || word.is(Duration) || self.is_beside(placed.span, at);
        word.is_any(&[Month, MonthMark, Weekday, Meridiem, Calendar])
            || (self.is_of_an_amount(at) && is_near && !counts_other && !word.is(Unit))
            || (lacks_month && word.is_unknown() && at < placed.span.start)
            || (when.clock.is_some() && self.may_be_zone(at))
    }

    /// Whether nothing but signs, small words and other numerals lies between a word and a value.
    fn is_beside(&self, span: Span, at: usize) -> bool {
        let between = self.rest.reply.words.part((at + 1).min(span.end), at.max(span.start));
        between.iter().all(|word| word.is_punctuation() || word.is_any(&[Link, Or]) || word.is_numeral())
    }

    /// "CET", "Tokyo time", "伦敦时间".
    fn may_be_zone(&self, at: usize) -> bool {
        let reply = self.rest.reply;
        let written = reply.written(Span::word(at));
        let is_initials =
            written.len() <= 4 && written.ends_with(['T', 'C']) && !written.contains(char::is_lowercase);
        let is_place = reply.word(at).shape == Shape::Ideographs || written.starts_with(char::is_uppercase);
        let leads_time = is_place && reply.word(reply.words.skip(at + 1, &[About])).is(Time);
        let follows_time = reply.before(reply.words.skip_back(at, &[Of])).is(Time);
        reply.word(at).is_unknown() && (is_initials || leads_time || follows_time)
    }

    fn is_in_code(&self, at: usize) -> bool {
        self.rest.reply.word(at).glued && self.rest.reply.before(at).shape == Shape::Letters
    }

    /// Whether no space parts a neighbour in letters or digits from the value.
    fn is_glued_to(&self, span: Span, at: usize) -> bool {
        let reply = self.rest.reply;
        reply.word(at).is_alphanumeric() && reply.word(at.max(span.start)).glued
    }

    /// Whether a neighbour makes a longer name of a choice, by a hyphen or by a capital: "New York".
    fn goes_on_as_a_name(&self, span: Span, at: usize) -> bool {
        let reply = self.rest.reply;
        let has_capital = |at: usize| reply.written(Span::word(at)).starts_with(char::is_uppercase);
        self.is_glued_to(span, at)
            || (has_capital(at) && has_capital(span.start) && reply.word(at).is_unknown())
    }

    /// Whether a sign with no space around it joins the value to more digits, or also to `letters`.
    fn is_in_run(&self, span: Span, letters: bool) -> bool {
        let reply = self.rest.reply;
        let joins = |edge: usize, sign: usize, beyond: usize| {
            let word = reply.word(beyond);
            let is_more = word.is_digits() || (letters && word.shape == Shape::Letters);
            let is_read = self.rest.values.iter().any(|placed| self.with_unit(placed.span).contains(beyond));
            let is_label = reply.word(sign).is_sign(b":") && beyond < sign;
            matches!(reply.word(sign).shape, Shape::Sign(_))
                && !(reply.word(edge).shape == Shape::Ideographs && self.is_in_code(beyond))
                && reply.word(sign).glued
                && reply.word(sign.wrapping_add(1)).glued
                && is_more
                && !is_read
                && !is_label
        };
        joins(span.start, span.start.wrapping_sub(1), span.start.wrapping_sub(2))
            || joins(span.end - 1, span.end, span.end + 1)
    }

    /// Whether a sign that ends no sentence follows a link with no space.
    fn is_cut_at_sign(&self, link: Span) -> bool {
        let next = self.rest.reply.word(link.end);
        next.glued && next.is_punctuation() && !next.is(Break) && !next.is_sign(b")\"'")
    }

    /// "o' brien@example.org": a stray space after a sign, in the first part of an address.
    fn has_loose_start(&self, address: Span) -> bool {
        self.rest.reply.before(address.start).is_sign(b"'-") && self.is_unread(address.start.wrapping_sub(2))
    }

    /// "jo@example.co. uk": a stray space before the last part of an address.
    fn has_loose_ending(&self, address: Span) -> bool {
        let reply = self.rest.reply;
        let has_dot = reply.word(address.end).is_sign(b".");
        let at = address.end + usize::from(has_dot);
        let ending = reply.written(Span::word(at));
        let is_short =
            (2..=4).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_last = reply.words.skip(at + 1, &[Break, Polite]) == reply.words.len();
        is_short
            && !reply.word(at).is(Polite)
            && ((has_dot && is_last) || (self.is_unread(at) && (has_dot || is_last)))
    }

    /// Whether a word before a value, in its clause, was not read and passes `test`.
    fn has_unread_lead(&self, span: Span, test: &dyn Fn(usize) -> bool) -> bool {
        let clause = (0..span.start).rev().take_while(|at| !self.rest.words.at(*at).is_joint());
        clause.into_iter().any(|at| self.is_unread(at) && test(at))
    }

    /// "7:30 in the eve", "9 am in Chicago": what follows a time may be a part of the day, or a zone.
    fn has_unread_setting(&self, placed: &Placed<'_>) -> bool {
        let reply = self.rest.reply;
        let Some(when) = reply.mention_at(placed.span.start).and_then(|mention| mention.when) else {
            return false;
        };
        let at = reply.words.skip(placed.span.end, &[Link]);
        let is_open =
            when.clock.is_some_and(|clock| clock.certainty != Certainty::Certain && when.period.is_none());
        let is_place =
            reply.before(at).is(Within) && reply.written(Span::word(at)).starts_with(char::is_uppercase);
        when.clock.is_some() && self.is_unread(at) && !reply.before(at).is(Break) && (is_open || is_place)
    }

    /// "2 M": a single letter after a number may be its scale, though it is a harmless word elsewhere.
    fn has_stray_letter(&self, span: Span) -> bool {
        let (letter, next) = (self.rest.words.at(span.end), self.rest.reply.word(span.end + 1));
        let is_last = next.shape == Shape::Edge || next.is(Break) || next.is_unit();
        letter.shape == Shape::Letters
            && letter.end - letter.start == 1
            && letter.is(Neutral)
            && (letter.glued || is_last)
    }

    /// Whether a person's name has unread words in its own clause, and nothing introduces it as a name.
    fn is_in_unread_sentence(&self, name: Span) -> bool {
        let reply = self.rest.reply;
        (!names::is_introduced(reply, name) && self.has_unread_lead(name, &|_| true))
            || (self.is_unread(name.end) && reply.word(name.end).shape == Shape::Letters)
    }

    /// "jo@example.com but with .org": a "but" comes next, and what follows it was not read.
    fn is_opposed(&self, value: Span) -> bool {
        let next = self.rest.reply.words.skip(value.end, &[Break]);
        self.rest.reply.word(next).is(But) && self.has_unread(&|at| at > next)
    }

    /// "Yes, but not by phone": what follows a yes limits it.
    fn has_condition(&self, yes: Span) -> bool {
        let reply = self.rest.reply;
        let opposes = |fired: &Fired| fired.veto == Veto::UnfinishedBut && fired.span.start >= yes.start;
        let limits = |at: usize| {
            let is_followed = reply.words.skip(at + 1, &[Break, Polite]) < reply.words.len();
            reply.word(at).is(Limit) && (is_followed || self.has_unread(&|_| true))
        };
        let is_alone = self.rest.values.len() == 1
            && reply.word(reply.words.skip(yes.start, &[Polite, Break])).is_any(&[Yes, Sure, Good]);
        self.fired.iter().any(opposes) || (is_alone && (yes.start + 1..reply.words.len()).any(limits))
    }
}
