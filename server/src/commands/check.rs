//! `askback check FILE…`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::catalog::Served;

#[derive(clap::Args)]
pub struct Args {
    /// The flow files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode, String> {
    let mut exit = ExitCode::SUCCESS;
    for file in &args.files {
        match Served::read(file) {
            Ok(Served { flow, .. }) => {
                let place = if flow.runs_on_server() { "on the server" } else { "in the browser" };
                for warning in flow.warnings() {
                    eprintln!("{}: warning: {warning}", file.display());
                }
                super::print(format_args!("{}: ok, runs {place}", file.display()));
            }
            Err(error) => {
                eprintln!("{error}");
                exit = ExitCode::FAILURE;
            }
        }
    }
    Ok(exit)
}
