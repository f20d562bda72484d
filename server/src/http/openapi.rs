//! The OpenAPI document, from the table that the router is built from.

use askback::json::Value;
use schemars::generate::SchemaSettings;
use serde_json::json;

use super::access::Caller;
use super::refused::Refused;
use super::routes::{self, ResponseBody, Route};

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut schemas = settings.into_generator();
    let refused =
        json!({ "description": "A refusal.", "content": as_json(schemas.subschema_for::<Refused>()) });
    let mut paths = json!({});
    for route in routes::table() {
        let mut operation =
            json!({ "operationId": route.name, "summary": route.summary, "parameters": parameters(&route) });
        operation["security"] = match route.caller {
            Caller::Anyone | Caller::Browser => json!([]),
            Caller::Designer => json!([{ "previewToken": [] }, { "apiKey": [] }, { "signIn": [] }]),
            Caller::Manager => json!([{ "apiKey": [] }, { "signIn": [] }, { "flowKey": [] }]),
            Caller::Owner => json!([{ "apiKey": [] }, { "signIn": [] }]),
            Caller::Backend => json!([{ "apiKey": [] }]),
        };
        if let Some(body) = route.body {
            operation["requestBody"] = json!({ "required": true, "content": as_json(body(&mut schemas)) });
        }
        operation["responses"] = match route.response {
            ResponseBody::Json(schema) => {
                json!({ "200": { "description": "Done.", "content": as_json(schema(&mut schemas)) } })
            }
            ResponseBody::Text(kind) => json!({ "200": { "description": "Done.", "content": { kind: {} } } }),
            ResponseBody::Nothing => json!({ "204": { "description": "Done." } }),
        };
        operation["responses"]["default"] = json!({ "$ref": "#/components/responses/Refusal" });
        paths[route.path][route.method.as_str().to_lowercase()] = operation;
    }
    let bearer = |description| json!({ "type": "http", "scheme": "bearer", "description": description });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "askback", "version": env!("CARGO_PKG_VERSION"), "license": { "name": "MIT", "identifier": "MIT" } },
        "paths": paths,
        "components": {
            "securitySchemes": {
                "apiKey": bearer("The owner's key: ASKBACK_API_KEY, or the one that askback start made."),
                "flowKey": bearer("A key for one flow."),
                "signIn": bearer("The token of a sign-in."),
                "previewToken": bearer("The token that --preview prints at start-up."),
            },
            "responses": { "Refusal": refused },
            "schemas": schemas.take_definitions(true),
        },
    })
}

fn as_json(schema: schemars::Schema) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn parameters(route: &Route) -> Vec<Value> {
    let parameter = |name, place, required| json!({ "name": name, "in": place, "required": required, "schema": { "type": "string" } });
    let in_path = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<Value> = in_path.map(|name| parameter(name, "path", true)).collect();
    parameters.extend(route.query.map(|name| parameter(name, "query", true)));
    parameters.extend(route.optional_query.iter().map(|name| parameter(name, "query", false)));
    parameters.extend(route.repeatable.then(|| parameter("Idempotency-Key", "header", false)));
    parameters
}
