//! Writes the JSON Schemas of the core's types, from which the TypeScript types are generated.

use std::{env, error::Error, fs, path::Path};

use askback::{Effect, Input, Inspection, Message, Verdict, flow, task};
use schemars::{JsonSchema, generate::SchemaSettings};

/// What the core gives to JavaScript.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Outputs {
    effect: Effect,
    message: Message,
    inspection: Inspection,
    verdict: Verdict,
    error: askback::Error,
    problem: flow::Problem,
    description: flow::Description,
    result: task::TaskOutput,
    prompt: task::Prompt,
    explained: askback::import::Explained,
    elicitation_result: askback::import::ElicitationResult,
    request_options: askback::import::request::RequestOptions,
    content: askback::import::request::Content,
    step_answers: askback::StepAnswers,
    mismatch: askback::transcript::Mismatch,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("usage: askback-schemas OUT_FOLDER")?;
    let outputs =
        SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<Outputs>();
    let schemas = [
        ("flow", flow::schema()),
        ("types", outputs.to_value()),
        ("input", schemars::schema_for!(Input).to_value()),
    ];
    for (name, schema) in schemas {
        fs::write(
            Path::new(&folder).join(format!("{name}.schema.json")),
            serde_json::to_string_pretty(&schema)?,
        )?;
    }
    Ok(())
}
