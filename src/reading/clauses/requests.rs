//! Replies that are no answer: quitting, skipping, going back, asking for a person, and asking a question.

use super::{has_only, split};
use crate::reading::{
    Check, Command, faq, fold,
    measures::Measures,
    profile::echoes,
    reply::Reply,
    text::{
        Class::{self, *},
        Run, Span, StopUse, Word,
    },
};

/// What any request may be made of, besides its own word.
const ASKING: &[Class] = &[Want, Request, Propose, QuestionMark, Now, Corrects];

/// What the whole of a reply asks for, if it is one request.
pub fn whole_request(reply: &Reply<'_>) -> Option<Vec<Command>> {
    let command = request(reply)?;
    let words = &reply.words;
    let is_explicit = words.has(&[Talk, Want, Request, Propose]);
    match (command, reply.focus()) {
        // "An employee" may answer "Who was hurt?", and "somebody" may answer "Was anyone hurt?".
        (Command::Handoff, Some(focus)) if !is_explicit && focus.field.is_free_text() => {
            let hand_over = Command::IfDenied(vec![Command::Check(Check::Handoff)]);
            Some(vec![Command::AskBack(focus.id, vec![reply.text.into()]), hand_over])
        }
        (Command::Handoff, Some(_)) if !is_explicit && reply.question().has(&[Anyone, Who]) => None,
        (Command::Exit, _)
            if words.iter().all(|word| word.stop().is_none_or(|stop| stop == StopUse::Declines)) =>
        {
            Some(vec![Command::Check(Check::Exit)])
        }
        (command, _) => Some(vec![command]),
    }
}

fn request(reply: &Reply<'_>) -> Option<Command> {
    // A choice may well be called "Back" or "Adviser".
    if reply.mentions.iter().any(|mention| mention.is_listed()) || reply.words.is_empty() {
        return None;
    }
    let words = &reply.words;
    let has_value =
        reply.mentions.iter().any(|mention| !mention.is_weak(reply) && mention.position.is_none());
    if let Some(focus) = reply.focus().filter(|_| has_no_more(reply)) {
        Some(Command::Set(focus.id, false.into()))
    } else if is_exit(reply) {
        Some(Command::Exit)
    } else if has_value && !words.has(&[Pause]) {
        None
    } else if wants_person(words) {
        Some(Command::Handoff)
    } else if reply.is_opening() {
        None
    } else if wants_help(reply, reply.whole()) {
        Some(Command::Help)
    } else if is_back(words) {
        Some(Command::Back)
    } else if is_skip(reply) {
        Some(Command::Skip)
    } else {
        is_small_talk(reply).then_some(Command::SmallTalk)
    }
}

/// The requests and the questions that single clauses of a longer reply make.
pub fn by_clause(reply: &Reply<'_>, clauses: &[Span]) -> Vec<(Command, Span)> {
    let act = |clause: &Span| {
        // A question mark opens the next clause.
        let span = Span::new(clause.start, clause.end + usize::from(reply.word(clause.end).is(QuestionMark)));
        let words = reply.words.part(span.start + usize::from(reply.word(span.start).is(Break)), span.end);
        let first = words.at(words.skip(0, &[And, But, Polite, Yes, Also]));
        let asks = words.has(&[QuestionMark])
            || first.is(QuestionWord)
            || (first.is_any(&[QuestionVerb, Propose]) && words.len() + usize::from(first.is(Have)) > 2);
        // With a model at hand, a keyword decides only if the question has nothing else.
        let entry = faq::entry_for(&reply.reader.topics, words).filter(|entry| {
            !reply.context.has_model || faq::is_only_about(&reply.reader.topics[*entry], words)
        });
        let command = if wants_person(words) && words.has(&[Talk, Want, Request, Propose]) {
            Command::Check(Check::Handoff)
        } else if wants_help(reply, span) {
            Command::Help
        } else if asks && !words.is_only(&[Break, Polite]) {
            Command::Question(entry)
        } else if words.has(&[Request]) {
            // "We have a dog is that ok" asks only if the flow has an answer.
            Command::Question(Some(entry?))
        } else {
            return None;
        };
        Some((command, span))
    };
    clauses.iter().filter_map(act).collect()
}

/// "That's all", to "Is there another item?".
fn has_no_more(reply: &Reply<'_>) -> bool {
    reply.awaits_boolean()
        && reply.has(&[Enough])
        && has_only(&reply.words, 0, &[Enough, No], &|_| false)
        && reply.question().has(&[More])
}

fn is_exit(reply: &Reply<'_>) -> bool {
    let words = &reply.words;
    let Some(at) = words.find(&[Stop]) else { return false };
    let (sort, names_activity) = (reply.word(at).stop(), reply.has(&[Activity]));
    let in_question = echoes(reply.question(), words, at);
    // "The last stop" and "no cancel" are no orders.
    let is_order = (sort != Some(StopUse::Transitive) || names_activity)
        && !reply.before(at).is_any(&[The, Article, Shift, No])
        && (reply.has(&[Request]) || !reply.has(&[QuestionMark]));
    // "Cancel my order" may be what the visitor came for.
    let awaits_text = reply.focus().is_some_and(|focus| focus.field.is_free_text());
    let awaits_story = reply.targets.iter().any(|target| {
        target.field.required
            && target.held.is_none()
            && target.field.takes_any_text()
            && !target.profile.label.has(&[Proper])
    });
    let is_first_reply =
        reply.targets.iter().all(|target| target.answered.is_none()) && !reply.is_confirming();
    // "Cancel the booking" is for the agent that made it, and leaving would not undo it.
    let may_be_made = reply.targets.is_empty() || reply.context.fields.iter().any(|field| field.is_closed);
    let is_topic = (reply.has(&[Order]) && may_be_made)
        || (names_activity && (awaits_text || reply.is_opening() || in_question))
        || (reply.has(&[Order]) && is_first_reply && (awaits_story || reply.question().has(&[Help])));
    let is_answer = (reply.awaits_boolean() && (sort == Some(StopUse::Declines) || in_question))
        || reply.targets.iter().any(|target| echoes(&target.profile.label, words, at));
    is_order
        && !is_topic
        && !is_answer
        && split(words).into_iter().all(|clause| supports_exit(words.of(clause)))
}

/// Whether a clause says to stop, or gives a reason such as "I don't need it".
fn supports_exit(clause: &[Word]) -> bool {
    let stops = clause.has(&[Stop]);
    let refuses = !stops && clause.has(&[No, Not]);
    let is_refusal = |at| refuses && clause.at(at).is_any(&[No, Not, Good]);
    (stops || refuses || !clause.has(&[Want]))
        && has_only(clause, 0, &[Want, Request, QuestionMark, Activity, Stop, Now, Final], &is_refusal)
}

/// "Can I talk to a person?", "un conseiller svp", "转人工".
fn wants_person(words: &[Word]) -> bool {
    if !words.has(&[Human, Talk]) {
        return false;
    }
    let talks = words.has(&[Talk]);
    let is_person = |word: &Word| word.is(Human) || (talks && word.is(Person));
    let is_part = |at| {
        let word = words.at(at);
        is_person(word)
            || word.is_any(&[Talk, Filler, Have, With, Article, QuestionVerb, Help])
            || word.number() == Some(1)
    };
    // "Someone" and "客服" are everyday words too.
    let is_plain = talks || words.iter().any(|word| word.is(Human) && !word.is_slight());
    words.iter().any(is_person) && is_plain && has_only(words, 0, ASKING, &is_part)
}

/// "Why do you need my e-mail?", "what do you mean?".
fn wants_help(reply: &Reply<'_>, span: Span) -> bool {
    let words = reply.words.of(span);
    let is_part = |at| {
        words.at(at).is_any(&[Help, Have, QuestionVerb, QuestionWord, Activity, Filler, Not])
            || names_focus(reply, span.start + at)
    };
    let is_puzzled =
        span == reply.whole() && words.at(0).is(QuestionWord) && words.skip(1, &[Break]) == words.len();
    let is_negated = words.has(&[Not]) && words.has(&[Want]);
    (words.has(&[Help]) || is_puzzled) && !is_negated && has_only(words, 0, ASKING, &is_part)
}

fn is_back(words: &[Word]) -> bool {
    let is_part = |at| words.at(at).is_any(&[Back, Activity, Shift, Final, Article, Counter, No, Filler]);
    words.has(&[Back]) && has_only(words, 0, ASKING, &is_part)
}

/// "Skip", "I don't know yet"; and where an answer may be left out, "no thanks" or "I don't have one".
fn is_skip(reply: &Reply<'_>) -> bool {
    let words = &reply.words;
    // In "the next day", "next" is about the word after it.
    if (0..words.len())
        .any(|at| words.at(at).is(Shift) && words.at(at).is(Skip) && names_focus(reply, at + 1))
    {
        return false;
    }
    let is_part = |at| {
        words.at(at).is_any(&[Skip, Activity, Article, Counter, Filler, Have, No]) || names_focus(reply, at)
    };
    let takes_a_no = |target: &super::Target<'_>| {
        target.is_boolean() || (target.profile.takes_number && words.has(&[Nothing, Have, Person]))
    };
    let declines = reply.focus().is_some_and(|focus| {
        (focus.field.skippable && !takes_a_no(focus) && !denies_by_choice(reply, focus))
            || (focus.field.is_shaped() && words.has(&[Have, Nothing]))
    }) && words.has(&[No, Not, Nothing, Without])
        && has_only(words, 0, &[Want, No, Not, Nothing, Without, Now], &is_part);
    let is_indifferent = reply.focus().is_some_and(|focus| focus.field.skippable)
        && words.has(&[Indifferent])
        && has_only(words, 0, &[Indifferent], &is_part);
    declines
        || is_indifferent
        || (words.has(&[Skip]) && !reply.is_confirming() && has_only(words, 0, ASKING, &is_part))
}

/// Whether a word that denies, such as "nobody", is also what one of the field's choices is called.
fn denies_by_choice(reply: &Reply<'_>, focus: &super::Target<'_>) -> bool {
    let names =
        || focus.field.choices().iter().flat_map(|choice| choice.synonyms.iter().chain([&choice.label]));
    let is_name = |at| names().any(|name| fold(name) == fold(reply.written(Span::word(at))));
    reply.whole().places().any(|at| reply.word(at).is(Not) && is_name(at))
}

/// "Hello", "hang on". To a yes/no question or a summary, "thanks" may be an answer, and it is a message.
fn is_small_talk(reply: &Reply<'_>) -> bool {
    let words = &reply.words;
    let is_message = words.has(&[Thanks]) && reply.focus().is_some_and(|focus| focus.field.verbatim);
    let may_answer = reply.awaits_boolean() || reply.is_confirming() || is_message;
    let greets = words.is_only(&[Polite, Break, Neutral]) && words.has(&[Polite]) && !may_answer;
    greets
        || (words.has(&[Pause])
            && has_only(words, 0, &[Pause, Seek], &|at| !may_answer && words.at(at).is(Yes)))
}

fn names_focus(reply: &Reply<'_>, at: usize) -> bool {
    reply.focus().is_some_and(|focus| {
        echoes(&focus.profile.label, &reply.words, at)
            || focus.holds(Measures::of(reply.word(at)))
            || reply.word(at).is(Item)
    })
}
