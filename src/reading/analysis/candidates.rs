//! Putting together what a reply says about each field.

use chrono::Timelike;

use crate::{
    json::Value,
    moment::Moment,
    reading::{
        FieldId, Veto,
        found::{Found, covers},
        measures::Measures,
        names::is_all,
        placing::Placed,
        reply::{Reply, Target},
        text::Span,
        veto::Fired,
    },
};

/// More readings than this are not worth asking back.
pub const MOST_READINGS: usize = 4;

/// What a reply would give one field.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub field: FieldId,
    pub spans: Vec<Span>,
    /// Its one value, or those between which the visitor has to choose. `null` removes the value.
    pub readings: Vec<Value>,
    /// Whether a unit, a label or its own shape ties it to the field, whatever the question was.
    pub is_tied: bool,
    pub is_moment: bool,
    pub standing: Standing,
}

/// How a candidate's field stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Asked,
    /// It was not asked for, and has no value.
    Open,
    /// It has another value.
    Changed,
    /// It has this very value.
    Repeated,
}

impl Candidate {
    pub fn overlaps(&self, span: Span) -> bool {
        self.spans.iter().any(|own| own.overlaps(span))
    }
}

/// A candidate for each field that has values, and a veto for each that is left with no single one.
pub fn combine(reply: &Reply<'_>, values: &[Placed<'_>]) -> (Vec<Candidate>, Vec<Fired>) {
    let (mut candidates, mut vetoes) = (Vec::<Candidate>::new(), Vec::new());
    for Placed { target, span, .. } in values {
        if candidates.iter().any(|candidate| candidate.field == target.id) {
            continue;
        }
        let own: Vec<&Placed<'_>> = values.iter().filter(|placed| placed.target.id == target.id).collect();
        let found: Vec<Found> = own.iter().map(|placed| placed.found).collect();
        let (mut readings, veto) =
            if found.iter().any(|found| matches!(found, Found::Moment(_) | Found::Either(_))) {
                moments(reply, target, &found)
            } else if target.field.multiple && !found.contains(&Found::Nothing) {
                (vec![list(reply, target, &found)], None)
            } else {
                singles(reply, target, &found)
            };
        if let Some(name) = reply.names.found.iter().find(|name| name.field == target.id && !name.is_sure) {
            let longer = name.longer_end.and_then(|end| reply.text.get(name.start..end));
            let as_typed = Some(reply.text).filter(|_| target.in_focus && !is_all(reply, *span));
            readings =
                distinct(readings.into_iter().chain(longer.into_iter().chain(as_typed).map(Value::from)));
        }
        if readings.len() > MOST_READINGS {
            readings.clear();
        }
        let whole = own.iter().fold(*span, |whole, placed| whole.through(placed.span));
        vetoes.extend(veto.map(|veto| veto.at(whole).on(target.id)));
        let standing = match target.held {
            _ if target.asked => Standing::Asked,
            None => Standing::Open,
            Some(_) if found.iter().all(|found| found.repeats(reply, target)) => Standing::Repeated,
            Some(_) => Standing::Changed,
        };
        let (spans, is_tied) =
            (own.iter().map(|placed| placed.span).collect(), own.iter().all(|placed| placed.is_tied));
        candidates.push(Candidate {
            field: target.id,
            spans,
            readings,
            is_tied,
            is_moment: target.holds(Measures::MOMENT),
            standing,
        });
    }
    (candidates, vetoes)
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

fn list(reply: &Reply<'_>, target: &Target<'_>, found: &[Found]) -> Value {
    if found.contains(&Found::EveryChoice) {
        return target.field.choices().iter().map(|choice| choice.value.clone()).collect();
    }
    distinct(found.iter().map(|found| found.value(reply, target))).into()
}

fn singles(reply: &Reply<'_>, target: &Target<'_>, found: &[Found]) -> (Vec<Value>, Option<Veto>) {
    let readings = distinct(found.iter().map(|found| found.value(reply, target)));
    // "2 and 2" may be four.
    let may_add_up = found.len() > 1 && matches!(found.first(), Some(Found::Number(_)));
    let veto = (readings.len() > 1 || may_add_up).then_some(Veto::TwoValues);
    (readings, veto)
}

/// Joins the halves of a moment. For a list of moments, the readings are the choices that have all that was said.
fn moments(reply: &Reply<'_>, target: &Target<'_>, found: &[Found]) -> (Vec<Value>, Option<Veto>) {
    let (mut readings, mut veto) = (vec![Moment::default()], None);
    for found in found {
        let parts = match *found {
            Found::Either(parts) => {
                let is_swappable =
                    reply.mentions.iter().any(|mention| mention.when.is_some_and(|when| when.day.may_swap));
                let two_days = if is_swappable { Veto::DateOrder } else { Veto::TwoDays };
                veto = veto.or(Some(if parts[0].time.is_some() { Veto::OpenHour } else { two_days }));
                parts.to_vec()
            }
            Found::Moment(moment) => vec![moment],
            Found::Choice(index) => target.slots(reply).get(index).copied().into_iter().collect(),
            _ => continue,
        };
        let over = |part: Moment, base: Moment| Moment {
            date: part.date.or(base.date),
            time: part.time.or(base.time),
        };
        let pairs = || readings.iter().flat_map(|base| parts.iter().map(move |part| (*part, *base)));
        let agreeing = pairs().filter(|(part, base)| over(*part, *base) == over(*base, *part));
        let joined = distinct(agreeing.map(|(part, base)| over(part, base)));
        readings = if joined.is_empty() {
            veto = Some(Veto::TwoValues);
            distinct(
                readings
                    .iter()
                    .copied()
                    .chain(pairs().map(|(part, base)| over(part, base)))
                    .take(MOST_READINGS + 1),
            )
        } else {
            joined
        };
    }
    if !target.field.has_enum() {
        return (readings.into_iter().map(|moment| moment.text().into()).collect(), veto);
    }
    // "Sunday afternoon" is not Sunday's one slot, at nine.
    let period = reply
        .mentions
        .iter()
        .find_map(|mention| mention.when?.period)
        .filter(|_| target.holds(Measures::TIME));
    let is_meant = |slot: Moment| {
        readings.iter().any(|said| covers(slot, *said))
            && period.zip(slot.time).is_none_or(|(period, time)| period.contains(time.hour()))
    };
    let slots = target
        .field
        .choices()
        .iter()
        .zip(target.slots(reply))
        .filter_map(|(choice, slot)| is_meant(*slot).then_some(choice))
        .take(MOST_READINGS + 1);
    let slots: Vec<Value> = slots
        .map(
            |choice| {
                if target.field.multiple { vec![choice.value.clone()].into() } else { choice.value.clone() }
            },
        )
        .collect();
    let veto = match slots.len() {
        0 => Some(Veto::NoSuchChoice),
        1 => veto.filter(|veto| *veto == Veto::TwoValues),
        _ => Some(Veto::SeveralChoices),
    };
    (slots, veto)
}
