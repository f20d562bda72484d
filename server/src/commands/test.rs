//! `askback test FILE…`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use askback::flow::Flow;
use askback::transcript::{Transcript, replay};

use crate::catalog::{Served, read_text};

#[derive(clap::Args)]
pub struct Args {
    /// The transcripts, as the preview saves them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The flow file [default: the one with the transcript's flow id, in its folder or the one above]
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode, String> {
    let given = args.flow.as_deref().map(Served::read).transpose()?.map(|served| served.flow);
    let mut failed = 0;
    for file in &args.files {
        match test(file, given.clone()) {
            Ok(()) => super::print(format_args!("ok    {}", file.display())),
            Err(report) => {
                super::print(format_args!("FAIL  {report}"));
                failed += 1;
            }
        }
    }
    super::print(format_args!("{} passed, {failed} failed", args.files.len() - failed));
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn test(file: &Path, given: Option<Arc<Flow>>) -> Result<(), String> {
    let report = |cause: &dyn std::fmt::Display| format!("{}: {cause}", file.display());
    let transcript = Transcript::from_json(&read_text(file)?).map_err(|error| report(&error))?;
    let flow = given.map_or_else(|| find_flow(file, &transcript.flow), Ok).map_err(|error| report(&error))?;
    match replay(flow, &transcript).map_err(|error| report(&error))? {
        Some(mismatch) => Err(report(&mismatch)),
        None => Ok(()),
    }
}

/// A flow's file may have any name, but the one named after it is tried first, and its errors are reported.
fn find_flow(transcript: &Path, id: &str) -> Result<Arc<Flow>, String> {
    let transcript = transcript.canonicalize().map_err(|error| error.to_string())?;
    for folder in transcript.ancestors().skip(1).take(2) {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_candidate =
            |file: &PathBuf| *file != transcript && file.extension().is_some_and(|end| end == "json");
        let is_namesake = |file: &PathBuf| file.file_stem().is_some_and(|stem| stem == id);
        let mut files: Vec<PathBuf> = entries.filter(is_candidate).collect();
        files.sort_by_key(|file| (!is_namesake(file), file.clone()));
        for file in files {
            match Served::read(&file) {
                Ok(served) if served.flow.id == id => return Ok(served.flow),
                Err(error) if is_namesake(&file) => return Err(error),
                _ => {}
            }
        }
    }
    Err(format!("no flow in its folder or the one above has the id \"{id}\"; name the file with --flow"))
}
