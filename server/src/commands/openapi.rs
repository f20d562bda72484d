//! `askback openapi`.

use std::process::ExitCode;

pub fn run() -> Result<ExitCode, String> {
    super::print(format_args!("{:#}", crate::http::document()));
    Ok(ExitCode::SUCCESS)
}
