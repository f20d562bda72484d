//! The table of routes. The router and the OpenAPI document are both made from it.

mod chat;
mod collecting;
mod execute;
mod files;
mod flows;
mod keys;
mod opening;
mod operations;
mod preview;
mod publishing;
mod ratings;
mod result_flows;
mod results;
mod sessions;
mod sign_in;

use std::sync::Arc;

use askback::Verdict;
use askback::agent::ModelRequest;
use askback::flow::{Description, UploadedFile};
use askback::json::Map;
use askback::task::{Task, TaskOutput};
use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodFilter, MethodRouter, on};
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::access::Caller::{self, Anyone, Backend, Browser, Designer, Manager, Owner};
use super::app::App;
use super::first_turn::OpeningReply;
use crate::results::{Funnel, Posted};

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub caller: Caller,
    pub handler: MethodRouter<Arc<App>>,
    pub name: &'static str,
    pub summary: &'static str,
    pub query: Option<&'static str>,
    pub optional_query: &'static [&'static str],
    pub body: Option<SchemaOf>,
    pub response: ResponseBody,
    /// Whether it honours an `Idempotency-Key`.
    pub repeatable: bool,
}

pub enum ResponseBody {
    Json(SchemaOf),
    Text(&'static str),
    Nothing,
}

const FLOW: &str = "/v1/flows/{id}";

pub fn table() -> Vec<Route> {
    conversation_routes().into_iter().chain(publishing_routes()).collect()
}

fn publishing_routes() -> Vec<Route> {
    const KEYS: &str = "/v1/flows/{id}/keys";
    vec![
        route(Method::GET, "/v1/flows", Manager, publishing::list)
            .named("listFlows", "The flows that the caller may edit.")
            .gives::<publishing::FlowList>(),
        route(Method::PUT, FLOW, Manager, publishing::publish)
            .named("publishFlow", "Publishes the flow in the body. It honours If-Match and If-None-Match.")
            .takes::<Map>()
            .gives::<publishing::PublishedFlow>(),
        route(Method::DELETE, FLOW, Owner, publishing::withdraw)
            .named("withdrawFlow", "Withdraws a published flow, and revokes its keys."),
        route(Method::GET, "/v1/flows/{id}/source", Manager, publishing::source)
            .named("readFlowSource", "The flow as it was written, with its version as the ETag.")
            .may_ask(&["version"])
            .gives::<Map>(),
        route(Method::GET, "/v1/flows/{id}/versions", Manager, publishing::versions)
            .named("listFlowVersions", "The flow's latest 100 versions.")
            .gives::<publishing::VersionList>(),
        route(Method::POST, KEYS, Owner, keys::create)
            .named("createFlowKey", "Makes a key for this flow alone.")
            .takes::<keys::KeyRequest>()
            .gives::<keys::CreatedKey>(),
        route(Method::GET, KEYS, Owner, keys::list)
            .named("listFlowKeys", "The flow's keys, without their secrets.")
            .gives::<keys::KeyList>(),
        route(Method::DELETE, "/v1/flows/{id}/keys/{key_id}", Owner, keys::revoke)
            .named("revokeFlowKey", "Revokes a key, and ends its sign-ins."),
        route(Method::POST, "/v1/sign-ins", Anyone, sign_in::sign_in)
            .named("signIn", "Trades a key, or a sign-in link's code, for a token.")
            .takes::<sign_in::SignInRequest>()
            .gives::<sign_in::SignedIn>(),
        route(Method::DELETE, "/v1/sign-ins/current", Manager, sign_in::sign_out)
            .named("signOut", "Ends the sign-in whose token is the bearer."),
        route(Method::GET, "/v1/server", Manager, sign_in::settings)
            .named("readServerSettings", "What is set up on this server.")
            .gives::<sign_in::ServerSettings>(),
        route(Method::GET, "/preview/server.json", Anyone, sign_in::editor_settings)
            .named("readEditorSettings", "Tells the editor whether it can publish.")
            .gives::<sign_in::EditorSettings>(),
    ]
}

fn conversation_routes() -> Vec<Route> {
    const OPENING: &str = "/v1/flows/{id}/opening";
    const SESSIONS: &str = "/v1/flows/{id}/sessions";
    const SESSION: &str = "/v1/flows/{id}/sessions/{session_id}";
    const RESULTS: &str = "/v1/flows/{id}/results";
    const RESULT: &str = "/v1/flows/{id}/results/{result_id}";
    const FUNNEL: &str = "/v1/flows/{id}/funnel";
    vec![
        route(Method::GET, FLOW, Browser, flows::describe)
            .named("describeFlow", "What a browser needs of a flow.")
            .gives::<Description>(),
        route(Method::GET, OPENING, Browser, opening::plain)
            .named("opening", "The first turn, for the optional query keys locale and timeZone.")
            .gives::<OpeningReply>(),
        route(Method::POST, OPENING, Browser, opening::with_inputs)
            .named("openingWithInputs", "The same, for a conversation with inputs or known values.")
            .takes::<opening::OpeningRequest>()
            .gives::<OpeningReply>(),
        route(Method::POST, "/v1/flows/{id}/tasks", Browser, flows::task)
            .named("runTask", "Runs a model task of a flow that runs in the browser.")
            .takes::<Task>()
            .gives::<TaskOutput>(),
        route(Method::POST, "/v1/flows/{id}/chat", Browser, chat::turn)
            .named("chat", "Takes a turn of a webchat run, as server-sent events if those are accepted.")
            .takes::<chat::ChatRequest>()
            .gives::<chat::ChatReply>()
            .repeatable(),
        route(Method::POST, "/v1/flows/{id}/execute", Backend, execute::turn)
            .named("execute", "Takes a turn of any flow, under the caller's session_id.")
            .takes::<execute::Execution>()
            .gives::<execute::Progress>()
            .repeatable(),
        route(Method::POST, "/v1/flows/{id}/verify", Backend, flows::verify)
            .named("verify", "Checks values against a questioner's rules.")
            .takes::<flows::Verification>()
            .gives::<Verdict>(),
        route(Method::POST, SESSIONS, Backend, sessions::create)
            .named("createSession", "Creates a webchat run with a trusted user and inputs.")
            .takes::<sessions::NewSession>()
            .gives::<sessions::CreatedSession>()
            .repeatable(),
        Route { query: Some("state"), ..route(Method::GET, SESSIONS, Backend, sessions::list) }
            .named("listSessions", "Lists up to 1,000 runs in a state, the longest idle first.")
            .gives::<sessions::Sessions>(),
        route(Method::GET, SESSION, Backend, sessions::read)
            .named("readSession", "Where a run stands.")
            .gives::<sessions::Session>(),
        route(Method::DELETE, SESSION, Backend, sessions::erase).named("eraseSession", "Erases a run."),
        route(Method::POST, "/v1/flows/{id}/sessions/{session_id}/approval", Backend, execute::approve)
            .named("approve", "Releases or rejects a held answer.")
            .takes::<execute::Approval>()
            .gives::<execute::Progress>()
            .repeatable(),
        route(Method::POST, RESULTS, Browser, collecting::result)
            .named("postResult", "Checks and keeps the answers of a flow that ran in the browser.")
            .takes::<Posted>()
            .gives::<collecting::AcceptedResult>(),
        route(Method::POST, "/v1/flows/{id}/unfinished", Browser, collecting::unfinished)
            .named(
                "postUnfinished",
                "Keeps the answers so far of a flow with results.partial, or erases them.",
            )
            .takes::<Posted>(),
        route(Method::GET, RESULTS, Manager, results::list)
            .named("listResults", "A page of results, newest first; or with format=csv, all of them as CSV.")
            .may_ask(&[
                "from",
                "to",
                "until",
                "outcome",
                "search",
                "cursor",
                "limit",
                "format",
                "locale",
                "includeSensitive",
            ])
            .gives::<results::ResultPage>(),
        route(Method::DELETE, RESULTS, Manager, results::erase_many)
            .named("eraseResults", "Erases the results with these ids, those that a filter matches, or all.")
            .may_ask(&["ids", "all", "from", "to", "until", "outcome", "search"])
            .gives::<results::Erased>(),
        route(Method::GET, RESULT, Manager, results::read)
            .named("readResult", "One result.")
            .may_ask(&["locale"])
            .gives::<results::DeliveredResult>(),
        route(Method::DELETE, RESULT, Manager, results::erase)
            .named("eraseResult", "Erases a result, and its run."),
        route(
            Method::POST,
            "/v1/flows/{id}/results/{result_id}/deliveries/{medium}",
            Owner,
            results::send_again,
        )
        .named("sendResultAgain", "Delivers a result again: the medium is webhook, email or confirmation."),
        route(Method::GET, "/v1/flows/{id}/webhook-secret", Owner, result_flows::webhook_secret)
            .named("readWebhookSecret", "The secret that the server made for a webhook that names none.")
            .gives::<result_flows::WebhookSecret>(),
        route(Method::POST, "/v1/flows/{id}/files", Browser, files::upload)
            .named("uploadFile", "Keeps the bytes in the body, for the file field that step and field name.")
            .may_ask(&["step", "field", "name", "version"])
            .gives::<UploadedFile>(),
        Route {
            response: ResponseBody::Text("application/octet-stream"),
            ..route(Method::GET, "/v1/flows/{id}/files/{file_id}", Anyone, files::download)
        }
        .named("downloadFile", "A file's bytes. It needs a key that opens the flow, or a link's signature.")
        .may_ask(&["signature", "expires"]),
        route(Method::POST, FUNNEL, Browser, collecting::turn)
            .named("countTurn", "Adds a turn of a flow that runs in the browser to its funnel.")
            .takes::<collecting::CountedTurn>(),
        route(Method::GET, FUNNEL, Manager, result_flows::funnel)
            .named("readFunnel", "Where visitors arrive, try again and leave.")
            .may_ask(&["from", "to"])
            .gives::<Funnel>(),
        route(Method::GET, "/v1/flows/{id}/ratings", Manager, ratings::list)
            .named("listRatings", "The distribution and the mean of each rating scale.")
            .may_ask(&["from", "to"])
            .gives::<ratings::Ratings>(),
        route(Method::GET, "/v1/results", Manager, result_flows::list)
            .named("listFlowsWithResults", "The flows that keep results or have some, with their labels.")
            .may_ask(&["locale"])
            .gives::<result_flows::FlowsWithResults>(),
        route(Method::POST, "/v1/preview/tasks", Designer, preview::task)
            .named("previewTask", "Runs a model task of the flow in the body.")
            .takes::<preview::PreviewTask>()
            .gives::<TaskOutput>(),
        route(Method::POST, "/v1/preview/model", Designer, preview::model)
            .named("previewModel", "Takes one model turn of a previewed agent.")
            .takes::<ModelRequest>()
            .gives::<preview::ModelReply>(),
        route(Method::GET, "/healthz", Anyone, operations::health)
            .named("health", "Whether the server can write to its store.")
            .gives::<operations::Health>(),
        Route {
            response: ResponseBody::Text(operations::OPEN_METRICS),
            ..route(Method::GET, "/metrics", Backend, operations::metrics)
        }
        .named("metrics", "This replica's Prometheus metrics."),
    ]
}

fn route<T: 'static>(
    method: Method,
    path: &'static str,
    caller: Caller,
    handler: impl Handler<T, Arc<App>>,
) -> Route {
    let handler =
        on(MethodFilter::try_from(method.clone()).expect("the table has only standard methods"), handler);
    Route {
        method,
        path,
        caller,
        handler,
        name: "",
        summary: "",
        query: None,
        optional_query: &[],
        body: None,
        response: ResponseBody::Nothing,
        repeatable: false,
    }
}

impl Route {
    fn named(self, name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, ..self }
    }

    fn may_ask(self, optional_query: &'static [&'static str]) -> Self {
        Self { optional_query, ..self }
    }

    fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    fn gives<T: JsonSchema>(self) -> Self {
        Self { response: ResponseBody::Json(SchemaGenerator::subschema_for::<T>), ..self }
    }

    fn repeatable(self) -> Self {
        Self { repeatable: true, ..self }
    }
}
