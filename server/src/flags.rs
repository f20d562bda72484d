//! Reading the values of command-line flags.

use std::time::Duration;

/// Reads a flag such as `30d` or `500ms`.
pub fn duration(text: &str) -> Result<Duration, String> {
    const CENTURY: Duration = Duration::from_secs(100 * 366 * 24 * 60 * 60);
    let duration =
        humantime::parse_duration(text).ok().filter(|duration| !duration.is_zero() && *duration <= CENTURY);
    duration
        .ok_or_else(|| "give a time above zero and within 100 years, such as 30d, 12h, 10s or 500ms".into())
}
