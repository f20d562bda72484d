//! `askback doctor`: tries the model, the mail server and the store, and says what to change.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use lettre::Message;
use lettre::message::{Mailbox, SinglePart};

use super::print;
use crate::flags::duration;
use crate::model::{self, Finding, Model};
use crate::outbound;
use crate::results::Smtp;
use crate::store::{Location, Store};

const MAIL_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// The folder of `askback start` [default: askback-data, if there is one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The store of `askback serve`: sqlite:FILE or postgres://…
    #[arg(long, value_name = "URL", env = "ASKBACK_STORE", hide_env_values = true)]
    store: Option<String>,
    /// Deadline of one statement or transaction of the store
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    store_timeout: Duration,
    /// Also send a test mail to this address
    #[arg(long, value_name = "ADDRESS")]
    mail_to: Option<Mailbox>,
    #[command(flatten)]
    model: model::Options,
}

pub fn run(args: &Args) -> Result<ExitCode, String> {
    crate::logging::start("off")?;
    let mut report = Report::default();
    super::runtime()?.block_on(async {
        report.add("store", try_store(args).await);
        let mail = tokio::time::timeout(MAIL_TIMEOUT, try_mail(args.mail_to.clone())).await;
        let silent = "the mail server does not answer; check ASKBACK_SMTP_URL: port 465 needs smtps://, and 587 smtp://";
        report.add("mail", mail.unwrap_or_else(|_| Err(silent.into())));
        try_model(args, &mut report).await;
    });
    Ok(if report.has_failure { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Prints each finding as it comes, since a model may be slow.
#[derive(Default)]
struct Report {
    has_failure: bool,
}

impl Report {
    fn add(&mut self, subject: &str, trial: Result<Finding, String>) {
        let (verdict, text) = match trial {
            Ok(Finding::Works(text)) => ("ok", text),
            Ok(Finding::Warning(text)) => ("warning", text),
            Err(text) => {
                self.has_failure = true;
                ("FAILED", text)
            }
        };
        // Other servers' words are part of the text, and a terminal would obey an escape in them.
        print(format_args!("{verdict:<8} {subject:<8} {}", text.replace(char::is_control, " ")));
    }
}

async fn try_store(args: &Args) -> Result<Finding, String> {
    let folder = args
        .folder
        .clone()
        .or_else(|| Some("askback-data".into()).filter(|folder: &PathBuf| folder.is_dir()));
    let location = match &args.store {
        Some(store) => store.parse()?,
        None => Location::Sqlite(folder.unwrap_or_default().join("askback.db")),
    };
    Store::examine(&location, args.store_timeout).await?;
    Ok(Finding::Works(match location {
        Location::Sqlite(file) if file.exists() => format!("{} can be read and written", file.display()),
        Location::Sqlite(file) => format!("{} can be made", file.display()),
        Location::Postgres(_) => "PostgreSQL can be read and written".into(),
    }))
}

async fn try_mail(to: Option<Mailbox>) -> Result<Finding, String> {
    let Some(smtp) = Smtp::from_environment()? else {
        let unset =
            "no mail server is set; to get results by mail, set ASKBACK_SMTP_URL and ASKBACK_SMTP_FROM";
        return if to.is_some() { Err(unset.into()) } else { Ok(Finding::Warning(unset.into())) };
    };
    let Some(to) = to else {
        smtp.try_sender().await.map_err(|failure| failure.reason)?;
        let text = format!("the server takes mail from {}; --mail-to ADDRESS sends one", smtp.from.email);
        return Ok(Finding::Works(text));
    };
    let message = Message::builder()
        .from(smtp.from.clone())
        .to(to.clone())
        .message_id(None)
        .subject("A test from askback doctor")
        .singlepart(SinglePart::plain("askback can send mail to this address.".to_owned()))
        .map_err(|error| error.to_string())?;
    smtp.send(&message, &[]).await.map_err(|failure| failure.reason)?;
    Ok(Finding::Works(format!("a test mail is on its way to {to}; look in the spam folder too")))
}

async fn try_model(args: &Args, report: &mut Report) {
    let model = match outbound::client().and_then(|client| Model::from_environment(&args.model, client)) {
        Ok(Some(model)) => model,
        Ok(None) => {
            let unset = "no model is set, so questioners ask for one field at a time and agents fail; set \
                         ASKBACK_LLM_PROVIDER, ASKBACK_LLM_MODEL and ASKBACK_LLM_KEY";
            return report.add("model", Ok(Finding::Warning(unset.into())));
        }
        Err(reason) => return report.add("model", Err(reason)),
    };
    let task = model.trial_task().await;
    let is_answering = task.is_ok();
    report.add("task", task);
    // The other trials would most likely fail for the same cause.
    if !is_answering {
        return;
    }
    report.add("stream", model.trial_stream().await);
    report.add("tool", model.trial_tool().await);
    if let Some(finding) = model.trial_context().await {
        report.add("context", Ok(finding));
    }
}
