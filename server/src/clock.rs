//! The wall clock that the core is given. The instant is always the server's; only the zone may be a visitor's.

use askback::moment::Clock;
use chrono::{DateTime, DurationRound, Local, NaiveDateTime, Offset, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;

/// The zone of an IANA name.
pub fn zone(name: &str) -> Result<Tz, String> {
    name.parse()
        .map_err(|_| format!("{name:?} is not a time zone; use an IANA name such as \"Europe/Paris\""))
}

/// The time now in a zone, or in UTC.
pub fn now(zone: Option<Tz>) -> NaiveDateTime {
    Utc::now().with_timezone(&zone.unwrap_or(Tz::UTC)).naive_local()
}

/// The clock of a zone, or of UTC.
pub fn of(zone: Option<Tz>) -> Clock {
    around(Utc::now(), &zone.unwrap_or(Tz::UTC))
}

/// The clock of a zone, or of this machine's.
pub fn here(zone: Option<Tz>) -> Clock {
    zone.map_or_else(|| around(Utc::now(), &Local), |zone| of(Some(zone)))
}

/// A zone's clock at an instant, with the changes of its offset within half a year.
fn around(instant: DateTime<Utc>, zone: &impl TimeZone) -> Clock {
    const QUARTER: TimeDelta = TimeDelta::minutes(15);
    // In quarters of an hour. No zone changes its clocks twice within these three weeks.
    const STRIDE: i32 = 2048;
    let start = instant.duration_trunc(QUARTER).unwrap_or(instant).naive_utc();
    let offset_at = |quarters: i32| zone.offset_from_utc_datetime(&(start + QUARTER * quarters)).fix();
    let offset = offset_at(0);
    let change = |direction: i32| {
        let outside =
            (1..=9).map(|strides| strides * STRIDE).find(|far| offset_at(direction * far) != offset)?;
        let halve = |inside: i32, power: u32| {
            let farther = inside + (STRIDE >> power);
            if offset_at(direction * farther) == offset { farther } else { inside }
        };
        let inside = direction * (1..=STRIDE.ilog2()).fold(outside - STRIDE, halve);
        Some(start + QUARTER * (inside + direction.max(0)) + offset)
    };
    let next_change = change(1);
    let shift = |change: NaiveDateTime| {
        let next_offset = zone.offset_from_utc_datetime(&(change - offset)).fix();
        (next_offset.local_minus_utc() - offset.local_minus_utc()) / 60
    };
    Clock {
        now: instant.naive_utc() + offset,
        last_change: change(-1),
        next_change,
        next_change_minutes: next_change.map_or(0, shift),
    }
}

/// The time now in a zone, or else at the UTC offset that a browser's clock suggests.
pub fn now_near(zone: Option<Tz>, claimed: NaiveDateTime) -> NaiveDateTime {
    zone.map_or_else(|| at_claimed_offset(Utc::now(), claimed), |zone| now(Some(zone)))
}

/// Real offsets are whole quarter hours from -12:00 to +14:00. Any other claim gets UTC.
fn at_claimed_offset(now: DateTime<Utc>, claimed: NaiveDateTime) -> NaiveDateTime {
    const QUARTER: i64 = 15 * 60;
    let now = now.naive_utc();
    let quarters = ((claimed - now).num_seconds() + QUARTER / 2).div_euclid(QUARTER);
    if (-48..=56).contains(&quarters) { now + TimeDelta::seconds(quarters * QUARTER) } else { now }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn believed(claimed: &str) -> String {
        at_claimed_offset("2026-03-08T12:00:00Z".parse().unwrap(), claimed.parse().unwrap()).to_string()
    }

    #[test]
    fn the_changes_of_the_clocks_are_found() {
        let changes = |zone: Tz| {
            let clock = around("2026-03-28T22:37:00Z".parse().unwrap(), &zone);
            [Some(clock.now), clock.last_change, clock.next_change].map(|time| Some(time?.to_string()))
        };
        let paris = ["2026-03-28 23:37:00", "2025-10-26 02:00:00", "2026-03-29 02:00:00"];
        assert_eq!(changes(Tz::Europe__Paris), paris.map(|time| Some(time.to_owned())));
        assert_eq!(
            around("2026-03-28T22:37:00Z".parse().unwrap(), &Tz::Europe__Paris).next_change_minutes,
            60
        );
        assert_eq!(changes(Tz::Asia__Shanghai), [Some("2026-03-29 06:37:00".to_owned()), None, None]);
    }

    #[test]
    fn a_claim_gives_only_its_offset() {
        assert_eq!(believed("2026-03-08T20:03:10"), "2026-03-08 20:00:00");
        assert_eq!(believed("2026-03-08T17:43:00"), "2026-03-08 17:45:00");
        assert_eq!(believed("2026-03-08T06:58:00"), "2026-03-08 07:00:00");
        assert_eq!(believed("2026-03-09T02:00:00"), "2026-03-09 02:00:00");
    }

    #[test]
    fn an_impossible_offset_gives_utc() {
        assert_eq!(believed("2026-03-07T23:00:00"), "2026-03-08 12:00:00");
        assert_eq!(believed("1999-01-01T00:00:00"), "2026-03-08 12:00:00");
    }
}
