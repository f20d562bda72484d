//! The confirmation to a visitor. The core words it, and leaves out their free text; the caps here limit how many
//! can be sent, since anyone can give any address.

use askback::ConfirmationMail;
use chrono_tz::Tz;
use lettre::Address;
use serde::{Deserialize, Serialize};

use super::days;
use super::delivery::Medium;
use super::mail::Letter;
use super::undelivered::Undelivered;
use crate::secret;
use crate::store::{DailyCap, NewDelivery, time};

/// The most confirmations in a UTC day.
#[derive(Clone, Copy)]
pub struct ConfirmationCaps {
    pub per_mailbox: u32,
    pub per_flow: u32,
}

/// A confirmation as the outbox keeps it. This is a stored format.
#[derive(Serialize, Deserialize)]
struct Wording {
    to: String,
    subject: String,
    text: String,
}

impl ConfirmationCaps {
    /// The delivery of a confirmation, or of why its template failed.
    pub fn delivery(
        self,
        flow_id: &str,
        mail: Result<ConfirmationMail, String>,
        has_share: bool,
    ) -> NewDelivery {
        let unworded = NewDelivery { medium: Medium::Confirmation.name(), ..NewDelivery::default() };
        let ConfirmationMail { to, subject, text } = match mail {
            Ok(mail) => mail,
            Err(cause) => {
                return NewDelivery { refusal: Some(format!("its template failed: {cause}")), ..unworded };
            }
        };
        let day = days::day_of(time::now(), Tz::UTC);
        let cap = |kind: &str, name: &str, most, flag: &str| DailyCap {
            day,
            name: secret::digest(&[kind, &day.to_string(), name]),
            most,
            reason: format!("this {kind} has had its confirmations for today; see {flag}"),
        };
        NewDelivery {
            // The mailbox comes first, so that a flood at one address leaves the flow's cap to the others.
            caps: vec![
                cap("mailbox", &mailbox(&to), self.per_mailbox, "--mailbox-confirmations-per-day"),
                cap("flow", flow_id, self.per_flow, "--confirmations-per-day"),
            ],
            refusal: (!has_share).then(|| {
                "this client has had its confirmations for today; see --client-confirmations-per-day"
                    .to_owned()
            }),
            wording: Some(serde_json::json!(Wording { to, subject, text }).to_string()),
            ..unworded
        }
    }
}

/// One name for the addresses that many providers deliver to one mailbox: case, dots and a `+tag` do not count.
fn mailbox(address: &str) -> String {
    let address = address.to_lowercase();
    let (user, domain) = address.rsplit_once('@').unwrap_or((&address, ""));
    format!(
        "{}@{}",
        user.split('+').next().unwrap_or_default().replace('.', ""),
        domain.trim_end_matches('.')
    )
}

/// The mail for a delivery's stored wording.
pub fn letter(wording: Option<&str>) -> Result<Letter, Undelivered> {
    let never = |reason| Undelivered { is_final: true, ..Undelivered::for_now(reason) };
    let wording = wording.and_then(|wording| serde_json::from_str(wording).ok());
    let Wording { to, subject, text } = wording.ok_or_else(|| never("this result has no confirmation"))?;
    let to: Address = to.parse().map_err(|_| never("mail cannot be sent to the visitor's address"))?;
    Ok(Letter { to: Some(to), subject, body: text, reply_to: None })
}
