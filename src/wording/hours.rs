//! Why a closed day or time was refused.

use super::value::plain;
use crate::{
    flow::{Field, Hours, Messages},
    moment::Moment,
};

/// The reason, with the hours of that day if it has any.
pub(super) fn closed_reason(messages: &Messages, field: &Field, hours: &Hours, closed: Moment) -> String {
    let shown = |moment: Moment| plain(messages, field.kind, &moment.text().into());
    let (day, time) = (shown(Moment { time: None, ..closed }), shown(Moment { date: None, ..closed }));
    let ranges = closed.date.map(|date| hours.range_texts(date)).unwrap_or_default();
    let (key, detail) = match (closed.whole(), hours.every) {
        (Some(at), Some(every)) if hours.is_within(at) => ("betweenTimes", ("minutes", every.to_string())),
        (Some(_), _) if !ranges.is_empty() => {
            ("closedTime", ("hours", ranges.join(messages.get("separator"))))
        }
        _ if closed.date.is_some() => ("closedDay", Default::default()),
        _ => ("neverOpenAt", Default::default()),
    };
    messages.fill(key, &[("day", &day), ("time", &time), (detail.0, &detail.1)])
}
