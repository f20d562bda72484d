//! A step's values as a whole: changing some of them while all stay valid.

use chrono::NaiveDateTime;

use super::{Rule, Violation, check, check_within, normalise};
use crate::{
    flow::{Field, FieldType},
    json::{self, Map, Value},
    moment::Moment,
};

/// The rules of a step's fields, at one time.
#[derive(Clone, Copy)]
pub(crate) struct StepRules<'a> {
    pub fields: &'a [Field],
    pub now: NaiveDateTime,
}

/// Whether a field has a whole value.
pub(crate) fn is_filled(field: &Field, values: &Map) -> bool {
    values.get(&field.name).is_some_and(|value| !field.kind.is_half(value))
}

/// Whether each field's `when` holds. The value of a field that does not apply counts as `null`.
pub(crate) fn applicable(fields: &[Field], values: &Map) -> Vec<bool> {
    let mut applies = vec![true; fields.len()];
    // Conditions form no circle, so each pass settles one more of a chain.
    for _ in fields.iter().filter(|field| field.when.is_some()) {
        let counts =
            |name: &str| fields.iter().zip(&applies).all(|(field, applies)| *applies || field.name != name);
        let holds = |field: &Field| match field.depends_on() {
            Some(name) if !counts(name) => field.applies(&Map::new()),
            _ => field.applies(values),
        };
        let next: Vec<bool> = fields.iter().map(holds).collect();
        if next == applies {
            break;
        }
        applies = next;
    }
    applies
}

impl StepRules<'_> {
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
                    drop(next.insert(field.name.clone(), join_halves(field, value, values.get(&field.name))))
                }
                Err(violation) => violations.push(violation),
            }
        }
        self.keep_bounds(values, &mut next, &mut violations);
        violations.iter().for_each(|violation| self.keep_open_day(violation, &mut next));
        (next, violations)
    }

    /// If only the time of a new datetime is closed, its day is kept, so that another time completes it.
    fn keep_open_day(self, violation: &Violation, values: &mut Map) {
        let is_refused = |field: &&Field| field.name == violation.field && field.kind == FieldType::Datetime;
        let Some(field) = self.fields.iter().find(is_refused).filter(|_| violation.rule == Rule::Closed)
        else {
            return;
        };
        let Some(date) = Moment::in_value(&violation.limit).and_then(|closed| closed.date) else { return };
        let day = Moment { date: Some(date), time: None }.text().into();
        if !is_filled(field, values) && check_within(field, &day, values, self.bounds(field, values)).is_ok()
        {
            values.insert(field.name.clone(), day);
        }
    }

    /// Undoes changes from the `old` values, and drops older ones, until all that are left lie within their bounds.
    fn keep_bounds(self, old: &Map, next: &mut Map, violations: &mut Vec<Violation>) {
        // Each pass undoes a change or drops a value, so there are at most two for each field.
        while let Some((violation, changed)) = self.first_violation(old, next) {
            match old.get(&violation.field).filter(|_| changed) {
                Some(old) => next.insert(violation.field.clone(), old.clone()),
                None => next.swap_remove(&violation.field),
            };
            if !violations.iter().any(|earlier| earlier.field == violation.field) {
                violations.push(violation);
            }
        }
    }

    /// A field's `min` and `max` as they stand.
    pub fn bounds(self, field: &Field, values: &Map) -> (Option<Value>, Option<Value>) {
        let (min, max) = field.bounds(values, Some(self.now));
        let is_later = |now: &Value| {
            min.as_ref().is_none_or(|min| json::order(now, min).is_some_and(|order| order.is_gt()))
        };
        (self.time_now(field, values).filter(is_later).or(min), max)
    }

    /// Whether any field's bounds depend on the values or on the time.
    pub fn has_moving_bound(self) -> bool {
        self.fields.iter().any(Field::has_moving_bound)
    }

    /// The present time, for the one time field of a step whose one date is today and may not be in the past.
    fn time_now(self, field: &Field, values: &Map) -> Option<Value> {
        let only = |kind: FieldType| {
            let mut fields = self.fields.iter().filter(move |field| field.kind == kind);
            fields.next().filter(|_| fields.next().is_none())
        };
        let date =
            (field.kind == FieldType::Time).then(|| only(FieldType::Time).and(only(FieldType::Date)))??;
        let day =
            Some(date).filter(|date| date.has_moving_bound()).and_then(|date| values.get(&date.name))?;
        let today = Value::from(Moment { date: Some(self.now.date()), time: None }.text());
        let starts_now = date.bounds(values, None).0.is_none()
            && date.bounds(values, Some(self.now)).0.as_ref() == Some(&today);
        (starts_now && *day == today)
            .then(|| Moment { date: None, time: Some(self.now.time()) }.text().into())
    }

    /// The bound to deal with first, and whether its value is a changed one. Changes come before older
    /// values, and later fields before earlier ones, since a bound usually looks back.
    fn first_violation(self, old: &Map, next: &Map) -> Option<(Violation, bool)> {
        [true, false].into_iter().find_map(|changed| {
            self.fields.iter().rev().find_map(|field| {
                let value =
                    next.get(&field.name).filter(|value| (old.get(&field.name) != Some(value)) == changed)?;
                Some((check_within(field, value, next, self.bounds(field, next)).err()?, changed))
            })
        })
    }

    /// Every field's final value: its own, else its default if that keeps all values valid, else `null`.
    pub fn close(self, mut whole: Map) -> Map {
        for field in self.fields.iter().filter(|field| field.kind == FieldType::Datetime) {
            if !is_filled(field, &whole) {
                whole.swap_remove(&field.name);
            }
        }
        self.keep_bounds(&Map::new(), &mut whole, &mut Vec::new());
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
        for (field, applies) in self.fields.iter().zip(applicable(self.fields, &whole)) {
            let value = whole.get_mut(&field.name).filter(|_| applies).map(Value::take);
            output.insert(field.name.clone(), value.unwrap_or_default());
        }
        output
    }
}

/// Half a datetime, joined with the other half of what the field holds.
pub(crate) fn join_halves(field: &Field, value: Value, held: Option<&Value>) -> Value {
    match Moment::in_value(&value)
        .zip(held.and_then(Moment::in_value))
        .filter(|_| field.kind == FieldType::Datetime)
    {
        Some((new, held)) => {
            Moment { date: new.date.or(held.date), time: new.time.or(held.time) }.text().into()
        }
        None => value,
    }
}

/// The date that some values of a datetime field all have.
pub(crate) fn shared_date(field: &Field, values: &[Value]) -> Option<Value> {
    let date_of = |value: &Value| Moment::in_value(value)?.date;
    let date = date_of(values.first()?).filter(|_| field.kind == FieldType::Datetime && !field.has_enum())?;
    values
        .iter()
        .all(|value| date_of(value) == Some(date))
        .then(|| Moment { date: Some(date), time: None }.text().into())
}
