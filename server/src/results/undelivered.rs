//! A failed attempt at a delivery, and when the next one follows.

use std::time::Duration;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;

/// The seconds before each retry. They add up to three days, so that a weekend's outage loses nothing.
const PAUSES: [u64; 11] =
    [3, 10, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];

/// The pause while a setting is wrong. A shorter one could get an account locked for its failed sign-ins.
const UNTIL_MENDED: Duration = Duration::from_secs(10 * MINUTE);

pub struct Undelivered {
    /// For the flow's owner. It holds no secret.
    pub reason: String,
    /// Whether the receiver has said that it never wants this delivery.
    pub is_final: bool,
    /// Whether a setting is at fault. Such an attempt is not counted, so the delivery waits until it is mended.
    pub is_misconfigured: bool,
    /// How long the receiver asked to be left alone.
    pub retry_after: Option<Duration>,
    /// The recipients that did get the mail in this attempt.
    pub reached: Vec<String>,
}

impl Undelivered {
    pub fn for_now(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            is_final: false,
            is_misconfigured: false,
            retry_after: None,
            reached: Vec::new(),
        }
    }

    pub fn until_mended(reason: impl Into<String>) -> Self {
        Self { is_misconfigured: true, ..Self::for_now(reason) }
    }

    /// How long to wait, given the attempts before this one; or nothing, if this was the last.
    pub fn pause(&self, earlier_attempts: usize) -> Option<Duration> {
        if self.is_misconfigured {
            return Some(UNTIL_MENDED);
        }
        let seconds = PAUSES.get(earlier_attempts).filter(|_| !self.is_final)?;
        // Up to a tenth more keeps deliveries that failed together from coming back together.
        let jitter = u64::from(getrandom::u32().unwrap_or(0) % 100);
        let asked = self.retry_after.unwrap_or_default().min(Duration::from_secs(24 * HOUR));
        Some(Duration::from_millis(seconds * (1000 + jitter)).max(asked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_begin_soon_back_off_and_end_after_three_days() {
        let failure = Undelivered::for_now("down");
        let pauses: Vec<Duration> = (0..).map_while(|attempts| failure.pause(attempts)).collect();
        assert!(pauses[0] < Duration::from_secs(5) && pauses.is_sorted());
        assert!(pauses.iter().sum::<Duration>() > Duration::from_secs(72 * HOUR));
    }

    #[test]
    fn a_receiver_may_ask_for_up_to_a_day() {
        let asking = |seconds| Undelivered {
            retry_after: Some(Duration::from_secs(seconds)),
            ..Undelivered::for_now("busy")
        };
        assert_eq!(asking(HOUR).pause(0), Some(Duration::from_secs(HOUR)));
        assert_eq!(asking(u64::MAX).pause(0), Some(Duration::from_secs(24 * HOUR)));
    }
}
