//! The environment variables that a published flow may read.

use askback::flow::Flow;
use askback::json::Value;

use crate::refusal::{Code, Refusal};
use crate::secret;

/// The names that `--allow-env` lists.
pub struct AllowedVariables(pub Vec<String>);

impl AllowedVariables {
    /// Refuses a flow that would read any other.
    pub fn admit(&self, flow: &Flow) -> Result<(), Refusal> {
        let Some(Use { name, path }) = uses(flow).into_iter().find(|used| !self.0.contains(&used.name))
        else {
            return Ok(());
        };
        let name: String = name.chars().take(64).collect();
        let message =
            format!("a published flow may read ${{{name}}} only if the server has --allow-env {name}");
        Err(Refusal::new(Code::InvalidFlow, message).at(&path))
    }
}

/// A warning for each use of a variable that the server lacks.
pub fn unset_variables(flow: &Flow) -> Vec<String> {
    let unset = uses(flow).into_iter().filter(|used| secret::variable(&used.name).is_none());
    unset.map(|Use { name, path }| format!("{path}: the environment variable {name} is not set")).collect()
}

/// A `${NAME}`, and its place in the flow.
struct Use {
    name: String,
    path: String,
}

/// Every use in a place where the server fills variables in. In a question, `${NAME}` is only text.
fn uses(flow: &Flow) -> Vec<Use> {
    let (source, mut found) = (flow.source(), Vec::new());
    for (index, tool) in source["tools"].as_array().into_iter().flatten().enumerate() {
        gather(&tool["url"], &format!("tools[{index}].url"), &mut found);
        gather(&tool["headers"], &format!("tools[{index}].headers"), &mut found);
    }
    gather(&source["results"]["webhook"], "results.webhook", &mut found);
    gather(&source["results"]["email"]["to"], "results.email.to", &mut found);
    found
}

fn gather(value: &Value, path: &str, found: &mut Vec<Use>) {
    match value {
        Value::String(text) => found.extend(text.split("${").skip(1).map(|rest| Use {
            name: rest.split_once('}').map_or(rest, |(name, _)| name).to_owned(),
            path: path.to_owned(),
        })),
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| gather(item, &format!("{path}[{index}]"), found));
        }
        Value::Object(members) => {
            // A header's name may be long, and each use has a copy of its path.
            let short = |key: &str| key.chars().take(64).collect::<String>();
            members.iter().for_each(|(key, member)| gather(member, &format!("{path}.{}", short(key)), found));
        }
        _ => {}
    }
}
