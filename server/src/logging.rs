//! The log, on standard error: JSON lines, or plain ones on a terminal.
//!
//! Visitors' text and providers' error bodies are logged at `debug` only, and keys never.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

use crate::secret;

/// Starts the log at the level of `ASKBACK_LOG`, or else at `default`.
pub fn start(default: &str) -> Result<(), String> {
    let level = secret::variable("ASKBACK_LOG").unwrap_or_else(|| format!("error,askback_server={default}"));
    let filter = EnvFilter::try_new(level).map_err(|error| format!("ASKBACK_LOG: {error}"))?;
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(stderr)
        .with_target(false)
        .log_internal_errors(false);
    if stderr().is_terminal() {
        log.init();
    } else {
        log.json().flatten_event(true).with_span_list(false).init();
    }
    Ok(())
}
