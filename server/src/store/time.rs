//! Times as the store keeps them: milliseconds since 1970, in UTC.

use std::time::Duration;

use chrono::Utc;

pub fn now() -> i64 {
    Utc::now().timestamp_millis()
}

pub fn ago(duration: Duration) -> i64 {
    now().saturating_sub(millis(duration))
}

pub fn from_now(duration: Duration) -> i64 {
    now().saturating_add(millis(duration))
}

pub fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}
