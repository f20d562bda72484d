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
use super::record::ResultRecord;
use super::smtp::Smtp;
use super::undelivered::Undelivered;
use super::words::Words;
use crate::secret::expand;

/// A flow's mail, with the environment filled in.
pub struct Mail {
    smtp: Smtp,
    to: Mailboxes,
    title: String,
    words: &'static Words,
    zone: Tz,
    /// The fields that ask for an address which is not sensitive.
    addresses: Vec<Column>,
    shows_output: bool,
}

impl Mail {
    pub fn new(smtp: Option<&Smtp>, settings: &flow::Email, flow: &Flow, zone: Tz) -> Result<Self, String> {
        let smtp = smtp.ok_or("mail needs ASKBACK_SMTP_URL and ASKBACK_SMTP_FROM")?.clone();
        let to =
            expand(&settings.to.join(", "))?.parse().ok().filter(|to: &Mailboxes| to.iter().next().is_some());
        let mut addresses = Column::all(flow);
        addresses.retain(|column| column.format == Some(Format::Email) && !column.sensitive);
        Ok(Self {
            smtp,
            to: to.ok_or("the email's \"to\" is not an address, or several with commas between them")?,
            title: flow.name.clone().unwrap_or_else(|| flow.id.clone()),
            words: Words::of(flow.locale.tag()),
            zone,
            addresses,
            shows_output: super::columns::has_own_output(flow),
        })
    }

    /// The mail server's connections, which all flows share.
    pub fn connections(&self) -> Arc<Semaphore> {
        self.smtp.connections.clone()
    }

    /// Makes one attempt, for the recipients that no earlier one has `reached`.
    pub async fn send(
        &self,
        delivery_id: &str,
        result: &ResultRecord,
        reached: &[String],
    ) -> Result<(), Undelivered> {
        let message = self
            .message(delivery_id, result)
            .map_err(|error| Undelivered::for_now(format!("the mail cannot be written: {error}")))?;
        self.smtp.send(&message, reached).await
    }

    fn message(&self, delivery_id: &str, result: &ResultRecord) -> Result<Message, lettre::error::Error> {
        // The start of the id keeps mail programs from putting all of a flow's results into one thread.
        let reference: String = result.id.chars().take(8).collect();
        let subject = self.words.line(&self.title, self.words.name_of(result.outcome));
        let mut message = Message::builder()
            .from(self.smtp.from.clone())
            .subject(format!("{subject} ({reference})"))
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
        if let Some(address) = self.visitors_address(result) {
            message = message.reply_to(address.into());
        }
        message.body(self.body(result))
    }

    fn visitors_address(&self, result: &ResultRecord) -> Option<Address> {
        let rows = result.rows.iter().filter(|row| self.addresses.iter().any(|column| column.holds(row)));
        // An address with other letters would need a mail server that has SMTPUTF8.
        rows.filter_map(|row| row.value.as_str().filter(|text| text.is_ascii()))
            .find_map(|text| text.parse().ok())
    }

    fn body(&self, result: &ResultRecord) -> String {
        let words = self.words;
        let answers: Vec<String> =
            result.rows.iter().map(|row| words.line(&row.label, &row.display)).collect();
        let mut parts = vec![answers.join("\n")];
        if self.shows_output {
            parts.push(format!("{}\n{}", words.output, result.output_text(words)));
        }
        if result.transcript.is_some() {
            parts.push(format!("{}\n{}", words.transcript, result.transcript_text(words)));
        }
        let time = format!("{} ({})", result.time_in(self.zone), self.zone);
        let facts = [(words.time, &time), (words.language, &result.locale), (words.id, &result.id)];
        parts.push(facts.map(|(label, text)| words.line(label, text)).join("\n"));
        parts.retain(|part| !part.is_empty());
        // SMTP has no place for a NUL, and a terminal would obey an escape.
        parts.join("\n\n").replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{fffd}")
    }
}
