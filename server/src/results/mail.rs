//! Delivery by mail.
//!
//! What a visitor wrote goes only into a plain-text body. The one exception is a valid address, as `Reply-To`.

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
    pub subject: String,
    pub body: String,
    pub reply_to: Option<Address>,
}

/// A flow's mail, with the environment filled in.
pub struct Mail {
    smtp: Smtp,
    to: Mailboxes,
    pub text: MailText,
    /// The fields that ask for an address which is not sensitive.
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
        addresses.retain(|column| column.format == Some(Format::Email) && !column.sensitive);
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

    /// The mail for one result.
    pub fn letter(&self, result: ResultRecord) -> Letter {
        let (subject, reply_to) = (self.text.subject(&result), self.visitors_address(&result));
        Letter { subject, body: self.text.body(result), reply_to }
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
        for mailbox in self.to.iter() {
            message = message.to(mailbox.clone());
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
