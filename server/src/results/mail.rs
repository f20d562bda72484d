//! Delivery by mail.
//!
//! What a visitor wrote goes into a plain-text body, or on one line into the subject that the flow words. A valid
//! address may be `Reply-To`, or the recipient of a confirmation.

use std::sync::Arc;

use askback::flow::{self, Flow, Format};
use chrono_tz::Tz;
use lettre::message::Mailboxes;
use lettre::message::header::{ContentType, HeaderName, HeaderValue, MIME_VERSION_1_0};
use lettre::{Address, Message};
use tokio::sync::Semaphore;

use super::columns::Column;
use super::mail_text::MailText;
use super::record::ResultRecord;
use super::smtp::Smtp;
use super::undelivered::Undelivered;
use crate::secret::expand;

/// What one mail says.
pub struct Letter {
    /// With none, it goes to the flow's owner.
    pub to: Option<Address>,
    pub subject: String,
    pub body: String,
    pub reply_to: Option<Address>,
}

/// A flow's mail, with the environment filled in.
pub struct Mail {
    smtp: Smtp,
    to: Mailboxes,
    pub text: MailText,
    /// The fields whose answer may be `Reply-To`: the confirmation's, or else any that asks for an address.
    addresses: Vec<Column>,
}

impl Mail {
    pub fn new(
        smtp: Option<&Smtp>,
        settings: &flow::Email,
        flow: &Arc<Flow>,
        zone: Tz,
    ) -> Result<Self, String> {
        let smtp = smtp.ok_or("mail needs ASKBACK_SMTP_URL and ASKBACK_SMTP_FROM")?.clone();
        let to =
            expand(&settings.to.join(", "))?.parse().ok().filter(|to: &Mailboxes| to.iter().next().is_some());
        let mut addresses = Column::all(flow);
        let confirmed = settings.confirmation.as_ref().map(|confirmation| confirmation.to.head());
        addresses.retain(|column| {
            column.format == Some(Format::Email)
                && (!column.sensitive || settings.include_sensitive)
                && confirmed.is_none_or(|head| head == (column.step.as_str(), column.field.as_str()))
        });
        Ok(Self {
            smtp,
            to: to.ok_or("the email's \"to\" is not an address, or several with commas between them")?,
            text: MailText::new(flow.clone(), zone),
            addresses,
        })
    }

    /// The mail server's connections, which all flows share.
    pub fn connections(&self) -> Arc<Semaphore> {
        self.smtp.connections.clone()
    }

    /// The mail for one result. `own_subject` is what the flow's template gave.
    pub fn letter(&self, result: ResultRecord, own_subject: Option<&str>) -> Letter {
        let (subject, reply_to) = (self.text.subject(&result, own_subject), self.visitors_address(&result));
        Letter { to: None, subject, body: self.text.body(result), reply_to }
    }

    /// Makes one attempt, for the recipients that no earlier one has `reached`.
    pub async fn send(
        &self,
        delivery_id: &str,
        letter: Letter,
        reached: &[String],
    ) -> Result<(), Undelivered> {
        let message = self
            .message(delivery_id, letter)
            .map_err(|error| Undelivered::for_now(format!("the mail cannot be written: {error}")))?;
        self.smtp.send(&message, reached).await
    }

    fn message(&self, delivery_id: &str, letter: Letter) -> Result<Message, lettre::error::Error> {
        let mut message = Message::builder()
            .from(self.smtp.from.clone())
            .subject(letter.subject)
            .message_id(Some(format!("<{delivery_id}@{}>", self.smtp.from.email.domain())))
            // So that no out-of-office reply is sent to the visitor.
            .raw_header(HeaderValue::new(
                HeaderName::new_from_ascii_str("Auto-Submitted"),
                "auto-generated".to_owned(),
            ))
            .header(MIME_VERSION_1_0)
            .header(ContentType::TEXT_PLAIN);
        for mailbox in letter.to.map_or_else(|| self.to.clone(), |to| Mailboxes::new().with(to.into())) {
            message = message.to(mailbox);
        }
        if let Some(address) = letter.reply_to {
            message = message.reply_to(address.into());
        }
        // SMTP has no place for a NUL, and a terminal would obey an escape.
        message.body(
            letter.body.replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{fffd}"),
        )
    }

    fn visitors_address(&self, result: &ResultRecord) -> Option<Address> {
        let rows = result.rows.iter().filter(|row| self.addresses.iter().any(|column| column.holds(row)));
        // An address with other letters would need a mail server that has SMTPUTF8.
        rows.filter_map(|row| row.value.as_str().filter(|text| text.is_ascii()))
            .find_map(|text| text.parse().ok())
    }
}
