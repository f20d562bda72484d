//! `askback import FILE`.

use std::path::PathBuf;
use std::process::ExitCode;

use askback::import::import_part;
use askback::limits;

use crate::catalog::read_text;

#[derive(clap::Args)]
pub struct Args {
    /// A JSON Schema, a tool definition, an OpenAPI description, an MCP elicitation request, or an AgentArts
    /// or openJiuwen export
    file: PathBuf,
    /// The tool, operation, request or workflow to take, where the file has several [default: the first]
    #[arg(long, value_name = "NAME")]
    part: Option<String>,
}

/// The flow goes to standard output and the notes to standard error, so that `> flow.json` works.
pub fn run(args: &Args) -> Result<ExitCode, String> {
    let imported = import_part(&read_text(&args.file)?, args.part.as_deref())
        .map_err(|error| format!("{}: {error}", args.file.display()))?;
    let indented = format!("{:#}", imported.flow);
    // Indenting may take a flow past the size that loads.
    super::print(if indented.len() < limits::FLOW_BYTES { indented } else { imported.flow.to_string() });
    for note in &imported.notes {
        eprintln!("note: {}: {}", note.place, note.message);
    }
    if args.part.is_none() && imported.parts.len() > 1 {
        eprintln!("Choose another part with --part NAME.");
    }
    Ok(ExitCode::SUCCESS)
}
