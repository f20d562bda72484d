//! The HTTP request of a tool call: the flow's address and headers, with the environment and the arguments.

use askback::flow::{Tool, UrlPart};
use askback::json::{self, Map, Value};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Url};

use crate::outbound;
use crate::secret::expand;

const USER_ID: &str = "askback-user-id";
/// All but what a URL leaves unreserved.
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What a header cannot hold, or would lose, besides all that is not ASCII.
const IN_HEADER: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

pub struct Target {
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: Option<Map>,
}

impl Target {
    /// Checks what does not depend on a call.
    pub fn review(tool: &Tool) -> Result<(), String> {
        any_address(tool).and(headers(tool)).map(drop)
    }

    pub fn new(tool: &Tool, arguments: &Value, user_id: Option<&str>) -> Result<Self, String> {
        let mut url = address(tool, |name| path_segment(name, &arguments[name]))?;
        // A variable that ends before the path could otherwise let an argument choose the host.
        if url.origin() != any_address(tool)?.origin() {
            return Err("its url has an argument outside the path".to_owned());
        }
        let mut others = arguments.as_object().cloned().unwrap_or_default();
        for part in tool.url_parts() {
            if let UrlPart::Argument(name) = part {
                others.shift_remove(name);
            }
        }
        if !tool.method.has_body() {
            add_query(&mut url, &others);
        }
        let mut headers = headers(tool)?;
        headers.remove(USER_ID);
        if let Some(user_id) = user_id {
            let encoded = HeaderValue::try_from(utf8_percent_encode(user_id, IN_HEADER).to_string());
            headers.insert(USER_ID, encoded.map_err(|error| error.to_string())?);
        }
        let method = tool.method.as_str().parse().map_err(|_| "its method is unknown")?;
        Ok(Self { method, url, headers, body: tool.method.has_body().then_some(others) })
    }

    pub fn request(&self, client: &Client) -> RequestBuilder {
        let request = client.request(self.method.clone(), self.url.clone()).headers(self.headers.clone());
        match &self.body {
            Some(body) => request.json(body),
            None => request,
        }
    }
}

fn address(tool: &Tool, argument: impl Fn(&str) -> Result<String, String>) -> Result<Url, String> {
    let parts = tool.url_parts().into_iter().map(|part| match part {
        UrlPart::Text(text) => expand(text),
        UrlPart::Argument(name) => argument(name),
    });
    let text: String = parts.collect::<Result<_, _>>()?;
    outbound::address(&text).ok_or_else(|| "its url is not an http or https address".to_owned())
}

/// The address, with a stand-in for each argument.
fn any_address(tool: &Tool) -> Result<Url, String> {
    address(tool, |_| Ok("0".to_owned()))
}

/// An argument as part of a path. An empty one, or dots, would name another resource however it was encoded.
fn path_segment(name: &str, value: &Value) -> Result<String, String> {
    let text = json::text(value, ",");
    if value.is_object() || text.chars().all(|letter| letter == '.') {
        return Err(format!(
            "its address needs the argument \"{name}\", as a number or a text that is not only dots"
        ));
    }
    Ok(utf8_percent_encode(&text, IN_PATH).to_string())
}

/// Adds arguments to the query. A key that the flow's own address sets is not for an argument to change.
fn add_query(url: &mut Url, arguments: &Map) {
    let fixed: Vec<String> = url.query_pairs().map(|(key, _)| key.into_owned()).collect();
    for (name, value) in arguments.iter().filter(|(name, _)| !fixed.contains(name)) {
        for item in json::items(value).iter().filter(|item| !item.is_null()) {
            let text =
                if item.is_object() || item.is_array() { item.to_string() } else { json::text(item, "") };
            url.query_pairs_mut().append_pair(name, &text);
        }
    }
}

fn headers(tool: &Tool) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    for (name, value) in &tool.headers {
        match (HeaderName::try_from(name), HeaderValue::try_from(expand(value)?)) {
            (Ok(name), Ok(value)) => headers.insert(name, value),
            _ => return Err(format!("its header {name:?} has a character that HTTP does not allow")),
        };
    }
    Ok(headers)
}
