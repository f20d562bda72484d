//! A Questioner node's `configs` as a questioner's settings.

use std::collections::BTreeMap;

use serde_json::json;

use super::output::typed;
use crate::import::draft::{Draft, Proposal};
use crate::import::{Phrase, Remark, items, text_at};
use crate::json::{self, Map, Value};

const SWITCHES: [(&str, &str); 3] =
    [("allow_node_break", "allowExit"), ("allow_node_confirm", "confirm"), ("enum_visible", "showEnums")];

/// The settings of a node. `renamed` has each field's name by the name of its output.
pub fn of(node: &Value, renamed: &BTreeMap<String, String>, draft: &mut Draft) -> Proposal {
    let configs = &node["configs"];
    let mut note = |phrase: Phrase| draft.note(super::place(node), phrase);
    let text = |key| text_at(configs, key).map(Value::from);
    let number = |key| Some(typed(&json::text(&configs[key], ""), "number")).filter(|number| number != "");

    let sampling = [
        ("temperature", number("temperature")),
        ("topP", number("top_p")),
        // The editor writes 0 for "no limit".
        ("maxTokens", number("max_tokens").filter(|most| most != 0)),
    ];
    let model: Map = sampling.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
    if let Some(name) = text_at(&configs["model"], "model_name") {
        note(Remark::ModelLeftOut.with([name]));
    }
    if configs["assist_recognize"] == true {
        note(Remark::AssistanceLeftOut.into());
    }
    // The effect mode resolves time phrases, which is all that the built-in rewrite does.
    if items(&configs["rewrite_chain"])
        .iter()
        .any(|link| link["enabled"] == true && link["type"] == "rewrite_api")
    {
        note(Remark::RewritingLeftOut.into());
    }
    let follow_up = match text("auto_ask_template") {
        _ if configs["template_anthropomorphic"] == true => Some(json!({ "mode": "smart" })),
        template => template.map(|template| json!({ "mode": "custom", "template": template })),
    };
    let examples = examples(text_at(configs, "example_content").unwrap_or_default(), renamed, &mut note);

    let settings = [
        ("question", text("question_content")),
        ("mode", text_at(configs, "mode").map(|mode| mode.to_ascii_lowercase().into())),
        ("model", (!model.is_empty()).then(|| model.into())),
        ("maxRounds", number("max_response")),
        ("followUp", follow_up),
        ("constraints", text("extra_prompt_for_fields_extraction")),
        ("examples", (!examples.is_empty()).then(|| examples.into())),
    ];
    let switches = SWITCHES.map(|(theirs, ours)| (ours, (configs[theirs] == true).then_some(true.into())));
    settings.into_iter().chain(switches).filter_map(|(key, value)| Some((key, value?))).collect()
}

/// Reads pairs of `输入query：…` and `提取参数：{…}`, on one line or on several.
fn examples(content: &str, renamed: &BTreeMap<String, String>, note: &mut impl FnMut(Phrase)) -> Vec<Value> {
    let mut examples = Vec::new();
    for pair in content.split("输入query").map(after_colon).filter(|pair| !pair.is_empty()) {
        let example = pair.split_once("提取参数").and_then(|(query, values)| {
            let values: Map =
                serde_json::Deserializer::from_str(after_colon(values)).into_iter().next()?.ok()?;
            let known = values.into_iter().map(|(name, value)| Some((renamed.get(&name)?.clone(), value)));
            Some(json!({ "query": query.trim(), "values": known.collect::<Option<Map>>()? }))
        });
        match example {
            Some(example) => examples.push(example),
            None => {
                let start: String = pair.lines().next().unwrap_or_default().chars().take(40).collect();
                note(Remark::ExampleLeftOut.with([start]));
            }
        }
    }
    examples
}

fn after_colon(text: &str) -> &str {
    text.trim().trim_start_matches([':', '：']).trim()
}
