//! The wall clock that the core is given. The instant is always the server's; only the zone may be a visitor's.

use chrono::{DateTime, Local, NaiveDateTime, TimeDelta, Utc};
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

/// The time now in a zone, or in this machine's.
pub fn now_here(zone: Option<Tz>) -> NaiveDateTime {
    zone.map_or_else(|| Local::now().naive_local(), |zone| now(Some(zone)))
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
