//! The command line, with one file for each command.

mod chat;
mod check;
mod doctor;
mod import;
mod openapi;
mod serve;
mod start;
mod test;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::pages::{EmbeddedFiles, Pages};

/// Asks a website's visitor for what a task needs, and returns typed, validated values.
#[derive(Parser)]
#[command(name = "askback", version, after_help = environment())]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the editor, the results page and published flows, with all data in one folder
    #[command(after_help = environment())]
    Start(Box<start::Args>),
    /// The same server, with the key and the store that you give it
    #[command(after_help = environment())]
    Serve(Box<serve::Args>),
    /// Try the model, the mail server and the store, and say what to change
    #[command(after_help = environment())]
    Doctor(doctor::Args),
    /// Check flow files
    Check(check::Args),
    /// Talk to a flow in the terminal
    Chat(chat::Args),
    /// Replay saved transcripts against their flow
    Test(test::Args),
    /// Make a flow from a schema, a tool, an operation, an elicitation or an export
    Import(import::Args),
    /// Print the OpenAPI description of the server
    Openapi,
}

fn environment() -> String {
    format!("Environment:
  ASKBACK_LLM_URL       The model server's base address, such as https://llm.example.org/v1
  ASKBACK_LLM_MODEL     The model's name
  ASKBACK_LLM_KEY       The provider's key
  ASKBACK_LLM_PROVIDER  One of these, by default the first: {}
  ASKBACK_LLM_PROTOCOL  chat-completions, responses or messages [default: the provider's]
  ASKBACK_LLM_STREAM    false never asks the model for a stream
  ASKBACK_SMTP_URL      The mail server, such as smtps://USER:PASSWORD@smtp.example.org
  ASKBACK_SMTP_FROM     The sender of mail, such as Forms <forms@example.org>
  ASKBACK_API_KEY       The owner's key. Without it, start makes one, and serve turns off the routes that need it
  ASKBACK_LOG           The log's filter, such as warn or askback_server=debug", crate::model::Profile::names())
}

/// Runs the command that the process was started with.
pub fn run(pages: EmbeddedFiles) -> ExitCode {
    let result = match Cli::parse().command {
        Command::Start(args) => start::run(&args, Pages::new(pages)),
        Command::Serve(args) => serve::run(&args, Pages::new(pages), None),
        Command::Doctor(args) => doctor::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Chat(args) => chat::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Openapi => openapi::run(),
    };
    result.unwrap_or_else(|error| {
        eprintln!("askback: {error}");
        ExitCode::FAILURE
    })
}

/// Prints a line. `println!` would panic when the reader of a pipe has gone.
fn print(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn runtime() -> Result<tokio::runtime::Runtime, String> {
    tokio::runtime::Runtime::new().map_err(|error| format!("cannot start: {error}"))
}
