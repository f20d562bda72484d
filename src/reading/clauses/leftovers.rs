//! Accounting for the words that are no values. Each must be harmless, or an echo.

use super::Rest;
use crate::reading::{
    Veto,
    found::Found,
    measures::Measures,
    mentions::is_everyday_choice,
    placing::{Placed, counts_people},
    profile::echoes,
    reply::Target,
    text::{
        Class::{self, *},
        People, Run, Shape, Span, Word,
    },
    veto::Fired,
};

/// Words that need no echo. Those that agree, refuse, negate or doubt are weighed apart.
const HARMLESS: &[Class] = &[
    Placed,
    Neutral,
    Polite,
    Break,
    Filler,
    Want,
    Have,
    And,
    But,
    With,
    For,
    From,
    To,
    Change,
    Corrects,
    Request,
    Propose,
    QuestionMark,
    Yes,
    Good,
    Sure,
    Content,
    No,
    Bad,
    Not,
    Without,
    Counter,
    Quantity,
    Item,
    Or,
    Doubt,
    If,
];

/// Words that are harmless unless they could be the value of something.
const THINGS: &[Class] = &[Noun, Seat, Start, End, Depart, Arrive];

/// What changes the meaning of a value that it stands beside.
const QUALIFYING: &[Class] =
    &[Qualifier, Fraction, Half, Minus, Later, Moves, Shift, Past, Instead, Times, Point];

/// A veto for each run of words that may mean something. `names_field` says that the reply asks for a field
/// to be changed.
pub(super) fn find(rest: &Rest<'_>, clauses: &[Span], names_field: bool) -> Vec<Fired> {
    let reply = rest.reply;
    let mut vetoes: Vec<Fired> = Vec::new();
    for clause in clauses {
        let words = rest.words.of(*clause);
        // What follows "and" is one thing more, unless a value comes with it.
        let is_added = words.at(0).is(And) && !words.has(&[Placed]);
        for (at, word) in clause.places().zip(words) {
            // Beside a yes, "a taxi" asks for something that the summary does not have.
            let is_new = reply.is_confirming() && rest.values.is_empty() && reply.before(at).is(Article);
            let veto = match word.is_any(THINGS) || word.person() == Some(People::Anyone) {
                true if is_added || is_new => Veto::UnknownWords,
                true if may_be_free_text(rest, word) => Veto::MayBeFreeText,
                false if word.is_any(&[NameWord, NameLead]) && !reply.names.found.is_empty() => continue,
                false if !word.is_any(HARMLESS) => Veto::UnknownWords,
                // "×" is harmless only as the times of a number.
                false
                    if word.is(Counter)
                        && word.shape == Shape::Sign('×')
                        && !reply.words.iter().any(Word::is_numeral) =>
                {
                    Veto::UnknownWords
                }
                _ if word.is(Filler) && is_everyday_choice(reply, at) => Veto::EverydayChoice,
                _ => continue,
            };
            match vetoes.last_mut() {
                _ if is_echo(rest, at, names_field) => {}
                Some(last) if last.veto == veto && last.span.end == at => last.span.end += 1,
                _ => vetoes.push(veto.at(Span::word(at))),
            }
        }
    }
    vetoes
}

/// The vetoes of words that put a value beside them in doubt.
pub(super) fn beside_values(rest: &Rest<'_>, clauses: &[Span], leftovers: &[Fired]) -> Vec<Fired> {
    let is_left = |at: usize| leftovers.iter().any(|fired| fired.span.contains(at));
    let mut vetoes = Vec::new();
    for placed in &rest.values {
        let Some(clause) = clauses.iter().find(|clause| clause.contains(placed.span.start)) else { continue };
        let words = &rest.words;
        let (start, end) = (
            words.skip_back(placed.span.start, &[Placed, Neutral]),
            words.skip(placed.span.end, &[Placed, Link]),
        );
        let qualifies = |at: usize| {
            is_left(at)
                && clause.contains(at)
                && (words.at(at).is_any(QUALIFYING)
                    || matches!(words.at(at).shape, Shape::Sign(sign) if sign.is_ascii()))
        };
        // "Four people are vegan", "four people have cancelled".
        let predicate = words.skip(placed.span.end, &[Placed, Neutral]);
        let has_verb = words.part(placed.span.end, predicate).has(&[Copula]) || words.at(predicate).is(Have);
        let is_described = has_verb && (predicate..clause.end).any(is_left);
        let is_text = matches!(placed.found, Found::Shaped(_) | Found::Name(..));
        let is_part = is_part_of_more(rest, placed, start);
        if !is_text && (is_part || qualifies(start.wrapping_sub(1)) || qualifies(end)) {
            vetoes.push(Veto::Qualified.at(placed.span));
        } else if is_described {
            vetoes.push(Veto::Described.at(placed.span));
        } else if placed.target.holds(Measures::MOMENT) && clause.places().any(|at| owns_something(rest, at))
        {
            vetoes.push(Veto::OtherPlans.at(placed.span));
        } else if counts_people(placed.target) {
            let others = other_people(rest, placed, clauses, &is_left);
            vetoes.extend(others.map(|span| Veto::OtherPeople.at(span).on(placed.target.id)));
        }
    }
    vetoes
}

/// "Three days from Tuesday" is not Tuesday, unless a field takes the days; and "for 1h30" is not an hour.
fn is_part_of_more(rest: &Rest<'_>, placed: &Placed<'_>, start: usize) -> bool {
    let reply = rest.reply;
    let is_length = |placed: &Placed<'_>| reply.word(placed.span.end).is(Duration);
    let counts_from_it = reply.before(start).is(From) && reply.before(start.saturating_sub(1)).is(Duration);
    let after_unit = reply.word(placed.span.end + 1);
    (counts_from_it && !rest.values.iter().any(is_length))
        || (is_length(placed) && after_unit.glued && after_unit.is_digits())
}

/// "I have a meeting on Friday" may be why Friday will not do.
fn owns_something(rest: &Rest<'_>, at: usize) -> bool {
    let next = rest.reply.word(at + 1);
    let is_thing = (next.is(Article) || next.shape == Shape::Ideographs) && !rest.words.at(at + 1).is(Placed);
    let is_asked = rest.words.at(at).is(QuestionVerb) || rest.reply.has(&[QuestionMark]);
    rest.words.at(at).is(Have) && is_thing && !is_asked && !rest.reply.before(at).is(To)
}

/// Where "two adults and a child" or "my wife and two friends" names those that its number leaves out.
fn other_people(
    rest: &Rest<'_>,
    count: &Placed<'_>,
    clauses: &[Span],
    is_left: &dyn Fn(usize) -> bool,
) -> Option<Span> {
    let reply = rest.reply;
    let is_other_count = |at: &usize| {
        let number = reply.words.skip_back(*at, &[Counter]).wrapping_sub(1);
        let is_placed = rest.values.iter().any(|placed| placed.span.contains(number));
        reply.word(*at).is(Person)
            && reply.mention_at(number).is_some_and(|mention| mention.number.is_some())
            && !is_placed
    };
    let index = clauses.iter().position(|clause| clause.contains(count.span.start))?;
    let is_a_few_words = |clause: &&Span| clause.len() <= 4 && clause.places().any(is_left);
    let before = clauses.get(index.wrapping_sub(1)).filter(|_| reply.before(count.span.start).is(And));
    let after = clauses.get(index + 1).filter(|clause| reply.word(clause.start).is(And));
    let counted = (1..reply.words.len()).find(is_other_count).map(Span::word);
    counted.or(before.into_iter().chain(after).find(is_a_few_words).copied())
}

/// Whether an opening message only greets, or asks for what the flow does anyway.
pub(super) fn says_nothing(rest: &Rest<'_>) -> bool {
    let asks = rest.words.is_only(&[Neutral, Polite, Break, Want, Filler, Request, QuestionMark, Noun, Seat]);
    let is_empty = rest.words.is_only(&[Neutral, Polite, Break])
        || (asks && !rest.reply.targets.iter().any(takes_everyday_words));
    rest.reply.is_opening() && is_empty
}

/// Whether a field's value could be an everyday noun, which a name or a place cannot.
fn takes_everyday_words(target: &Target<'_>) -> bool {
    let is_proper = target.profile.holds_a_name() && target.profile.label.has(&[Proper]);
    target.field.takes_any_text()
        && !target.field.verbatim
        && !target.is_earlier
        && !is_proper
        && !target.profile.label.has(&[Phone, Email])
}

fn may_be_free_text(rest: &Rest<'_>, thing: &Word) -> bool {
    let has_kinds = thing.is(Noun) && !thing.is(Seat);
    let is_open = |target: &Target<'_>| {
        (target.asked && !rest.has_value(target))
            || (rest.reply.is_opening() && target.field.required)
            || (has_kinds && target.held.is_none() && target.profile.label.has(&[Kind]))
    };
    rest.reply.targets.iter().any(|target| takes_everyday_words(target) && is_open(target))
}

/// Whether a word comes from a field that got a value, or from the question.
fn is_echo(rest: &Rest<'_>, at: usize, names_field: bool) -> bool {
    let (reply, word) = (rest.reply, rest.words.at(at));
    if word.is_any(&[Mind, Instead]) || word.is_digits() {
        return false;
    }
    // A field may be named with no value, to have it changed.
    let names_only = names_field || (reply.is_confirming() && rest.values.is_empty());
    let (mut names_another, mut is_described, mut question_suggests) = (false, false, false);
    for target in &reply.targets {
        let in_label = echoes(&target.profile.label, &reply.words, at);
        if (names_only || rest.has_value(target)) && (in_label || target.holds(Measures::of(word))) {
            return true;
        }
        // "My phone is 12" is not about the field that would take 12.
        names_another |= in_label;
        is_described |= rest.has_value(target) && echoes(&target.profile.description, &reply.words, at);
        // A question may hold answers: to a free-text field, or as the other half of an "or".
        question_suggests |= target.asked
            && ((target.field.takes_any_text() && !rest.has_value(target))
                || (target.is_boolean() && reply.question().has(&[Or])));
    }
    // So does the summary, whose words a correction may swap about.
    question_suggests |= reply.is_confirming() && reply.has(&[No, Not, Bad, Change]);
    let is_plain = word.is_countable()
        || !Measures::of(word).is_empty()
        || word.is_any(THINGS)
        || word.is_any(&[Add, Activity, Proper, Talk, Human, Remove, Unavailable]);
    let is_asked = || !question_suggests && echoes(reply.question(), &reply.words, at);
    is_plain && !names_another && (is_described || (word.is(Order) && !word.is_any(THINGS)) || is_asked())
}
