//! The Questioner nodes of a Huawei AgentArts or openJiuwen export.

mod output;
mod settings;
mod studio;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::draft::Draft;
use super::{ImportFormat, Part, Remark, items, names, text_at};
use crate::json::{Map, Value};

/// The system parameters that have the same name under `sys.`.
const SYSTEM: [&str; 6] =
    ["query", "conversation_history", "current_time", "user_id", "conversation_id", "dialogue_count"];

/// Every workflow that has a Questioner. Envelopes vary by version, so the whole document is searched.
pub fn parts(document: &Value) -> Vec<Part<'_>> {
    let graph = graph(document);
    let asks = |node: &Value| is_questioner(node) || studio::is_questioner(node);
    let nodes = match document {
        Value::Array(nodes) => nodes,
        _ if asks(document) => std::slice::from_ref(document),
        _ => items(&graph["nodes"]),
    };
    if !nodes.iter().any(asks) {
        let inside = document.as_object().into_iter().flat_map(Map::values);
        return inside.chain(items(document)).flat_map(parts).collect();
    }
    let write = move |draft: &mut Draft| {
        draft.describe(
            text_at(document, "name"),
            text_at(document, "description").or(text_at(document, "desc")),
        );
        let edges = items(&graph["edges"]);
        if nodes.iter().any(studio::is_questioner) {
            let nodes: Vec<Value> = nodes.iter().map(studio::node).collect();
            let edges: Vec<Value> = edges.iter().map(studio::edge).collect();
            Workflow { nodes: &nodes, steps: BTreeMap::new(), draft }.write(&edges);
        } else {
            Workflow { nodes, steps: BTreeMap::new(), draft }.write(edges);
        }
        Ok(())
    };
    let name = text_at(document, "name").unwrap_or("imported").to_owned();
    vec![Part { name, format: ImportFormat::Jiuwen, write: Box::new(write) }]
}

/// Whether a document is a workflow, with a Questioner or not.
pub fn is_workflow(document: &Value) -> bool {
    graph(document)["nodes"].is_array()
}

/// What holds a workflow's nodes and edges. The studio keeps them under `schema`, beside the name.
fn graph(document: &Value) -> &Value {
    document.get("schema").filter(|schema| schema["nodes"].is_array()).unwrap_or(document)
}

fn is_questioner(node: &Value) -> bool {
    has_type(node, "Questioner") && (node.get("configs").is_some() || node.get("outputs").is_some())
}

fn has_type(node: &Value, name: &str) -> bool {
    text_at(node, "type").is_some_and(|kind| kind.eq_ignore_ascii_case(name))
}

fn id(node: &Value) -> &str {
    text_at(node, "id").unwrap_or_default()
}

fn place(node: &Value) -> &str {
    text_at(node, "name").unwrap_or(id(node))
}

struct Workflow<'a, 'b> {
    nodes: &'a [Value],
    /// For each node that became a step: the step's id, and its outputs' names by their names in the node.
    steps: BTreeMap<&'a str, (String, BTreeMap<String, String>)>,
    draft: &'b mut Draft,
}

impl<'a> Workflow<'a, '_> {
    fn write(mut self, edges: &[Value]) {
        let mut ids = names::Taken::but(&["inputs", "memory", "sys"]);
        let questioners = self.nodes.iter().filter(|node| is_questioner(node)).count();
        if questioners > 1 && edges.iter().any(|edge| text_at(edge, "branch").is_some()) {
            self.draft.note("edges", Remark::BranchesLeftOut);
        }
        for node in in_running_order(self.nodes, edges) {
            if is_questioner(node) {
                self.add_questioner(node, ids.claim(&names::identifier(id(node), "_", "questions")));
            } else if !has_type(node, "Start") {
                let kind = text_at(node, "type").unwrap_or("untyped");
                self.draft.note(place(node), Remark::LeftOut.with([Remark::OtherNode.with([kind])]));
            }
        }
    }

    fn add_questioner(&mut self, node: &'a Value, step: String) {
        let mut proposal = Vec::from_iter(text_at(node, "name").map(|name| ("name", name.into())));
        let inputs: Map = items(&node["inputs"]).iter().filter_map(|input| self.input(node, input)).collect();
        if !inputs.is_empty() {
            proposal.push(("inputs", inputs.into()));
        }
        let (fields, outputs) = output::fields(node, self.draft);
        proposal.extend(settings::of(node, &outputs, self.draft));
        if self.draft.questioner(place(node), &step, fields, proposal) {
            self.steps.insert(id(node), (step, outputs));
        }
    }

    fn input(&mut self, node: &Value, input: &Value) -> Option<(String, Value)> {
        let name = text_at(input, "name")?;
        let content = &input["value"]["content"];
        let mut binding = if input["value"]["type"] == "ref" {
            json!({ "ref": self.reference(&format!("{}.{name}", place(node)), content) })
        } else {
            json!({ "value": content })
        };
        if let Some(description) = text_at(input, "description") {
            binding["description"] = description.into();
        }
        Some((name.to_owned(), binding))
    }

    /// The ref for a node's variable. What no imported step gives, the site will have to.
    fn reference(&mut self, place: &str, content: &Value) -> String {
        let source = text_at(content, "ref_node_id").unwrap_or_default();
        let variable = text_at(content, "ref_var_name").unwrap_or_default();
        if let Some((step, outputs)) = self.steps.get(source)
            && let Some(name) = output::preset(variable).or(outputs.get(variable).map(String::as_str))
        {
            return format!("{step}.{name}");
        }
        let node = self.nodes.iter().find(|node| id(node) == source);
        let from_start = node.is_none_or(|node| has_type(node, "Start"));
        let system = variable.strip_prefix("sys.").unwrap_or(variable);
        if from_start && SYSTEM.contains(&system) {
            return format!("sys.{system}");
        }
        let (section, name) =
            variable.strip_prefix("memory.").map_or(("inputs", variable), |name| ("memory", name));
        let name = names::identifier(&name.replace('-', "_"), "_", "value");
        let name =
            if name.starts_with(|letter: char| letter.is_ascii_digit()) { format!("_{name}") } else { name };
        self.draft.declare(section, &name);
        if section == "inputs" && !node.is_some_and(|node| has_type(node, "Start")) {
            self.draft.note(place, Remark::BecameInput.with([name.as_str()]));
        }
        format!("{section}.{name}")
    }
}

/// The nodes, each after those that lead to it. The file lists them in the order they were drawn.
fn in_running_order<'a>(nodes: &'a [Value], edges: &[Value]) -> Vec<&'a Value> {
    let index: BTreeMap<&str, usize> =
        nodes.iter().enumerate().map(|(index, node)| (id(node), index)).collect();
    let mut sources = vec![Vec::new(); nodes.len()];
    for edge in edges {
        let end = |key| index.get(text_at(edge, key)?).copied();
        if let (Some(source), Some(target)) = (end("source"), end("target")) {
            sources[target].push(source);
        }
    }
    let (mut ordered, mut reached) = (Vec::new(), BTreeSet::new());
    for first in 0..nodes.len() {
        let mut trail = Vec::from_iter(reached.insert(first).then_some(first));
        while let Some(&node) = trail.last() {
            match sources[node].pop() {
                Some(source) => trail.extend(reached.insert(source).then_some(source)),
                None => ordered.extend(trail.pop().map(|node| &nodes[node])),
            }
        }
    }
    ordered
}
