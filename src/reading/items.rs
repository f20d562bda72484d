//! Pointing at an item of a list: "the second child", "the sofa", "my youngest". And adding or removing one.

use super::{
    Command, Item,
    measures::Measures,
    profile::echoes,
    reply::{Reply, Target},
    text::{Class::*, Direction, Run, Span},
    values::position::Position,
};

/// The item that a reply points at, and with which words.
pub fn named(reply: &Reply<'_>) -> Option<(Item, Span)> {
    reply.targets.iter().find(|target| target.item.is_some() && target.held.is_some())?;
    let at_word = |at| by_place(reply, at).or_else(|| by_extreme(reply, at));
    reply.whole().places().find_map(at_word).or_else(|| by_value(reply))
}

/// The fields that belong to an item.
fn in_lists<'r, 'a>(reply: &'r Reply<'a>) -> impl Iterator<Item = (Item, &'r Target<'a>)> {
    reply.targets.iter().filter_map(|target| Some((target.item?, target)))
}

/// The list whose items the word at `at` is a noun for, going by its fields' labels.
fn list_called(reply: &Reply<'_>, at: usize) -> Option<usize> {
    let word = reply.word(at);
    let is_noun = word.is_countable() && !word.is_unit() && Measures::of(word).is_empty();
    let is_called = |target: &Target<'_>| is_noun && echoes(&target.profile.label, &reply.words, at);
    in_lists(reply).filter(|(_, target)| is_called(target)).last().map(|(item, _)| item.list)
}

/// The one list there is, where a summary shows it.
fn only_list(reply: &Reply<'_>) -> Option<usize> {
    let (first, _) = in_lists(reply).next().filter(|_| reply.is_confirming())?;
    in_lists(reply).all(|(item, _)| item.list == first.list).then_some(first.list)
}

/// "The second child", "the last one", "item 2".
fn by_place(reply: &Reply<'_>, at: usize) -> Option<(Item, Span)> {
    let mut cursor = reply.cursor(at);
    let (list, position) = if let Some(position) = cursor.attempt(Position::parse_place) {
        let is_pronoun = cursor.skip(Counter) | cursor.skip_if(cursor.peek().number() == Some(1));
        let called = list_called(reply, cursor.at);
        cursor.skip_if(called.is_some());
        (called.or(only_list(reply).filter(|_| is_pronoun))?, position)
    } else {
        let list = list_called(reply, at)?;
        cursor.advance();
        let place = cursor.advance().small_number()?;
        // In "children 2", the number is the value.
        let has_more = cursor.peek().is_any(&[Copula, To, Change]) || reply.has(&[Remove]);
        (has_more.then_some(list)?, Position { place: place.into(), explicit: true })
    };
    let count = in_lists(reply).filter(|(item, _)| item.list == list).map(|(item, _)| item.place).max()?;
    // An item that the list lacks takes no value.
    let place = position.index(count).map_or(0, |index| index + 1);
    Some((Item { list, place }, Span::new(at, cursor.at)))
}

/// "My youngest", "the most expensive item".
fn by_extreme(reply: &Reply<'_>, at: usize) -> Option<(Item, Span)> {
    let word = reply.word(at);
    let direction = word.extreme().filter(|_| reply.mention_at(at).is_none())?;
    let sized = in_lists(reply).filter(|(_, target)| target.holds(Measures::of(word)));
    let sizes: Vec<(Item, f64)> =
        sized.filter_map(|(item, target)| Some((item, target.held?.as_f64()?))).collect();
    let has_noun = list_called(reply, at + 1).is_some() || reply.word(at + 1).is(Article);
    Some((extreme_of(&sizes, direction)?, Span::new(at, at + 1 + usize::from(has_noun))))
}

/// The one thing that has the least size, going back, or the most, going ahead.
pub fn extreme_of<T: Copy>(sizes: &[(T, f64)], direction: Direction) -> Option<T> {
    let sign = f64::from(direction.sign());
    let (thing, best) =
        sizes.iter().max_by(|(_, one), (_, other)| (sign * one).total_cmp(&(sign * other)))?;
    (sizes.iter().filter(|(_, size)| size == best).count() == 1).then_some(*thing)
}

/// "The sofa": the longest run of words that is in one item's text, and in no other's.
fn by_value(reply: &Reply<'_>) -> Option<(Item, Span)> {
    let mut runs = Vec::new();
    for (item, target) in
        in_lists(reply).filter(|(_, target)| target.field.is_free_text() && !target.field.sensitive)
    {
        let Some(text) = target.held.and_then(|held| held.as_str()) else { continue };
        let words = reply.reader.parsers.lexicon.words(text);
        let is_in_text = |at: &usize| {
            let is_telling = reply.word(*at).is_countable() && !reply.word(*at).is_unit();
            is_telling && reply.mention_at(*at).is_none() && echoes(&words, &reply.words, *at)
        };
        let Some(start) = reply.whole().places().find(is_in_text) else { continue };
        let length = (start..reply.words.len()).take_while(is_in_text).count();
        runs.push(((item, Span::new(start, start + length)), length as f64));
    }
    extreme_of(&runs, Direction::Ahead)
}

/// The command that all of a reply is, if it adds an item or removes the one that it points at.
pub fn request(reply: &Reply<'_>) -> Option<Command> {
    let has_only = |is_part: &dyn Fn(usize) -> bool| {
        reply.whole().places().all(|at| {
            let word = reply.word(at);
            let is_asking = word.is_any(&[Want, Request, Propose, QuestionMark, Corrects, No, But, And]);
            word.is_slight() || is_asking || is_part(at)
        })
    };
    if reply.item.is_some() {
        let first = reply.targets.iter().find(|target| reply.admits(target))?;
        let is_removal = reply.has(&[Remove]) && has_only(&|at| reply.word(at).is(Remove));
        let is_refusal = reply.has(&[No]) && reply.word(reply.words.find(&[No])? + 1).is(Remove);
        return (is_removal && !is_refusal).then_some(Command::RemoveItem(first.id));
    }
    let list = reply.whole().places().find_map(|at| list_called(reply, at)).or(only_list(reply))?;
    let is_part = |at: usize| {
        let word = reply.word(at);
        word.is_any(&[Add, More, Have, Counter, Item])
            || word.small_number() == Some(1)
            || list_called(reply, at).is_some()
    };
    // "No more items" and "I have an item" add none.
    let is_refusal = reply.words.find(&[No]).is_some_and(|at| reply.word(at + 1).is(More));
    let adds = reply.is_confirming() && reply.has(&[Add, More]) && !is_refusal && has_only(&is_part);
    let (_, first) = in_lists(reply).find(|(item, _)| item.list == list)?;
    adds.then_some(Command::AddItem(first.id))
}
