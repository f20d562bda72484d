//! A request from another program: a message, and a JSON Schema of what it wants from the visitor.
//!
//! Unlike an imported file, a request loses nothing on the way. Its flow asks for all that the schema requires,
//! or it is refused; and [`Request::content`] puts the answers back into the schema's own shape.

mod content;
mod losses;
mod moments;
mod rules;
mod verify;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use content::{Content, ContentPlace};

use super::draft::{Draft, Proposal};
use super::fields::{Fields, Purpose};
use super::form::{Asked, CLOSING, DETAILS, Form, OPENING};
use super::shape::{Member, Shape};
use crate::flow::{Field, Flow, Messages};
use crate::json::{self, Map, Value};
use crate::language::Locale;
use crate::{Error, ErrorCode, Result, limits};

/// The largest schema, in bytes of JSON.
const SCHEMA_BYTES: usize = 256 * 1024;

/// What is asked for.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequestOptions {
    /// What the visitor is told first. It is text, never a template.
    pub message: String,
    /// A JSON Schema of the content.
    pub schema: Value,
    /// The language of the conversation.
    pub locale: String,
    /// Whether the visitor confirms a summary.
    pub confirm: bool,
    /// Whether the host validates the content against the schema too. A rule that no field can hold is then
    /// no reason to refuse the request.
    pub has_validator: bool,
}

/// A request, with the flow that asks for it.
#[derive(Debug)]
pub struct Request {
    flow: Flow,
    root: Member,
    /// The field that asks for a yes, if the schema leaves nothing else to ask.
    consent: Option<String>,
    /// The values that the conversation starts with.
    known: Map,
    /// Whether an optional property that was not answered gets its default.
    fills_defaults: bool,
}

impl Request {
    /// Makes the flow, or refuses the first property that cannot be asked for, with its path.
    pub fn new(options: &RequestOptions) -> Result<Self> {
        let RequestOptions { message, schema, confirm, has_validator, .. } = options;
        if json::deeper_than(schema, limits::JSON_DEPTH) || json::size(schema) > SCHEMA_BYTES {
            return Err(refused("", "a schema is at most 256 KiB of JSON, nested 64 deep"));
        }
        if message.trim().is_empty() || message.chars().count() > limits::QUESTION_CHARS {
            return Err(Error::new(ErrorCode::InvalidInput, "the message must have 1 to 3,000 characters"));
        }
        let locale = Locale::parse(&options.locale)
            .ok_or_else(|| Error::new(ErrorCode::InvalidInput, Locale::EXPECTED))?;
        let messages = Messages::new(&locale);
        let mut draft = Draft::new("ask");
        draft.set_locale(locale.tag());

        let bare = bare_wording(schema, &messages);
        let mut fields = Fields::new(schema, &mut draft, Purpose::Request(&messages));
        let root = read_root(&mut fields, schema, &bare);
        let mut form = fields.form;
        losses::refuse_any(draft.take_notes(), root.as_ref().is_none_or(is_bare), *has_validator)?;
        let root = root.ok_or_else(|| refused("", "nothing in the schema can be asked for"))?;

        let consent = form.asked.is_empty().then(|| add_consent(&mut form, &messages));
        form.offer_if_all_optional();
        write(&form, message, *confirm && consent.is_none(), &mut draft);
        losses::refuse_any(draft.take_notes(), is_bare(&root), *has_validator)?;
        let (flow, _) = draft.finish().map_err(|cause| refused("", &cause.message()))?;

        let mut known = Map::new();
        if *confirm {
            collect_defaults(&root, &mut known);
        }
        let flow = Flow::from_value(flow)?;
        let request = Self { flow, root, consent, known, fills_defaults: !confirm && !has_validator };
        request.check_moment_patterns()?;
        Ok(request)
    }

    /// The flow that asks for it.
    pub fn flow(&self) -> &Flow {
        &self.flow
    }

    /// The values to start the conversation with. A visitor who confirms a summary sees the defaults in it.
    pub fn known_values(&self) -> Value {
        json!({ DETAILS: self.known })
    }

    fn field(&self, step: &str, name: &str) -> &Field {
        let field =
            self.flow.questioner(step).and_then(|step| step.fields.iter().find(|field| field.name == name));
        field.expect("a request with a field that its flow lacks is refused")
    }
}

/// The name of the one field, or list, of a schema that is no object.
const BARE: &str = "value";

fn is_bare(root: &Member) -> bool {
    matches!(root.shape, Shape::Field(_) | Shape::List(_))
}

/// The title for a schema that is no object, which has no property's name to be called by.
fn bare_wording(schema: &Value, messages: &Messages) -> Value {
    json!({ "title": messages.get(if schema["type"] == "array" { "itemsLabel" } else { "answerLabel" }) })
}

fn read_root<'a>(fields: &mut Fields<'a, '_>, schema: &'a Value, bare_wording: &'a Value) -> Option<Member> {
    let resolved = fields.resolver.resolve(&[schema]).ok();
    let is_object = resolved.is_none_or(|resolved| {
        let is_map = resolved.get("additionalProperties").is_some_and(Value::is_object);
        let says_nothing = schema.as_object().is_some_and(Map::is_empty);
        fields.is_object(&resolved)
            || says_nothing
            || (resolved.types() == ["object"] && !is_map && resolved.alternatives.is_empty())
    });
    if !is_object {
        return fields.add_property(vec![BARE.to_owned()], &[schema, bare_wording], true);
    }
    let shape = fields.add_object("", schema)?;
    Some(Member { shape, is_required: true, is_nullable: false, default: None })
}

fn add_consent(form: &mut Form, messages: &Messages) -> String {
    let (name, label) = (form.names.claim("agreed"), messages.get("answerLabel"));
    let field = json!({ "name": name, "label": label, "type": "boolean" });
    form.asked.push(Asked { path: Vec::new(), field, long_label: label.to_owned() });
    name
}

fn write(form: &Form, message: &str, confirm: bool, draft: &mut Draft) {
    let (inputs, text) = (json!({ "message": { "value": message } }), "{{ message }}");
    let is_asked = |field: &&Value| field["required"] != false;
    let asked: Vec<&Value> = form.asked.iter().map(|asked| &asked.field).filter(is_asked).collect();
    let mut settings: Proposal = vec![("allowExit", true.into())];
    match asked.as_slice() {
        // The message can only be about that one field, so it is the question.
        [only] if only.get("question").is_none() && !(confirm && only["skippable"] == true) => {
            settings.extend([("inputs", inputs), ("question", text.into())]);
        }
        [first, ..] if first["question"] == message => {}
        _ => drop(draft.step("", json!({ "id": OPENING, "type": "say", "inputs": inputs, "text": text }))),
    }
    settings.push(("confirm", (confirm && form.lists.is_empty()).into()));
    if form.write("", settings, draft) && confirm && !form.lists.is_empty() {
        draft.step("", json!({ "id": CLOSING, "type": "review" }));
    }
}

/// The defaults of the first step's optional fields, but for those in an object that may be left out.
fn collect_defaults(member: &Member, known: &mut Map) {
    match (&member.shape, &member.default) {
        (Shape::Field(leaf), Some(default)) if !member.is_required => {
            known.insert(leaf.name.clone(), default.clone());
        }
        (Shape::Object(members), _) if member.is_required && !member.is_nullable => {
            members.iter().for_each(|(_, member)| collect_defaults(member, known));
        }
        _ => {}
    }
}

/// A refusal of the schema, at the path of one of its properties.
fn refused(path: &str, cause: &str) -> Error {
    let path = Some(path.to_owned()).filter(|path| !path.is_empty());
    Error { path, ..Error::new(ErrorCode::InvalidSchema, cause) }
}
