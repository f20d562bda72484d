//! `/f/{id}`: a flow as a page of its own, with its first question in the HTML.

mod html;
mod language;

use std::sync::Arc;

use askback::flow::Flow;
use askback::json::{Map, Value};
use askback::{Setup, Turn};
use axum::Extension;
use axum::extract::State;
use axum::http::header::{ACCEPT_LANGUAGE, CONTENT_SECURITY_POLICY, VARY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::json;

use self::html::ChatPage;
use self::language::Accepted;
use super::app::App;
use super::body::{Asked, At};
use super::first_turn::{OpeningReply, VisitorZone};
use crate::catalog::Status;
use crate::guards::Client;
use crate::pages::HOW_TO_GET_PAGES;

/// The most characters in one query value.
const LONGEST_INPUT: usize = 1000;

pub async fn show(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(query): Asked<Vec<(String, String)>>,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
) -> Response {
    let accepted = Accepted::of(&headers);
    let notice = |key: &str| {
        let locale = accepted.with_texts();
        html::notice(locale.tag(), askback::flow::Messages::new(&locale).get(key))
    };
    let entry = app.catalog.entry(&id);
    let Some(entry) =
        entry.filter(|entry| entry.status == Status::Live && entry.served.is_open_to_browsers())
    else {
        return respond(StatusCode::NOT_FOUND, notice("pageUnavailable"), &[]);
    };
    if app.pages.are_missing() {
        return respond(StatusCode::NOT_FOUND, html::notice("en", HOW_TO_GET_PAGES), &[]);
    }
    let offered: Vec<&str> = entry.served.flow.locales.iter().map(|locale| locale.tag()).collect();
    let flow = entry.served.flow.in_locale(accepted.best(&offered));
    let Some(inputs) = declared_inputs(&flow, query) else {
        return respond(StatusCode::BAD_REQUEST, notice("pageLinkTooLong"), &[]);
    };

    let has_model = app.effects.has_model();
    let setup = Setup { inputs: inputs.clone(), visitor_inputs: true, has_model, ..Setup::default() };
    let zone = entry.served.zone.map_or(VisitorZone::Unknown, VisitorZone::Known);
    // Past the rate, the page is still served, and the widget words the question itself.
    let opening = app.guards.openings.admit(client).ok().map(|()| OpeningReply::new(&flow, &setup, zone));
    let messages =
        opening.as_ref().and_then(|opening| opening.turn.as_ref()).map(plain_messages).unwrap_or_default();
    let mut begins_with = json!({ "inputs": inputs });
    if let Some(opening) = &opening {
        begins_with["opening"] = json!(opening);
    }
    let page = ChatPage {
        flow_id: &id,
        locale: flow.locale.tag(),
        title: flow.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or(&id),
        // Otherwise anyone could write a link whose card has their words under the owner's title.
        description: messages.first().map(String::as_str).filter(|_| flow.inputs.is_empty()),
        messages: &messages,
        needs_script: flow.messages.get("pageNeedsScript"),
        opening: &begins_with,
    };
    respond(StatusCode::OK, page.render(), &[app.guards.origins.list(), entry.origins.list()].concat())
}

/// People add a slash to a link, which would break the page's relative addresses.
pub async fn drop_last_slash(uri: Uri) -> Redirect {
    let id = uri.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("../{id}{query}"))
}

fn respond(status: StatusCode, page: String, embedders: &[String]) -> Response {
    let headers = [(CONTENT_SECURITY_POLICY, html::policy(embedders)), (VARY, ACCEPT_LANGUAGE.to_string())];
    (status, headers, Html(page)).into_response()
}

/// The query's values for the flow's inputs, or `None` if one is too long. A value is a text, unless the input's
/// default is a number or a boolean and the value is one too.
fn declared_inputs(flow: &Flow, query: Vec<(String, String)>) -> Option<Map> {
    let mut inputs = Map::new();
    for (name, text) in query {
        let Some(default) = flow.inputs.get(&name).filter(|_| !text.is_empty()) else { continue };
        if text.chars().count() > LONGEST_INPUT {
            return None;
        }
        let value = match (default, text.parse()) {
            (Value::Number(_), Ok(value @ Value::Number(_)))
            | (Value::Bool(_), Ok(value @ Value::Bool(_))) => value,
            _ => text.into(),
        };
        inputs.insert(name, value);
    }
    Some(inputs)
}

/// A turn's messages, with each link's label in the place of its Markdown.
fn plain_messages(turn: &Turn) -> Vec<String> {
    let plain = |(text, links): (&String, &Vec<askback::Link>)| {
        // A link's place is counted in UTF-16 units.
        let mut units: Vec<u16> = text.encode_utf16().collect();
        for link in links.iter().rev() {
            units.splice(link.start as usize..link.end as usize, link.label.encode_utf16());
        }
        String::from_utf16_lossy(&units)
    };
    turn.messages.iter().zip(&turn.links).map(plain).collect()
}
