//! A reply as server-sent events: what happens during a turn, and then the turn.

use std::convert::Infallible;
use std::task::Poll;

use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use axum::response::sse::{self, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::future::maybe_done;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::{Value, json};

use crate::progress::{Event, Watcher};
use crate::refusal::Refusal;

const MEDIA_TYPE: &str = "text/event-stream";

pub fn is_wanted(headers: &HeaderMap) -> bool {
    headers.get_all(ACCEPT).iter().any(|kinds| kinds.to_str().is_ok_and(|kinds| kinds.contains(MEDIA_TYPE)))
}

/// Streams a turn. A refusal that comes before any event is a plain one, with its status.
///
/// The response owns the turn's future, so a caller who leaves drops it, as they would a plain request's.
pub async fn respond<T: Serialize + Send + 'static, F>(
    turn: impl FnOnce(Watcher) -> F,
) -> Result<Response, Refusal>
where
    F: Future<Output = Result<T, Refusal>> + Send + 'static,
{
    let (watcher, mut receiver) = Watcher::new();
    let mut turn = Box::pin(maybe_done(turn(watcher)));
    let mut is_over = false;
    let mut events = stream::poll_fn(move |context| {
        is_over = is_over || turn.as_mut().poll(context).is_ready();
        if !is_over {
            // The channel closes just before the turn ends, and that will wake this task.
            let Poll::Ready(Some(next)) = receiver.poll_recv(context) else { return Poll::Pending };
            return Poll::Ready(Some(Ok(progress(next))));
        }
        Poll::Ready(match receiver.try_recv() {
            Ok(next) => Some(Ok(progress(next))),
            Err(_) => turn.as_mut().take_output().map(|reply| Ok(event("turn", &json!(reply?)))),
        })
    });
    let first = events.next().await.transpose()?;
    let rest = events
        .map(|next| next.unwrap_or_else(|refusal: Refusal| event("error", &json!({ "error": refusal }))));
    let all = stream::iter(first).chain(rest);
    let body = Sse::new(all.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default());
    // Without this header, nginx holds the events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], body).into_response())
}

fn progress(progress: Event) -> sse::Event {
    match progress {
        Event::Message(message) => event("message", &json!(message)),
        Event::Text(text) => event("text", &json!({ "text": text })),
        Event::Ignored => event("ignored", &json!({})),
        Event::Withdrawn => event("withdrawn", &json!({})),
        Event::Tool { working } => event("tool", &json!({ "working": working })),
    }
}

fn event(name: &str, data: &Value) -> sse::Event {
    sse::Event::default().event(name).data(data.to_string())
}
