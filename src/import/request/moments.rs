//! A date or a time as the schema wants it written.

use chrono::{NaiveDateTime, TimeDelta};

use super::{Request, refused};
use crate::Result;
use crate::flow::{Field, FieldType, Pattern};
use crate::import::form::DETAILS;
use crate::import::shape::{Leaf, Member, Shape};
use crate::moment::Moment;

/// The first way to write a field's value that `pattern` allows. With no pattern, that is RFC 3339.
///
/// `today` stands in for the day of a bare time, and `offset_at` gives the minutes ahead of UTC at a wall-clock time.
pub fn written(
    kind: FieldType,
    value: &str,
    pattern: Option<&str>,
    today: NaiveDateTime,
    offset_at: &dyn Fn(NaiveDateTime) -> i32,
) -> Option<String> {
    let moment = Moment::parse(value)?;
    let ways = match (kind, moment.time) {
        (FieldType::Date, _) | (_, None) => vec![value.to_owned()],
        (_, Some(time)) => {
            let wall = moment.date.unwrap_or(today.date()).and_time(time);
            ways(wall, offset_at(wall), kind, pattern.is_some())?
        }
    };
    let pattern = pattern.map(Pattern::new).transpose().ok()?;
    ways.into_iter().find(|text| pattern.as_ref().is_none_or(|pattern| pattern.matches(text)))
}

/// The ways to write a time, the most telling first.
fn ways(wall: NaiveDateTime, offset: i32, kind: FieldType, has_pattern: bool) -> Option<Vec<String>> {
    let utc = wall.checked_sub_signed(TimeDelta::minutes(offset.into()))?;
    let (sign, size) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
    let with_offset = (wall, format!("{sign}{:02}:{:02}", size / 60, size % 60));
    let mut zones = [with_offset, (utc, "Z".to_owned()), (wall, String::new())];
    // A time with no day says most as the wall clock shows it.
    if kind == FieldType::Time && has_pattern {
        zones.rotate_right(1);
    }
    let mut ways = Vec::new();
    for (moment, zone) in zones {
        let whole = Moment::from(moment).text().replace(' ', "T");
        let text = if kind == FieldType::Time { whole.split_once('T')?.1 } else { &whole };
        ways.extend([format!("{text}{zone}"), format!("{text}.000{zone}")]);
        ways.push(format!("{}{zone}", text.rsplit_once(':')?.0));
    }
    Some(ways)
}

impl Request {
    /// Refuses a date or a time whose pattern allows no way of writing it.
    pub(super) fn check_moment_patterns(&self) -> Result<()> {
        self.visit_fields(&self.root.shape, DETAILS, "", &mut |path, leaf, field| {
            let (Some(pattern), sample) = (leaf.pattern.as_deref(), NaiveDateTime::default()) else {
                return Ok(());
            };
            let value = if field.kind == FieldType::Date { "2030-01-15" } else { "2030-01-15 12:00:00" };
            let written = written(field.kind, value, Some(pattern), sample, &|_| 0);
            written
                .map(drop)
                .ok_or_else(|| refused(path, "it cannot be asked for: its pattern allows no ISO 8601 form"))
        })
    }

    fn visit_fields(
        &self,
        shape: &Shape,
        step: &str,
        path: &str,
        visit: &mut dyn FnMut(&str, &Leaf, &Field) -> Result<()>,
    ) -> Result<()> {
        let members: Vec<&(String, Member)> = match shape {
            Shape::Field(leaf) => return visit(path, leaf, self.field(step, &leaf.name)),
            Shape::List(list) => return self.visit_fields(&list.item.shape, &list.item_step, path, visit),
            Shape::Constant(_) => Vec::new(),
            Shape::Object(members) => members.iter().collect(),
            Shape::Union(union) => union.variants.iter().flat_map(|(_, members)| members).collect(),
        };
        members.into_iter().try_for_each(|(name, member)| {
            self.visit_fields(&member.shape, step, format!("{path}.{name}").trim_start_matches('.'), visit)
        })
    }
}
