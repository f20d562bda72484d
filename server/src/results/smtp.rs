//! The exchange with the mail server.
//!
//! lettre's own transport gives up on a mail at the first recipient that is refused, so the commands are sent here.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use lettre::message::Mailbox;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use lettre::transport::smtp::{self, SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT};
use lettre::{Address, Message};
use percent_encoding::percent_decode_str;
use reqwest::Url;
use tokio::sync::Semaphore;

use super::undelivered::Undelivered;
use crate::secret;

/// Microsoft 365 allows a mailbox three connections. The third is left for another replica.
const CONNECTIONS: usize = 2;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The mail server, and the sender's address.
#[derive(Clone)]
pub struct Smtp {
    relay: Relay,
    pub from: Mailbox,
    /// The connections that may be open at once, for all flows together. Hold one while calling `send`.
    pub connections: Arc<Semaphore>,
}

/// What `ASKBACK_SMTP_URL` says.
#[derive(Clone)]
struct Relay {
    host: String,
    port: u16,
    encryption: Encryption,
    credentials: Option<Credentials>,
    hello_name: ClientId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encryption {
    /// TLS from the first byte.
    Implicit,
    StartTls,
    StartTlsIfOffered,
    Off,
}

impl Smtp {
    /// Reads the environment. An error never holds the address, which may have a password.
    pub fn from_environment() -> Result<Option<Self>, String> {
        let Some(url) = secret::variable("ASKBACK_SMTP_URL") else { return Ok(None) };
        let relay = Relay::parse(&url).ok_or(
            "ASKBACK_SMTP_URL must be like smtps://USER:PASSWORD@HOST or smtp://USER:PASSWORD@HOST:587, \
             with the user and the password percent-encoded; ?tls= may be required, opportunistic or off",
        )?;
        let from = secret::variable("ASKBACK_SMTP_FROM").and_then(|from| from.parse().ok()).ok_or(
            "ASKBACK_SMTP_FROM must be the sender, like forms@example.org or Forms <forms@example.org>",
        )?;
        Ok(Some(Self { relay, from, connections: Arc::new(Semaphore::new(CONNECTIONS)) }))
    }

    /// Sends a mail to its recipients, but for those that an earlier attempt has `reached`.
    ///
    /// If only some are refused, the others get the mail, and the failure lists them as reached.
    pub async fn send(&self, message: &Message, reached: &[String]) -> Result<(), Undelivered> {
        let mut recipients: Vec<&Address> = message.envelope().to().iter().collect();
        recipients.retain(|address| !reached.contains(&address.to_string()));
        if recipients.is_empty() {
            return Ok(());
        }
        let mut connection = self.relay.connect().await?;
        let sent = self.submit(&mut connection, message, &recipients).await;
        // A mail that was accepted stays sent, whatever becomes of the QUIT.
        let _ = tokio::time::timeout(Duration::from_secs(2), connection.abort()).await;
        sent
    }

    /// Connects, signs in and names the sender, as for a mail, but sends none.
    pub async fn try_sender(&self) -> Result<(), Undelivered> {
        let mut connection = self.relay.connect().await?;
        let named = self.name_sender(&mut connection, &[]).await;
        connection.abort().await;
        named
    }

    async fn submit(
        &self,
        connection: &mut AsyncSmtpConnection,
        message: &Message,
        recipients: &[&Address],
    ) -> Result<(), Undelivered> {
        self.name_sender(connection, recipients).await?;
        let (mut reached, mut refusals) = (Vec::new(), Vec::new());
        for &address in recipients {
            match connection.command(Rcpt::new(address.clone(), Vec::new())).await {
                Ok(_) => reached.push(address.to_string()),
                Err(error) if error.status().is_some() => refusals.push(format!("{address}: {error}")),
                Err(error) => return Err(failed(error)),
            }
        }
        if !reached.is_empty() {
            connection.command(Data).await.map_err(failed)?;
            connection.message(&message.formatted()).await.map_err(failed)?;
        }
        if refusals.is_empty() {
            return Ok(());
        }
        let is_partly_sent = refusals.len() < message.envelope().to().len();
        let start = if is_partly_sent { "the others have the mail, but " } else { "" };
        let reason = format!("{start}the mail server refused {}", refusals.join("; "));
        Err(Undelivered { reached, ..Undelivered::for_now(reason) })
    }

    async fn name_sender(
        &self,
        connection: &mut AsyncSmtpConnection,
        recipients: &[&Address],
    ) -> Result<(), Undelivered> {
        let sender = &self.from.email;
        let is_ascii = recipients.iter().chain([&sender]).all(|address| address.to_string().is_ascii());
        let parameters = Vec::from_iter((!is_ascii).then_some(MailParameter::SmtpUtfEight));
        let named = connection.command(Mail::new(Some(sender.clone()), parameters)).await;
        named.map(drop).map_err(|error| {
            let advice = match self.relay.credentials {
                Some(_) => "set ASKBACK_SMTP_FROM to an address that this user may send from",
                None => "check ASKBACK_SMTP_FROM, and whether ASKBACK_SMTP_URL needs a user and a password",
            };
            refused("the sender", advice, error)
        })
    }
}

impl Relay {
    fn parse(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let host = url.host_str()?.trim_matches(['[', ']']).to_ascii_lowercase();
        let is_loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let tls = url.query_pairs().find(|(key, _)| key == "tls").map(|(_, value)| value);
        let (encryption, usual_port) = match (url.scheme(), tls.as_deref()) {
            ("smtps", _) => (Encryption::Implicit, SUBMISSIONS_PORT),
            ("smtp", Some("required")) => (Encryption::StartTls, SUBMISSION_PORT),
            ("smtp", Some("opportunistic")) => (Encryption::StartTlsIfOffered, SUBMISSION_PORT),
            ("smtp", Some("off")) => (Encryption::Off, SMTP_PORT),
            // A relay on the same machine seldom has a certificate for that name.
            ("smtp", None) if is_loopback => (Encryption::Off, SMTP_PORT),
            ("smtp", None) => (Encryption::StartTls, SMTP_PORT),
            _ => return None,
        };
        let decode = |text| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
        let credentials = match url.password() {
            Some(password) => Some(Credentials::new(decode(url.username())?, decode(password)?)),
            None => None,
        };
        let hello_name = match url.path().trim_matches('/') {
            "" => ClientId::default(),
            name => ClientId::Domain(name.to_owned()),
        };
        Some(Self { host, port: url.port().unwrap_or(usual_port), encryption, credentials, hello_name })
    }

    /// Opens a connection that is encrypted and signed in, as far as the address asks for that.
    async fn connect(&self) -> Result<AsyncSmtpConnection, Undelivered> {
        let tls = || TlsParameters::new(self.host.clone()).map_err(failed);
        let implicit_tls = (self.encryption == Encryption::Implicit).then(tls).transpose()?;
        let mut connection = AsyncSmtpConnection::connect_tokio1(
            (self.host.as_str(), self.port),
            Some(CONNECT_TIMEOUT),
            &self.hello_name,
            implicit_tls,
            None,
        )
        .await
        .map_err(|error| {
            Undelivered::for_now(format!("the mail server is out of reach; check the host, the port and the scheme of ASKBACK_SMTP_URL ({error})"))
        })?;
        match (self.encryption, connection.can_starttls()) {
            (Encryption::StartTls | Encryption::StartTlsIfOffered, true) => {
                connection.starttls(tls()?, &self.hello_name).await.map_err(failed)?;
            }
            (Encryption::StartTls, false) => {
                return Err(Undelivered::until_mended(
                    "the mail server offers no TLS, so nothing was sent; use smtps:// or its port 587 in \
                     ASKBACK_SMTP_URL, or add ?tls=off on a network that you trust",
                ));
            }
            _ => {}
        }
        if let Some(credentials) = &self.credentials {
            connection.auth(DEFAULT_MECHANISMS, credentials).await.map_err(|error| {
                let advice = "check the user and the password in ASKBACK_SMTP_URL, and that the account may \
                              sign in with a password";
                refused("the sign-in", advice, error)
            })?;
        }
        Ok(connection)
    }
}

fn failed(error: smtp::Error) -> Undelivered {
    Undelivered::for_now(format!("the mail server failed: {error}"))
}

/// A failure at a command that depends on the settings alone, and so would meet every mail.
fn refused(what: &str, advice: &str, error: smtp::Error) -> Undelivered {
    if error.is_permanent() || error.is_client() {
        return Undelivered::until_mended(format!("the mail server refused {what}; {advice} ({error})"));
    }
    failed(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tls_is_required_except_on_loopback_or_by_an_opt_out() {
        for (url, encryption, port) in [
            ("smtp://me:secret@mail.example.org", Encryption::StartTls, 25),
            ("smtp://mail.example.org:587", Encryption::StartTls, 587),
            ("smtp://localhost.example.org", Encryption::StartTls, 25),
            ("smtp://192.0.2.1", Encryption::StartTls, 25),
            ("smtp://127.0.0.1?tls=required", Encryption::StartTls, 587),
            ("smtps://mail.example.org", Encryption::Implicit, 465),
            ("smtp://mail.example.org?tls=opportunistic", Encryption::StartTlsIfOffered, 587),
            ("smtp://mail.example.org?tls=off", Encryption::Off, 25),
            ("smtp://LocalHost:1025", Encryption::Off, 1025),
            ("smtp://127.0.0.1", Encryption::Off, 25),
            ("smtp://[::1]", Encryption::Off, 25),
        ] {
            let relay = Relay::parse(url).map(|relay| (relay.encryption, relay.port));
            assert_eq!(relay, Some((encryption, port)), "{url}");
        }
        assert!(Relay::parse("smtp://mail.example.org?tls=no").is_none());
    }
}
