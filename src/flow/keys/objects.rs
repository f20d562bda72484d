//! Every object of the flow file. The comments are the descriptions in the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::{
    Keys, Object, Publish, publish_members,
    shapes::{
        Bindings, Bound, Choices, ClosedDays, Constraints, ListReference, Messages, Recipients, Results,
        Scalar, Template, Text, Times, Words,
    },
};
use crate::{
    flow::{
        self, Ending, FieldType, Format, Keep, Method, Mode, OnModelError, Prefer, Reference, ScaleStyle,
    },
    flow::{condition::Operator, node::Node, questioner::FollowUpMode},
    json::{Map, Value},
    limits,
};

const NAME: &str = r"^[A-Za-z0-9_-]{1,64}$";

/// Marks a key that may be left out, and has no default value to show in the schema.
fn omitted() {}

objects! {
    serde(deny_unknown_fields);

    /// An askback flow: steps that run in order.
    Flow {
        /// The address of this schema, for editors.
        browser schema as "$schema": Option<String>,
        /// Its name in addresses.
        #[schemars(pattern(NAME))]
        browser id: String,
        /// Its title.
        browser name: Option<Text>,
        /// A note, for its authors.
        server description: Option<String>,
        /// `zh`, `fr` or `en`, with an optional region.
        browser locale: Option<String>,
        /// Several languages, in place of `locale`. The first is the default.
        #[schemars(length(min = 1, max = limits::LOCALES))]
        browser locales: Option<Vec<String>>,
        /// The IANA time zone of a venue. By default it is the visitor's.
        browser time_zone as "timeZone": Option<String>,
        /// The values that the site may pass in.
        browser inputs: Option<BTreeMap<String, Declaration>>,
        /// The values that `set` steps keep for one conversation.
        browser memory: Option<BTreeMap<String, Declaration>>,
        /// Replacements for built-in texts, by key.
        browser messages: Option<Messages>,
        /// The tools that its steps may call.
        #[serde(default = "omitted")]
        server tools: Vec<Tool>,
        /// Whether browsers may use it although it runs on the server.
        #[serde(default)]
        browser public: bool,
        /// The sites that may embed it, such as `https://www.example.org`, or `*` for all.
        server origins: Option<Vec<String>>,
        /// Answers to what visitors ask along the way.
        #[serde(default = "omitted")]
        browser faq: Vec<FaqEntry>,
        /// How it ends when a visitor asks for a person.
        browser handoff: Option<Handoff>,
        /// Whether the server keeps each finished conversation, and where it sends it.
        browser results: Option<Results>,
        /// The steps.
        #[schemars(length(min = 1))]
        browser steps: Vec<Step>,
    }

    /// A declared input or memory value.
    Declaration {
        /// A note, for the flow's authors.
        server description: Option<String>,
        /// The value until another is given.
        browser default: Option<Value>,
    }

    /// A question that visitors ask, and the owner's answer.
    FaqEntry {
        /// The question.
        browser question: Text,
        /// Words that pick this entry when a visitor's question holds one.
        browser keywords: Option<Words>,
        /// The answer.
        browser answer: Text,
    }

    /// How the flow ends when a visitor asks for a person.
    Handoff {
        /// The last message, which says how to reach one.
        browser text: Text,
    }

    /// Where the server sends each result.
    Delivery {
        /// An address to post it to.
        server webhook: Option<Webhook>,
        /// Whom to mail it to.
        server email: Option<Email>,
        /// Whether the answers so far are kept after each turn, without the sensitive ones.
        #[serde(default)]
        browser partial: bool,
    }

    /// An address to post each result to.
    Webhook {
        /// The address. `${NAME}` is the server's environment variable.
        server url: String,
        /// The key that signs each delivery. `${NAME}` is the server's environment variable.
        server secret: Option<String>,
        /// Whether sensitive values are sent in clear.
        #[serde(default)]
        server include_sensitive as "includeSensitive": bool,
    }

    /// Whom to mail each result to.
    Email {
        /// The addresses. `${NAME}` is the server's environment variable.
        server to: Recipients,
        /// The subject, in Jinja over references such as `booking.guests`.
        server subject: Option<Text>,
        /// A mail to each visitor who completes the flow.
        server confirmation: Option<Confirmation>,
        /// Whether sensitive values are sent in clear.
        #[serde(default)]
        server include_sensitive as "includeSensitive": bool,
    }

    /// A mail to a visitor. Any free text of theirs is left out of it, but for a name.
    Confirmation {
        /// The field with the format `email` that has their address.
        server to: Referenced,
        /// Its subject, in Jinja over references such as `booking.guests`.
        server subject: Text,
        /// Its text, in Jinja over references.
        server text: Text,
    }

    /// An HTTP endpoint.
    Tool {
        /// What steps and the model call it.
        #[schemars(pattern(NAME))]
        server name: String,
        /// What it does, for the model.
        #[serde(default)]
        server description: String,
        /// A JSON Schema of its arguments.
        server parameters: Option<Map>,
        /// Its address. `{name}` in the path is that argument, and `${NAME}` the server's environment variable.
        server url: String,
        /// Headers to send. `${NAME}` is the server's environment variable.
        server headers: Option<BTreeMap<String, String>>,
        /// The HTTP method.
        #[serde(default)]
        server method: Method,
        /// Whether calling it again does no harm. By default, that is so for `GET` alone.
        server read_only as "readOnly": Option<bool>,
    }

    /// One value to collect.
    Field {
        /// The key of the value in the output.
        #[schemars(pattern(NAME))]
        browser name: String,
        /// What the visitor sees it called.
        browser label: Text,
        /// What it means, for the reader and the model.
        browser description: Option<Text>,
        /// How to ask for it, in Jinja over the step's `inputs`.
        browser question: Option<Template>,
        /// The answer to "why do you need that?".
        browser help: Option<Text>,
        /// Whether it is asked for. An optional field is filled only when it is mentioned.
        #[schemars(default, extend("default" = true))]
        browser required: bool,
        /// Whether the visitor may skip it.
        #[serde(default)]
        browser skippable: bool,
        /// What must hold for it to be asked.
        browser when: Option<When>,
        /// The value if the step ends without one.
        browser default: Option<Value>,
        /// What the visitor is told about an invalid value, instead of the built-in reason.
        browser invalid_message as "invalidMessage": Option<Text>,
        /// The type of the value.
        #[serde(default)]
        browser kind as "type": FieldType,
        /// The choices.
        browser choices as "enum": Option<Choices>,
        /// Whether it is asked alone and only a listed choice is accepted, with no model.
        #[serde(default)]
        browser restricted: bool,
        /// Whether the value is a list of choices, or of up to 10 files.
        #[serde(default)]
        browser multiple: bool,
        /// The lowest number or earliest moment.
        browser min: Option<Bound>,
        /// The highest number or latest moment.
        browser max: Option<Bound>,
        /// For an integer with a `min` and a `max`: offers it as one row of numbers or stars.
        browser scale: Option<Scale>,
        /// For a date or a datetime: the days and times that it takes.
        browser open: Option<Open>,
        /// For a time: the name of the date field that it falls on, whose `open` and `min` it must respect.
        browser on: Option<String>,
        /// For a file, the media types that are taken, such as `image/*` or `application/pdf`. By default, any.
        browser accept: Option<Vec<String>>,
        /// For a file, the largest size in bytes. By default, 10 MiB.
        browser max_bytes as "maxBytes": Option<u32>,
        /// The fewest characters.
        browser min_length as "minLength": Option<u32>,
        /// The most characters.
        browser max_length as "maxLength": Option<u32>,
        /// A regular expression for the whole value.
        browser pattern: Option<String>,
        /// A well-known shape.
        browser format: Option<Format>,
        /// Which way an incomplete date is resolved.
        #[serde(default)]
        browser prefer: Prefer,
        /// Whether a date needs its year. By default, a date of birth does.
        browser require_year as "requireYear": Option<bool>,
        /// What free text keeps of a reply. By default, that follows from its label, description and question.
        browser keep: Option<Keep>,
        /// Whether it is asked alone, and the reply is its value, exactly.
        #[serde(default)]
        browser verbatim: bool,
        /// Whether it is asked alone, kept from models, and masked. By default, that is so for an `iban` alone.
        browser sensitive: Option<bool>,
    }

    /// A rating scale, of 2 to 11 points.
    Scale {
        /// How its points are drawn.
        #[serde(default)]
        browser style: ScaleStyle,
        /// What the lowest point means.
        browser low: Option<Text>,
        /// What the highest point means.
        browser high: Option<Text>,
    }

    /// One of a field's choices.
    Choice {
        /// What is output.
        browser value: Scalar,
        /// What the visitor sees.
        browser label: Option<Text>,
        /// Other names for it.
        browser synonyms: Option<Words>,
        /// What is shown beside the label and need not be typed, such as a price.
        browser note: Option<Text>,
    }

    /// Choices from a list that the run finds.
    Rows {
        /// The list.
        browser reference as "ref": Reference,
        /// The key that holds a row's value. By default it is `value`.
        browser value: Option<String>,
        /// What the visitor sees, in Jinja over a row.
        browser label: Option<Template>,
        /// What is shown beside the label and need not be typed, in Jinja over a row.
        browser note: Option<Template>,
    }

    /// A value that the run finds.
    Referenced {
        /// Where it is.
        browser reference as "ref": Reference,
    }

    /// Opening hours, in the flow's time zone.
    Open {
        /// Ranges such as "12:00-14:00", by day: "mon", "tue-sat" or "mon,wed". A range includes both ends, and may
        /// pass midnight. By default it is always open.
        browser weekly: Option<BTreeMap<String, Vec<String>>>,
        /// The time between open times, such as "15m", from a range's start. By default any minute is open.
        browser every: Option<String>,
        /// The days on which it does not open.
        browser closed: Option<ClosedDays>,
    }

    /// A bound that follows another field.
    FieldBound {
        /// The name of that field.
        browser field: String,
        /// What is added: a number, or a duration like "1d".
        #[schemars(extend("type" = ["number", "string"]))]
        browser plus: Option<Value>,
    }

    /// A test of another field of the step, or of a referenced value.
    When {
        /// The name of the field under test.
        browser field: Option<String>,
        /// The value under test.
        browser reference as "ref": Option<Reference>,
        /// The test.
        browser op: Operator,
        /// What it is compared with. `in` takes a list, and `empty` nothing, or `false` for "not empty".
        #[serde(default)]
        browser value: Value,
    }

    /// A test of one referenced value.
    Condition {
        /// The value under test.
        browser reference as "ref": Reference,
        /// The test.
        browser op: Operator,
        /// What it is compared with. `in` takes a list, and `empty` nothing, or `false` for "not empty".
        #[serde(default)]
        browser value: Value,
    }

    /// One case of a branch.
    Case {
        /// What must hold.
        browser when: Condition,
        /// The steps to run.
        #[serde(default = "omitted")]
        browser steps: Vec<Step>,
    }

    /// A fixed `value`, or a `ref`.
    #[schemars(extend("minProperties" = 1))]
    Binding {
        /// A fixed value.
        browser value: Option<Value>,
        /// Where the conversation finds the value.
        browser reference as "ref": Option<Reference>,
        /// A Jinja expression over references, such as `table.guests * 42`.
        browser expr: Option<String>,
        /// What it means, for the model.
        server description: Option<String>,
        /// Whether a field's value is given as the summary shows it.
        #[serde(default)]
        browser display: bool,
    }

    /// How follow-ups are worded.
    FollowUp {
        /// Who words them.
        browser mode: FollowUpMode,
        /// For `custom`, a text that holds `{unextracted_cn_field_names}`.
        browser template: Option<Text>,
    }

    /// A worked example for the model.
    Example {
        /// What a visitor says.
        server query: Text,
        /// The values in it, by field name.
        server values: Map,
    }

    /// A step's settings for the model. What is left out is the server's or the provider's.
    ModelSettings {
        /// A model that the server's operator allows.
        server name: Option<String>,
        /// The sampling temperature.
        #[schemars(range(min = 0, max = 2))]
        server temperature: Option<f64>,
        /// The nucleus sampling share.
        #[schemars(range(min = 0, max = 1))]
        server top_p as "topP": Option<f64>,
        /// The most tokens in a reply.
        #[schemars(range(min = 1))]
        server max_tokens as "maxTokens": Option<u32>,
    }

    /// Whether an agent may ask the visitor.
    Clarification {
        /// Whether it may.
        #[serde(default)]
        server enabled: bool,
        /// How many questions, each time that the step runs.
        #[schemars(default, range(min = 1, max = 5), extend("default" = 2))]
        server max_questions as "maxQuestions": u32,
    }
}

// A step has the keys of its head and those of its type, so neither is closed by itself.
objects! {
    serde();

    /// What every step has.
    StepHead {
        /// What references call it.
        #[schemars(pattern(NAME))]
        browser id: String,
        #[serde(skip)]
        browser kind as "type": String,
        /// A title, for the flow's authors.
        browser name: Option<String>,
        /// A note, for the flow's authors.
        server description: Option<String>,
    }

    /// Asks until its fields are filled.
    Questioner {
        /// The first question, in Jinja over `inputs`. Without it, the model writes one.
        browser question: Option<Template>,
        /// Values for the templates and the model.
        #[serde(default = "omitted")]
        browser inputs: Bindings,
        /// What to collect. With none, the step asks once.
        #[schemars(length(max = limits::FIELDS))]
        browser fields: Option<Vec<Field>>,
        /// How much care the model takes.
        #[serde(default)]
        browser mode: Mode,
        /// The model's settings.
        #[serde(default = "omitted")]
        server model: ModelSettings,
        /// How many replies it reads. Without it, no number of misses ends the step.
        #[schemars(range(min = 1, max = 50))]
        browser max_rounds as "maxRounds": Option<u32>,
        /// Whether the visitor may quit.
        #[serde(default)]
        browser allow_exit as "allowExit": bool,
        /// Whether the visitor confirms a summary.
        #[serde(default)]
        browser confirm: bool,
        /// Whether follow-ups list the choices.
        #[serde(default)]
        browser show_enums as "showEnums": bool,
        /// How follow-ups are worded.
        #[serde(default = "omitted")]
        browser follow_up as "followUp": FollowUp,
        /// Instructions for the model, in Jinja over `inputs`.
        browser constraints: Option<Constraints>,
        /// Worked examples for the model.
        #[serde(default = "omitted")]
        server examples: Vec<Example>,
        /// What a failed model call leads to. By default it asks, unless a branch right after it reads its STATUS.
        browser on_model_error as "onModelError": Option<OnModelError>,
        /// Whether it starts by reading what the visitor said earlier.
        #[serde(default)]
        browser recall: bool,
    }

    /// Shows every answer that can still be changed, to confirm or correct.
    ReviewStep {
        /// The text above the summary, in Jinja over `inputs`.
        browser text: Option<Template>,
        /// Values for the template.
        #[serde(default = "omitted")]
        browser inputs: Bindings,
        /// The model's settings.
        #[serde(default = "omitted")]
        server model: ModelSettings,
    }

    /// Sends a message.
    SayStep {
        /// The message, in Jinja over `inputs`.
        browser text: Template,
        /// Values for the template.
        #[serde(default = "omitted")]
        browser inputs: Bindings,
    }

    /// Ends the flow.
    EndStep {
        /// A last message, in Jinja over `inputs`.
        browser text: Option<Template>,
        /// Values for the template.
        #[serde(default = "omitted")]
        browser inputs: Bindings,
        /// The flow's output. Without it, that is the values of all the questioners on the way.
        browser outputs: Option<Bindings>,
        /// How the flow went.
        #[schemars(extend("default" = "completed"))]
        browser outcome: Option<Ending>,
        /// An http or https address that the visitor is sent to after a `completed` flow, in Jinja over `inputs`.
        browser redirect: Option<Template>,
    }

    /// Writes to the memory.
    SetStep {
        /// The new values, by declared name.
        browser memory: Bindings,
    }

    /// Runs the steps of the first case that holds.
    Branch {
        /// The cases, in order.
        browser cases: Vec<Case>,
        /// The steps to run if none holds.
        #[serde(default = "omitted")]
        browser otherwise: Vec<Step>,
    }

    /// Runs its steps several times. Inside, `STEP_ID.index` counts from 0 and `STEP_ID.item` is the item.
    Repeat {
        /// How often.
        #[serde(default = "omitted")]
        browser times: Times,
        /// A list, for one pass for each item.
        #[serde(default = "omitted")]
        browser over: ListReference,
        /// Ends it early, when this holds after a pass.
        browser until: Option<Condition>,
        /// What is collected after each pass, into the list `STEP_ID.results`.
        browser outputs: Option<Bindings>,
        /// The steps to run.
        browser steps: Vec<Step>,
    }

    /// Calls one of the flow's tools.
    ToolStep {
        /// The tool's name.
        server tool: String,
        /// Its arguments.
        #[serde(default = "omitted")]
        server inputs: Bindings,
    }

    /// Lets a model answer, with tools and clarification questions.
    Agent {
        /// The system prompt, as plain text.
        #[serde(default)]
        server system: String,
        /// Values that the model is given, as data.
        #[serde(default = "omitted")]
        server inputs: Bindings,
        /// The model's settings.
        #[serde(default = "omitted")]
        server model: ModelSettings,
        /// The names of the tools that it may call.
        #[serde(default)]
        server tools: Vec<String>,
        /// The most model calls. Past it, the run fails.
        #[schemars(default, range(min = 1, max = 100), extend("default" = 8))]
        server max_turns as "maxTurns": u32,
        /// How often it starts over after a failure, unless it has asked a question.
        #[schemars(default, range(max = 5))]
        server retries: u32,
        /// Where its answer goes.
        #[serde(default)]
        server publish: flow::Publish,
        /// A JSON Schema that the answer must follow.
        server output_schema as "outputSchema": Option<Map>,
        /// Whether it may ask the visitor.
        #[serde(default = "omitted")]
        server clarification: Clarification,
        /// Whether it waits for the next message after each answer.
        #[serde(default)]
        server conversation: bool,
        /// Whether the visitor may quit.
        #[serde(default)]
        server allow_exit as "allowExit": bool,
    }
}

/// Declares the types of step, each with its word and the object that holds its keys.
macro_rules! step_types {
    ($($variant:ident = $word:literal: $object:ident,)*) => {
        keywords! {
            pub enum StepType { $($variant = $word,)* }
        }

        /// What a step does.
        #[derive(JsonSchema)]
        #[serde(tag = "type")]
        #[expect(dead_code, reason = "it only gives the schema")]
        pub enum StepKind { $(#[serde(rename = $word)] $variant($object),)* }

        impl Publish for Step {
            fn publish(step: &Value) -> Value {
                let own = match step["type"].as_str() {
                    $(Some($word) => $object::publish(step),)*
                    _ => Value::Null,
                };
                let head = StepHead::publish(step);
                publish_members(step, &|key, _| head.get(key).or(own.get(key)).cloned())
            }
        }
    };
}

step_types! {
    Questioner = "questioner": Questioner,
    Review = "review": ReviewStep,
    Say = "say": SayStep,
    End = "end": EndStep,
    Set = "set": SetStep,
    Branch = "branch": Branch,
    Repeat = "repeat": Repeat,
    Tool = "tool": ToolStep,
    Agent = "agent": Agent,
}

/// One step.
#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it only gives the schema")]
pub struct Step {
    #[serde(flatten)]
    head: StepHead,
    #[serde(flatten)]
    kind: StepKind,
}
