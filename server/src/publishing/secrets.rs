//! The parts of a flow that a flow's key is not shown. An address counts as a secret, since many hold a token.

use askback::json::Value;

const HIDDEN_URL: &str = "https://hidden.invalid/";
const HIDDEN: &str = "hidden";

/// The flow with a placeholder for each secret. It still loads.
pub fn hide_secrets(flow: &Value) -> Value {
    let mut shown = flow.clone();
    for (pointer, placeholder) in secrets_of(flow) {
        if let Some(secret) = shown.pointer_mut(&pointer) {
            *secret = placeholder.into();
        }
    }
    shown
}

/// The edited flow, with the secrets of the live one where it still has their placeholders.
pub fn restore_secrets(edited: &Value, live: &Value) -> Value {
    let mut restored = edited.clone();
    for (pointer, placeholder) in secrets_of(live) {
        if let Some((place, secret)) = restored.pointer_mut(&pointer).zip(live.pointer(&pointer))
            && place == placeholder
        {
            place.clone_from(secret);
        }
    }
    restored
}

/// The JSON pointer and the placeholder of each secret that a flow has.
fn secrets_of(flow: &Value) -> Vec<(String, &'static str)> {
    let mut secrets =
        vec![("/results/webhook/url".to_owned(), HIDDEN_URL), ("/results/webhook/secret".to_owned(), HIDDEN)];
    for (index, tool) in flow["tools"].as_array().into_iter().flatten().enumerate() {
        secrets.push((format!("/tools/{index}/url"), HIDDEN_URL));
        for (name, _) in tool["headers"].as_object().into_iter().flatten() {
            secrets.push((format!("/tools/{index}/headers/{name}"), HIDDEN));
        }
    }
    secrets.retain(|(pointer, _)| flow.pointer(pointer).is_some_and(Value::is_string));
    secrets
}
