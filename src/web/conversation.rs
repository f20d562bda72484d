//! A conversation, held for JavaScript.

use std::sync::Arc;

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{
    convert::{Thrown, from_js, invalid, map_from_js, to_js, typed, wall_clock},
    rollback::Revertible,
};
use crate::{
    Action, Conversation, Effect, Error, ErrorCode, Input, Result, Setup,
    flow::Flow,
    json::{self, Value},
    moment::Clock,
    tagger,
};

/// A conversation that runs in the page.
#[wasm_bindgen]
pub struct PageConversation {
    conversation: Revertible,
    /// The changes of the clocks. Its `now` is set at each input.
    clock: Clock,
}

#[wasm_bindgen]
impl PageConversation {
    /// `setup` has `id`, `userId`, `inputs`, `visitorInputs`, `values`, `hasModel` and `canKeepResults`. It may have
    /// the `version` that a server gave the flow, a `locale`, and the text of a `snapshot`.
    #[wasm_bindgen(constructor)]
    pub fn new(flow: &JsValue, setup: &JsValue) -> Result<Self, Thrown> {
        let mut setup = map_from_js(setup, "the setup")?;
        let mut take = |key: &str| setup.get_mut(key).map(Value::take).filter(|value| !value.is_null());
        let text = |value: Value| json::text(&value, "");
        let mut flow = load(flow)?;
        if flow.results.is_some() && !flow.runs_on_server() && take("canKeepResults") != Some(true.into()) {
            let message = "only a server can keep results; serve this flow and use endpoint and flowId, or remove the key";
            let error = Error::new(ErrorCode::InvalidFlow, message);
            return Err(Error { path: Some("results".to_owned()), ..error }.into());
        }
        if let Some(version) = take("version") {
            flow = flow.with_version(text(version));
        }
        let flow = Arc::new(flow).in_locale(&take("locale").map(text).unwrap_or_default());
        let conversation = match take("snapshot") {
            Some(snapshot) => {
                let corrupt = || Error::new(ErrorCode::InvalidSnapshot, "the snapshot is corrupt");
                // JavaScript's parser, since serde's would add to the download.
                let parsed =
                    js_sys::JSON::parse(&text(snapshot)).ok().and_then(|parsed| from_js(&parsed).ok());
                Conversation::restore(flow, &parsed.ok_or_else(corrupt)?)?
            }
            None => {
                let mut object = |key| match take(key) {
                    Some(Value::Object(entries)) => Ok(entries),
                    None => Ok(json::Map::new()),
                    Some(_) => Err(invalid(&format!("{key} must be an object"))),
                };
                let (inputs, values) = (object("inputs")?, object("values")?);
                let (id, user_id) = (take("id").map(text).unwrap_or_default(), take("userId").map(text));
                let visitor_inputs = take("visitorInputs") == Some(true.into());
                let has_model = take("hasModel") == Some(true.into());
                Conversation::new(
                    flow,
                    Setup { id, user_id, inputs, values, has_model, visitor_inputs, ..Setup::default() },
                )?
            }
        };
        Ok(Self { conversation: Revertible::new(conversation), clock: Clock::default() })
    }

    /// Its id, which is `sys.conversation_id`.
    pub fn id(&self) -> String {
        self.current().id().to_owned()
    }

    /// The flow's time zone.
    #[wasm_bindgen(js_name = timeZone)]
    pub fn time_zone(&self) -> Option<String> {
        self.current().flow().time_zone.clone()
    }

    /// Whether the flow has a tool or an agent step.
    #[wasm_bindgen(js_name = runsOnServer)]
    pub fn runs_on_server(&self) -> bool {
        self.current().flow().runs_on_server()
    }

    /// The code of the language whose tagger it lacks, if the flow may ask for a name.
    #[wasm_bindgen(js_name = missingTagger)]
    pub fn missing_tagger(&self) -> Option<String> {
        let flow = self.current().flow();
        let language = flow.locale.language();
        (flow.outline().asks_for_name && !tagger::is_available(language)).then(|| language.code.to_owned())
    }

    /// Gives its language the two files of that tagger.
    #[wasm_bindgen(js_name = supplyTagger)]
    pub fn supply_tagger(&self, weights: String, everyday_words: String) {
        tagger::supply(self.current().flow().locale.language(), weights, everyday_words);
    }

    /// What it waits for, or `null` if it has not started.
    pub fn effect(&self) -> Result<JsValue, Thrown> {
        to_js(&self.current().effect())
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
        let action = Action::deserialize(Value::from(action));
        let action = action.map_err(|error| invalid(&format!("the action is unknown: {error}")))?;
        self.feed(Input::Action { action }, now)
    }

    /// Takes a task's result. Anything that is no result is a failed task.
    pub fn resolve(&mut self, result: &JsValue, now: &str) -> Result<JsValue, Thrown> {
        self.feed(Input::TaskDone { result: from_js(result).unwrap_or_default(), tokens: 0 }, now)
    }

    /// The answers of each questioner so far, for the host to check.
    #[wasm_bindgen(js_name = stepAnswers)]
    pub fn step_answers(&self) -> Result<JsValue, Thrown> {
        to_js(&self.current().step_answers())
    }

    /// Takes the host's refusal of one of them.
    pub fn refuse(&mut self, refusal: &JsValue, now: &str) -> Result<JsValue, Thrown> {
        self.feed(Input::HostRefused { refusal: typed(refusal, "the refusal")? }, now)
    }

    /// Asks again for a file that the server no longer has.
    #[wasm_bindgen(js_name = loseFile)]
    pub fn lose_file(&mut self, id: &str, now: &str) -> Result<JsValue, Thrown> {
        let refusal =
            self.current().refusal_of_lost_file(id).ok_or_else(|| invalid("no answer has that file"))?;
        self.feed(Input::HostRefused { refusal }, now)
    }

    /// The visitor's question that the flow has no answer to, if this turn has one.
    #[wasm_bindgen(js_name = sideQuestion)]
    pub fn side_question(&self) -> Option<String> {
        self.current().side_question().map(str::to_owned)
    }

    /// Takes the host's answer to it.
    pub fn answer(&mut self, text: String, now: &str) -> Result<JsValue, Thrown> {
        self.feed(Input::HostAnswered { text }, now)
    }

    /// Whether the task under way is given up after this error. Otherwise the turn is to be abandoned.
    #[wasm_bindgen(js_name = givesUpTask)]
    pub fn gives_up_task(&self, code: Option<String>, retryable: bool) -> bool {
        matches!(self.current().effect(), Some(Effect::Task { task }) if task.is_given_up(code.as_deref(), retryable))
    }

    /// Takes the wall-clock times at which the clocks were last changed, and will next be, and by how many
    /// minutes they will then go forward.
    #[wasm_bindgen(js_name = setClockChanges)]
    pub fn set_clock_changes(&mut self, last: Option<String>, next: Option<String>, minutes: Option<i32>) {
        self.clock.next_change_minutes = minutes.unwrap_or_default();
        let time = |text: Option<String>| wall_clock(&text?).ok();
        (self.clock.last_change, self.clock.next_change) = (time(last), time(next));
    }

    /// Its answers so far, from which a server can reach the same end.
    #[wasm_bindgen(js_name = answerLog)]
    pub fn answer_log(&self) -> Result<JsValue, Thrown> {
        to_js(&self.current().answer_log())
    }

    /// The log to post, if it has ended in a way that gives a result, or else `null`.
    #[wasm_bindgen(js_name = resultLog)]
    pub fn result_log(&self) -> Result<JsValue, Thrown> {
        to_js(&self.current().result_log())
    }

    /// Whether the flow keeps unfinished answers.
    #[wasm_bindgen(js_name = keepsUnfinished)]
    pub fn keeps_unfinished(&self) -> bool {
        self.current().flow().results.as_ref().is_some_and(|results| results.partial)
    }

    /// The log of its unfinished answers, if the flow keeps those and there are some, or else `null`.
    #[wasm_bindgen(js_name = unfinishedLog)]
    pub fn unfinished_log(&self) -> Result<JsValue, Thrown> {
        to_js(&self.current().unfinished_log())
    }

    /// Whether the flow has a sensitive field.
    #[wasm_bindgen(js_name = hasSensitiveFields)]
    pub fn has_sensitive_fields(&self) -> bool {
        self.current().flow().has_sensitive_fields()
    }

    /// Whether a turn has begun that is neither finished nor abandoned.
    #[wasm_bindgen(js_name = isUnderWay)]
    pub fn is_under_way(&self) -> bool {
        self.conversation.is_under_way()
    }

    /// Finishes the turn under way, which can then no longer be abandoned.
    pub fn finish(&mut self) {
        self.conversation.finish();
    }

    /// Abandons the turn under way.
    pub fn abandon(&mut self) {
        self.conversation.abandon();
    }

    /// Its state as JSON text, without the turn under way. Once it is over, that holds no sensitive value.
    pub fn snapshot(&self) -> String {
        self.conversation
            .with_settled(|settled| settled.page_snapshot(settled.outcome().is_none()).to_string())
    }

    /// The same, with no sensitive value at any time. Restored, it asks for those again.
    #[wasm_bindgen(js_name = snapshotWithoutSensitive)]
    pub fn snapshot_without_sensitive(&self) -> String {
        self.conversation.with_settled(|settled| settled.page_snapshot(false).to_string())
    }

    /// The messages of the finished turns, and if asked those of the turn under way.
    pub fn transcript(&self, under_way: bool) -> Result<JsValue, Thrown> {
        let read = |conversation: &Conversation| to_js(&conversation.transcript());
        if under_way { read(self.current()) } else { self.conversation.with_settled(read) }
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen]
impl PageConversation {
    /// Takes any input.
    pub fn handle(&mut self, input: &JsValue, now: &str) -> Result<JsValue, Thrown> {
        self.feed(typed(input, "the input")?, now)
    }
}

#[cfg(feature = "jinja")]
#[wasm_bindgen]
impl PageConversation {
    /// A look inside.
    pub fn inspect(&self) -> Result<JsValue, Thrown> {
        to_js(&self.current().inspect())
    }
}

impl PageConversation {
    fn current(&self) -> &Conversation {
        self.conversation.current()
    }

    fn feed(&mut self, input: Input, now: &str) -> Result<JsValue, Thrown> {
        let effect = self.conversation.handle(input, Clock { now: wall_clock(now)?, ..self.clock })?;
        // In the browser, a failure is the flow's own fault and nothing has been done that cannot be undone.
        if let Some(failure) = self.current().failure().filter(|_| !self.runs_on_server()) {
            return Err(Thrown::new(failure));
        }
        to_js(&effect)
    }
}

pub(super) fn load(flow: &JsValue) -> Result<Flow> {
    Flow::from_value(from_js(flow).map_err(|error| Error { code: ErrorCode::InvalidFlow, ..error })?)
}
