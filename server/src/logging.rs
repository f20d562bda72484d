//! The log, on standard error: JSON lines, or plain ones on a terminal.
//!
//! Visitors' text and providers' error bodies are logged at `debug` only, and keys never.

use std::io::{self, IsTerminal, Write, stderr};

use serde_json::Value;
use tracing_subscriber::EnvFilter;

use crate::secret;

/// The most that is logged of one value, or on a terminal of one line.
const VALUE_BYTES: usize = 1000;

/// Starts the log at the level of `ASKBACK_LOG`, or else at `default`.
pub fn start(default: &str) -> Result<(), String> {
    let level = secret::variable("ASKBACK_LOG").unwrap_or_else(|| format!("error,askback_server={default}"));
    let filter = EnvFilter::try_new(level).map_err(|error| format!("ASKBACK_LOG: {error}"))?;
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(|| Shortening)
        .with_target(false)
        .log_internal_errors(false);
    if stderr().is_terminal() {
        log.init();
    } else {
        log.json().flatten_event(true).with_span_list(false).init();
    }
    Ok(())
}

/// Standard error, with long values cut short, whoever logged them. Each write is one whole line.
struct Shortening;

impl Write for Shortening {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if line.len() <= VALUE_BYTES {
            stderr().write_all(line)?;
        } else {
            stderr().write_all(format!("{}\n", shortened(line)).as_bytes())?;
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        stderr().flush()
    }
}

fn shortened(line: &[u8]) -> String {
    let mut event = serde_json::from_slice(line).unwrap_or_else(|_| String::from_utf8_lossy(line).into());
    shorten(&mut event);
    event.as_str().map_or_else(|| event.to_string(), str::to_owned)
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > VALUE_BYTES => {
            text.truncate(text.floor_char_boundary(VALUE_BYTES));
            text.push('…');
        }
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}
