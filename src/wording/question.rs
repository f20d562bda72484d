//! A questioner's questions.

use super::{display, reason, value::line};
use crate::{
    flow::{Choice, Field, FollowUp, Messages},
    moment::Moment,
    questioner::{Cue, Form, Progress, Stage, Status},
    rules::is_filled,
    template::Style,
};

/// More choices than this are left to the suggestions.
const LISTED_CHOICES: usize = 50;

/// The messages of a waiting turn: why anything was refused, then the question. It fails with the cause
/// if the step's own `question` cannot be rendered.
pub(crate) fn question(
    messages: &Messages,
    form: &Form,
    progress: &Progress,
    cue: Cue,
) -> Result<Vec<String>, String> {
    let mut texts = Vec::new();
    for violation in &progress.violations {
        texts.extend(form.field(&violation.field).map(|field| reason(messages, field, violation)));
    }
    let asked = form.pick(&progress.asked(form));
    let question = match (progress.stage, cue, asked.as_slice(), &form.step.question) {
        (_, Cue::Again, [field], _) if field.restricted => unlisted(messages, field.choices()),
        (_, Cue::Again, ..) => progress.question.clone(),
        (Stage::Confirming, ..) => summary(messages, form, progress),
        (Stage::Changing, ..) => messages.get("askChange").to_owned(),
        (_, Cue::First, _, Some(template)) => {
            let written = template.render(&progress.inputs, Style::Text(messages.get("separator")))?;
            if !needs_pointing(form, progress, &asked) {
                written
            } else {
                texts.push(written);
                follow_up(messages, form, progress, &asked)
            }
        }
        (_, Cue::Written(question), ..) => with_choices(messages, form, question, &asked),
        _ => follow_up(messages, form, progress, &asked),
    };
    texts.push(question);
    Ok(texts)
}

/// Whether the next reply will be taken as typed, although the step's question may ask for several things.
fn needs_pointing(form: &Form, progress: &Progress, asked: &[&Field]) -> bool {
    !progress.has_model
        && asked.first().is_some_and(|field| field.is_free_text())
        && form.fields.iter().filter(|field| field.required).count() > 1
}

fn follow_up(messages: &Messages, form: &Form, progress: &Progress, asked: &[&Field]) -> String {
    let labels: Vec<&str> = asked.iter().map(|field| field.label.as_str()).collect();
    let labels = labels.join(messages.get("separator"));
    if let Some(question) = asked.first().and_then(|field| other_half(messages, field, progress)) {
        return question;
    }
    let question = match (asked, &form.step.follow_up) {
        ([], _) => messages.get("askOpen").to_owned(),
        (_, FollowUp::Custom { template }) => template.replace(FollowUp::SLOTS[0], &labels),
        ([field], _) if form.step.show_enums && field.has_enum() => {
            return messages
                .fill("askChoice", &[("label", &labels), ("choices", &choices(messages, field.choices()))]);
        }
        _ => messages.fill("askFields", &[("labels", &labels)]),
    };
    with_choices(messages, form, question, asked)
}

/// The question for the missing half of a datetime.
fn other_half(messages: &Messages, field: &Field, progress: &Progress) -> Option<String> {
    let half = progress.values.get(&field.name).filter(|value| field.kind.is_half(value))?;
    let key = if Moment::parse(half.as_str()?)?.date.is_some() { "askTime" } else { "askDate" };
    Some(messages.fill(key, &[("label", &field.label), ("known", &display(messages, field, half))]))
}

fn with_choices(messages: &Messages, form: &Form, mut question: String, asked: &[&Field]) -> String {
    for field in asked.iter().filter(|field| form.step.show_enums && field.has_enum()) {
        question.push('\n');
        question += &messages.fill(
            "listChoices",
            &[("label", &field.label), ("choices", &choices(messages, field.choices()))],
        );
    }
    question
}

/// The answer to a reply that is none of a restricted question's choices.
pub(crate) fn unlisted(messages: &Messages, listed: &[Choice]) -> String {
    messages.fill("unlisted", &[("choices", &choices(messages, listed))])
}

/// The labels of some choices, in a row.
fn choices(messages: &Messages, choices: &[Choice]) -> String {
    let mut labels: Vec<&str> =
        choices.iter().take(LISTED_CHOICES).map(|choice| choice.label.as_str()).collect();
    labels.extend((choices.len() > LISTED_CHOICES).then_some("…"));
    labels.join(messages.get("choiceSeparator"))
}

fn summary(messages: &Messages, form: &Form, progress: &Progress) -> String {
    let mut lines = vec![messages.get("summary").to_owned()];
    for field in form.fields.iter().filter(|field| is_filled(field, &progress.values)) {
        let value =
            progress.values.get(&field.name).map(|value| display(messages, field, value)).unwrap_or_default();
        lines.push(line(messages, field, &value));
    }
    lines.push(messages.get("askConfirm").to_owned());
    lines.join("\n")
}

/// The last words of a flow that stops on this status.
pub(crate) fn closing(messages: &Messages, status: Status) -> &str {
    messages.get(match status {
        Status::Filled | Status::Confirmed => "done",
        Status::Exited => "exited",
        Status::OutOfRounds => "outOfRounds",
        Status::ExtractFailed | Status::ReflectFailed => "failed",
    })
}
