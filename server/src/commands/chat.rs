//! `askback chat FILE`: the console channel. The run lives in memory, and its tools are really called.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use askback::json::{self, Value};
use askback::{Channel, Conversation, Effect, Input, Setup, Suggestion, Turn, TurnState};

use crate::catalog::Served;
use crate::effects::{self, Effects};
use crate::guards::Payer;
use crate::progress::NOBODY;
use crate::{clock, secret};

#[derive(clap::Args)]
pub struct Args {
    /// The flow file
    file: PathBuf,
    /// The opening message
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// For a flow with several locales, the language to talk in
    #[arg(long, value_name = "TAG")]
    locale: Option<String>,
    /// One of the flow's inputs, as JSON or else as text; may be repeated
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = named_value)]
    inputs: Vec<(String, Value)>,
    /// Accepted as `serve` accepts it. The console makes one call at a time.
    #[arg(long, hide = true)]
    max_model_calls: Option<u32>,
    #[command(flatten)]
    effects: effects::Options,
}

pub fn run(args: &Args) -> Result<ExitCode, String> {
    crate::logging::start("warn")?;
    let Served { flow, zone } = Served::read(&args.file)?;
    let flow = flow.in_locale(args.locale.as_deref().unwrap_or_default());
    let runtime = super::runtime()?;
    let effects = Effects::new(&args.effects)?;
    let payer = Payer::unlimited();
    effects.review(&flow)?;
    let setup = Setup {
        id: secret::random(),
        user_id: None,
        inputs: args.inputs.iter().cloned().collect(),
        values: json::Map::new(),
        channel: Channel::Console,
        has_model: effects.has_model(),
        visitor_inputs: false,
    };
    let mut conversation = Conversation::new(flow.clone(), setup).map_err(|error| error.to_string())?;
    conversation.limit_model_calls(effects.model_calls_per_turn);
    conversation.check_schemas_with(crate::tools::schema::check);
    let mut input = Input::Start { message: args.message.clone() };
    loop {
        let effect = match conversation.handle(input, clock::here(zone)) {
            Ok(effect) => effect,
            // The conversation is unchanged, so its question is put again.
            Err(error) => {
                let waiting = conversation.effect().filter(|effect| matches!(effect, Effect::Turn { .. }));
                let waiting = waiting.ok_or_else(|| error.to_string())?;
                eprintln!("{error}");
                waiting
            }
        };
        input = match &effect {
            Effect::Turn { turn } => {
                show(turn);
                if turn.state != TurnState::Done {
                    Input::Reply { text: read_reply(turn)? }
                } else if conversation.is_retryable() && io::stdin().is_terminal() && decide("Try again?")? {
                    Input::Retry
                } else {
                    return end(&conversation, turn);
                }
            }
            Effect::Approval { answer, turn } => {
                show(turn);
                say(&format!("Held for approval: {}", json::text(answer, ", ")));
                Input::Approval { approved: decide("Publish it?")? }
            }
            _ => runtime
                .block_on(effects.perform(&conversation, &effect, &payer, &NOBODY))
                .map_err(|refusal| refusal.message)?,
        };
    }
}

fn show(turn: &Turn) {
    turn.messages.iter().for_each(|message| say(message));
    let label = |suggestion: &Suggestion| match &suggestion.note {
        Some(note) => format!("[{}] {note}", suggestion.label),
        None => format!("[{}]", suggestion.label),
    };
    let labels: Vec<String> = turn.suggestions.iter().map(label).collect();
    if !labels.is_empty() {
        say(&format!("  {}", labels.join(" ")));
    }
}

/// A model or a tool may write anything, and a terminal obeys control characters.
fn say(text: &str) {
    super::print(text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), ""));
}

/// Prints the flow's output as the last line, for a script to read. A terminal gets no sensitive value.
fn end(conversation: &Conversation, turn: &Turn) -> Result<ExitCode, String> {
    let usage = conversation.usage();
    eprintln!("model calls: {}, tokens: {}", usage.turns, usage.tokens);
    if let Some(failure) = conversation.failure() {
        return Err(format!("the run failed: {}", failure.message));
    }
    let output = if io::stdout().is_terminal() { conversation.masked_output() } else { turn.output.clone() };
    super::print(Value::Object(output.unwrap_or_default()));
    Ok(ExitCode::SUCCESS)
}

fn decide(question: &str) -> Result<bool, String> {
    loop {
        match read_line(&format!("{question} [y/n] "))?.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => {}
        }
    }
}

/// A terminal does not show the answer to a sensitive field as it is typed.
fn read_reply(turn: &Turn) -> Result<String, String> {
    let is_sensitive = turn.fields.iter().any(|field| field.asked && field.sensitive);
    if is_sensitive && io::stdin().is_terminal() {
        return rpassword::prompt_password("(hidden) > ")
            .map_err(|error| format!("cannot read the input: {error}"));
    }
    read_line("> ")
}

fn read_line(prompt: &str) -> Result<String, String> {
    if io::stdin().is_terminal() {
        let _ = write!(io::stderr(), "{prompt}");
    }
    let mut line = Vec::new();
    match io::stdin().lock().read_until(b'\n', &mut line) {
        Ok(0) => Err("the input ended before the conversation did".into()),
        Ok(_) => Ok(String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned()),
        Err(error) => Err(format!("cannot read the input: {error}")),
    }
}

fn named_value(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("give a name and a value, as in rooms='[\"A101\",\"A102\"]'")?;
    Ok((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}
