//! Asks a visitor for what a task needs, and returns typed, validated values.
//!
//! The core does no I/O. A [`Conversation`] takes an [`Input`] and the time, and returns the [`Effect`]
//! that it then waits for. Whoever hosts it performs that effect, and feeds the result back:
//!
//! ```
//! use askback::{Conversation, Effect, Input, Setup, flow::Flow, moment::Moment};
//! use serde_json::json;
//!
//! let flow = Flow::from_value(json!({ "id": "trip", "steps": [{
//!     "id": "where", "type": "questioner", "question": "Which city?",
//!     "fields": [{ "name": "city", "label": "city", "enum": ["Paris", "Lyon"] }],
//! }] }))?;
//! let now = Moment::parse("2026-03-08 09:00").and_then(Moment::whole).unwrap();
//! let mut conversation = Conversation::new(flow.into(), Setup::default())?;
//!
//! let mut input = Input::Start { message: None };
//! let output = loop {
//!     input = match conversation.handle(input, now)? {
//!         Effect::Turn { turn } => match turn.output {
//!             Some(output) => break output,
//!             // Show `turn.messages`, and wait for the visitor.
//!             None => Input::Reply { text: "Lyon".into() },
//!         },
//!         // With `Setup::has_model`, run the task on a model here.
//!         _ => Input::TaskFailed,
//!     };
//! };
//! assert_eq!(output["city"], "Lyon");
//! # Ok::<(), askback::Error>(())
//! ```
//!
//! A reply travels one way: `reading` gives commands, `questioner` applies them under the `rules`, and
//! `wording` says what comes next in a [`Turn`].

#[cfg(feature = "full")]
pub mod agent;
mod conversation;
mod error;
pub mod flow;
mod history;
#[cfg(feature = "ask")]
pub mod import;
pub mod json;
#[doc(hidden)] // Public for the tests only.
pub mod language;
pub mod limits;
mod load;
mod model_view;
pub mod moment;
mod questioner;
#[doc(hidden)] // Public for the tests only.
pub mod reading;
mod rules;
mod sentence;
pub mod tagger;
pub mod task;
mod template;
#[cfg(feature = "full")]
pub mod transcript;
#[cfg(target_arch = "wasm32")]
mod web;
mod wording;

pub use conversation::*;
pub use error::{Error, ErrorCode, Result};
pub use history::{Link, Message, Role, Said};
pub use questioner::Origin;
pub use rules::Rule;
#[cfg(feature = "full")]
pub use rules::{FieldError, Verdict, verify};
