//! A conversation, held for JavaScript.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::convert::{Thrown, effect_to_js, from_js, map_from_js, to_js, wall_clock};
use crate::{
    Action, Conversation, Effect, Error, ErrorCode, Input, Result, Setup,
    flow::{Flow, Format},
    json::{self, Value},
    moment::Clock,
};

/// A conversation, and its state before the turn under way.
#[wasm_bindgen]
pub struct Session {
    conversation: Conversation,
    /// Kept until the turn is finished, so that it can be abandoned.
    before: Option<Conversation>,
    /// The changes of the clocks. Its `now` is set at each input.
    clock: Clock,
}

#[wasm_bindgen]
impl Session {
    /// `setup` has `id`, `userId`, `inputs`, `values` and `hasModel`, and may have the `version` that a
    /// server gave the flow, a `locale` and a `snapshot`.
    #[wasm_bindgen(constructor)]
    pub fn new(flow: &JsValue, setup: &JsValue) -> Result<Self, Thrown> {
        let mut setup = map_from_js(setup, "the setup")?;
        let mut take = |key: &str| setup.get_mut(key).map(Value::take).filter(|value| !value.is_null());
        let text = |value: Value| json::text(&value, "");
        let mut flow = load(flow)?;
        if let Some(version) = take("version") {
            flow = flow.with_version(text(version));
        }
        let flow = Arc::new(flow).in_locale(&take("locale").map(text).unwrap_or_default());
        let conversation = match take("snapshot") {
            Some(snapshot) => Conversation::restore(flow, &snapshot)?,
            None => {
                let mut object = |key| match take(key) {
                    Some(Value::Object(entries)) => Ok(entries),
                    None => Ok(json::Map::new()),
                    Some(_) => Err(super::convert::invalid(&format!("{key} must be an object"))),
                };
                let (inputs, values) = (object("inputs")?, object("values")?);
                let (id, user_id) = (take("id").map(text).unwrap_or_default(), take("userId").map(text));
                let has_model = take("hasModel") == Some(true.into());
                Conversation::new(flow, Setup { id, user_id, inputs, values, has_model, ..Setup::default() })?
            }
        };
        Ok(Self { conversation, before: None, clock: Clock::default() })
    }

    /// The flow's time zone.
    #[wasm_bindgen(js_name = timeZone)]
    pub fn time_zone(&self) -> Option<String> {
        self.conversation.flow().time_zone.clone()
    }

    /// Whether the flow has a tool or an agent step.
    #[wasm_bindgen(js_name = runsOnServer)]
    pub fn runs_on_server(&self) -> bool {
        self.conversation.flow().runs_on_server()
    }

    /// The code of the language whose `everyday.txt` it lacks, if the flow asks for a name.
    #[wasm_bindgen(js_name = missingEverydayWords)]
    pub fn missing_everyday_words(&self) -> Option<String> {
        let flow = self.conversation.flow();
        let asks_name = flow.fields().iter().any(|(_, field)| field.format == Some(Format::Name));
        let language = flow.locale.language();
        (asks_name && !language.everyday_words.is_loaded()).then(|| language.code.to_owned())
    }

    /// Gives its language that file.
    #[wasm_bindgen(js_name = supplyEverydayWords)]
    pub fn supply_everyday_words(&self, file: String) {
        self.conversation.flow().locale.language().everyday_words.supply(file);
    }

    /// What it waits for, or `null` if it has not started.
    pub fn effect(&self) -> Result<JsValue, Thrown> {
        self.conversation.effect().as_ref().map_or(Ok(JsValue::NULL), effect_to_js)
    }

    /// Starts it.
    pub fn start(&mut self, message: Option<String>, now: &str) -> Result<JsValue, Thrown> {
        self.feed(Input::Start { message }, now)
    }

    /// Takes a typed reply.
    pub fn reply(&mut self, text: String, now: &str) -> Result<JsValue, Thrown> {
        self.feed(Input::Reply { text }, now)
    }

    /// Takes values from a button or a picker, for the open step or for `step`.
    pub fn pick(&mut self, values: &JsValue, now: &str, step: Option<String>) -> Result<JsValue, Thrown> {
        let values = map_from_js(values, "values")?;
        let input = match step {
            Some(step) => Input::Change { step, values },
            None => Input::Values { values },
        };
        self.feed(input, now)
    }

    /// Takes one of a turn's actions.
    pub fn act(&mut self, action: &str, now: &str) -> Result<JsValue, Thrown> {
        let action = match action {
            "skip" => Action::Skip,
            "back" => Action::Back,
            "handoff" => Action::Handoff,
            _ => return Err(super::convert::invalid("an action is \"skip\", \"back\" or \"handoff\"").into()),
        };
        self.feed(Input::Action { action }, now)
    }

    /// Takes a task's result. Anything that is no result is a failed task.
    pub fn resolve(&mut self, result: &JsValue, now: &str) -> Result<JsValue, Thrown> {
        self.feed(Input::TaskDone { result: from_js(result).unwrap_or_default(), tokens: 0 }, now)
    }

    /// Whether the task under way is given up after this error. Otherwise the turn is to be abandoned.
    #[wasm_bindgen(js_name = givesUpTask)]
    pub fn gives_up_task(&self, code: Option<String>, retryable: bool) -> bool {
        matches!(self.conversation.effect(), Some(Effect::Task { task }) if task.is_given_up(code.as_deref(), retryable))
    }

    /// Takes the wall-clock times at which the clocks were last changed, and will next be.
    #[wasm_bindgen(js_name = setClockChanges)]
    pub fn set_clock_changes(&mut self, last: Option<String>, next: Option<String>) {
        let time = |text: Option<String>| wall_clock(&text?).ok();
        (self.clock.last_change, self.clock.next_change) = (time(last), time(next));
    }

    /// Its answers so far, from which a server can reach the same end.
    #[wasm_bindgen(js_name = answerLog)]
    pub fn answer_log(&self) -> Result<JsValue, Thrown> {
        to_js(&self.conversation.answer_log())
    }

    /// Whether a turn has begun that is neither finished nor abandoned.
    #[wasm_bindgen(js_name = isUnderWay)]
    pub fn is_under_way(&self) -> bool {
        self.before.is_some()
    }

    /// Finishes the turn under way, which can then no longer be abandoned.
    pub fn finish(&mut self) {
        self.before = None;
    }

    /// Abandons the turn under way.
    pub fn abandon(&mut self) {
        if let Some(before) = self.before.take() {
            self.conversation = before;
        }
    }

    /// Its state. A turn under way is not part of that yet.
    pub fn snapshot(&self) -> Result<JsValue, Thrown> {
        to_js(&self.settled().snapshot_by(|state| {
            to_js(state).ok().and_then(|state| from_js(&state).ok()).unwrap_or_default()
        }))
    }

    /// The messages of the finished turns, and if asked those of the turn under way.
    pub fn transcript(&self, under_way: bool) -> Result<JsValue, Thrown> {
        to_js(&if under_way { &self.conversation } else { self.settled() }.transcript())
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen]
impl Session {
    /// Takes any input.
    pub fn handle(&mut self, input: &JsValue, now: &str) -> Result<JsValue, Thrown> {
        self.feed(super::authoring::typed(input, "the input")?, now)
    }
}

#[cfg(feature = "jinja")]
#[wasm_bindgen]
impl Session {
    /// A look inside.
    pub fn inspect(&self) -> Result<JsValue, Thrown> {
        to_js(&self.conversation.inspect())
    }
}

impl Session {
    fn settled(&self) -> &Conversation {
        self.before.as_ref().unwrap_or(&self.conversation)
    }

    fn feed(&mut self, input: Input, now: &str) -> Result<JsValue, Thrown> {
        let now = wall_clock(now)?;
        self.before.get_or_insert_with(|| self.conversation.clone());
        let effect = self.conversation.handle(input, Clock { now, ..self.clock })?;
        // In the browser, a failure is the flow's own fault and nothing has been done that cannot be undone.
        if let Some(failure) = self.conversation.failure().filter(|_| !self.runs_on_server()) {
            return Err(Thrown::new(failure));
        }
        effect_to_js(&effect)
    }
}

pub(super) fn load(flow: &JsValue) -> Result<Flow> {
    Flow::from_value(from_js(flow).map_err(|error| Error { code: ErrorCode::InvalidFlow, ..error })?)
}
