//! A workflow saved by openJiuwen's studio, rewritten in the shape of an AgentArts export.

use serde_json::json;

use crate::import::{items, names, text_at};
use crate::json::{self, Value};

/// The studio numbers its types of node, from 1.
const TYPES: [&str; 14] = [
    "Start",
    "End",
    "LLM",
    "Branch",
    "Loop",
    "Intent",
    "Questioner",
    "Input",
    "Output",
    "Code",
    "Text",
    "Continue",
    "Break",
    "Workflow",
];

/// A description of up to this many characters is a name for its output, and a longer one an explanation.
const LABEL_CHARS: usize = 24;

/// Whether a node is one of the studio's Questioners.
pub fn is_questioner(node: &Value) -> bool {
    node["data"]["outputs"].is_object() && type_of(node) == "Questioner"
}

/// A node, with its settings, inputs and outputs where an export has them.
pub fn node(node: &Value) -> Value {
    let data = &node["data"];
    let inputs: Vec<Value> = entries(&data["inputs"]["inputParameters"]).map(input).collect();
    let outputs: Vec<Value> = entries(&data["outputs"]["properties"])
        .map(|entry| output(entry, &data["outputs"]["required"]))
        .collect();
    let model = &data["inputs"]["llmParam"]["model"];
    json!({
        "id": node["id"], "type": type_of(node), "name": data["title"], "inputs": inputs, "outputs": outputs,
        "configs": {
            "max_response": data["inputs"]["max_response"],
            "model": { "model_name": text_at(model, "name").or(text_at(model, "type")) },
        },
    })
}

/// An edge. Only a node with several ways out names the one that an edge leaves by.
pub fn edge(edge: &Value) -> Value {
    let branch = json::text(&edge["sourcePortID"], "");
    json!({ "source": edge["sourceNodeID"], "target": edge["targetNodeID"], "branch": branch })
}

fn type_of(node: &Value) -> String {
    let written = json::text(&node["type"], "");
    let known = written.parse::<usize>().ok().and_then(|number| TYPES.get(number.checked_sub(1)?));
    known.map_or(written, |name| (*name).to_owned())
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// A reference is a list: the node, its output, and any keys within that.
fn input((name, value): (&String, &Value)) -> Value {
    let content = match items(&value["content"]) {
        [node, variable @ ..] if value["type"] == "ref" => {
            json!({ "ref_node_id": node, "ref_var_name": json::text(&variable.into(), ".") })
        }
        _ => value["content"].clone(),
    };
    json!({ "name": name, "value": { "type": value["type"], "content": content } })
}

/// The studio has no label for an output, and its authors write one as the description.
fn output((name, schema): (&String, &Value), required: &Value) -> Value {
    let description = text_at(schema, "description");
    let short = description.filter(|text| text.chars().count() <= LABEL_CHARS);
    json!({
        "name": name,
        "cn_name": short.map_or_else(|| names::label(name), str::to_owned),
        "description": description.filter(|_| short.is_none()),
        "type": schema["type"],
        "required": items(required).iter().any(|required| required == name),
        "value": { "default": schema["default"] },
    })
}
