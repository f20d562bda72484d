//! A step's values as a whole: changing some of them while all stay valid.

use chrono::NaiveDateTime;

use super::{Violation, check, check_bounds, normalise};
use crate::{
    flow::Field,
    json::{self, Map, Value},
    moment::Moment,
};

/// A step's fields, at one time.
#[derive(Clone, Copy)]
pub(crate) struct Sheet<'a> {
    pub fields: &'a [Field],
    pub now: NaiveDateTime,
}

/// Whether a field has a whole value.
pub(crate) fn is_filled(field: &Field, values: &Map) -> bool {
    values.get(&field.name).is_some_and(|value| !field.kind.is_half(value))
}

impl Sheet<'_> {
    /// The values after the `proposed` changes, and what was refused.
    ///
    /// A proposal that breaks its own rules leaves its field as it was. A valid one wins over an older
    /// value whose bound it moves: that value is dropped, to be asked for again.
    pub fn apply(self, values: &Map, proposed: &Map) -> (Map, Vec<Violation>) {
        let mut next = values.clone();
        let mut violations = Vec::new();
        for field in self.fields {
            let Some(value) = proposed.get(&field.name).filter(|value| !json::is_empty(value)) else {
                continue;
            };
            match normalise(field, value) {
                Ok(value) => {
                    drop(next.insert(field.name.clone(), complete(field, value, values.get(&field.name))))
                }
                Err(violation) => violations.push(violation),
            }
        }
        // Each pass undoes a change or drops a value, so there are at most two for each field.
        while let Some((violation, changed)) = self.first_violation(values, &next) {
            match values.get(&violation.field).filter(|_| changed) {
                Some(old) => next.insert(violation.field.clone(), old.clone()),
                None => next.swap_remove(&violation.field),
            };
            if !violations.iter().any(|earlier| earlier.field == violation.field) {
                violations.push(violation);
            }
        }
        (next, violations)
    }

    /// The bound to deal with first, and whether its value is a changed one. Changes come before older
    /// values, and later fields before earlier ones, since a bound usually looks back.
    fn first_violation(self, old: &Map, next: &Map) -> Option<(Violation, bool)> {
        [true, false].into_iter().find_map(|changed| {
            self.fields.iter().rev().find_map(|field| {
                let value =
                    next.get(&field.name).filter(|value| (old.get(&field.name) != Some(value)) == changed)?;
                Some((check_bounds(field, value, next, Some(self.now)).err()?, changed))
            })
        })
    }

    /// Every field's final value: its own, else its default if that keeps all values valid, else `null`.
    pub fn close(self, values: &Map) -> Map {
        let mut whole = values.clone();
        for half in self.fields.iter().filter(|field| !is_filled(field, values)) {
            whole.swap_remove(&half.name);
        }
        let mut whole = self.apply(&whole, &Map::new()).0;
        for field in self.fields {
            let Some(default) = field.default.as_ref().filter(|_| !whole.contains_key(&field.name)) else {
                continue;
            };
            let Ok(default) = check(field, default, &whole, Some(self.now)) else { continue };
            whole.insert(field.name.clone(), default);
            if self.first_violation(&whole, &whole).is_some() {
                whole.swap_remove(&field.name);
            }
        }
        let mut output = Map::new();
        for field in self.fields {
            output.insert(field.name.clone(), whole.get(&field.name).cloned().unwrap_or_default());
        }
        output
    }
}

/// Half a datetime, joined with the other half of what the field holds.
fn complete(field: &Field, value: Value, held: Option<&Value>) -> Value {
    let moment = |value: &Value| Moment::parse(value.as_str()?);
    match moment(&value).zip(held.and_then(moment)).filter(|_| field.kind.is_half(&value)) {
        Some((new, held)) => {
            Moment { date: new.date.or(held.date), time: new.time.or(held.time) }.text().into()
        }
        None => value,
    }
}
