//! A questioner's questions.

use super::{
    notice::{notices, sentences, ways_out},
    value::{choice_label, display, line},
};
use crate::{
    flow::{Choice, Field, FollowUp, Messages},
    json::Value,
    moment::Moment,
    questioner::{Cue, Form, Notice, Progress, SlotState, Stage},
    reading::Check,
    rules,
    template::{Style, Template},
};

/// More choices than this are left to the suggestions.
const LISTED_CHOICES: usize = 50;

/// The messages of a waiting turn: the notices, then the question. It fails with the cause if one of the
/// flow's own questions cannot be rendered.
pub(crate) fn question(
    messages: &Messages,
    form: &Form,
    progress: &Progress,
    cue: Cue,
) -> Result<Vec<String>, String> {
    let mut texts = notices(messages, form, progress);
    let asked: Vec<&Field> = progress.asked(form).into_iter().filter_map(|id| form.field(id)).collect();
    let is_again = cue == Cue::Again;
    let question = match (&progress.stage, cue, asked.as_slice(), &form.step.question) {
        _ if let Some(question) = interposed(messages, form, progress) => question,
        (_, Cue::Again, [field], _) if field.is_closed_list() => unlisted(messages, field.choices()),
        (_, Cue::Again, ..) => progress.question.clone(),
        (_, Cue::Written(question), ..) => with_choices(messages, form, question, &asked),
        (Stage::Confirming, ..) => summary(messages, form, progress)?,
        (Stage::Changing, ..) => messages.get("askChange").to_owned(),
        (Stage::AskingBack(_, values), _, [field], _) => which(messages, field, values),
        (Stage::FirstQuestion, _, _, Some(template)) if progress.needs_pointing(form) => {
            let (opening, pointed) =
                (render(messages, progress, template)?, follow_up(messages, form, progress, &asked)?);
            // The step's question may already end with the field's own.
            if opening.trim_end().ends_with(pointed.trim()) {
                opening
            } else {
                texts.push(opening);
                pointed
            }
        }
        (Stage::FirstQuestion, _, _, Some(template)) => render(messages, progress, template)?,
        // Going back to a step that asks for one thing, the visitor sees its question again.
        (Stage::Revising(_), _, [field], Some(template))
            if form.fields.len() == 1 && field.question.is_none() && !form.step.confirm =>
        {
            render(messages, progress, template)?
        }
        _ => follow_up(messages, form, progress, &asked)?,
    };
    match ways_out(messages, form, progress).filter(|hint| !question.contains(hint)) {
        // A refusal is a single message.
        Some(hint) if is_again => texts.push(sentences(messages, [question.as_str(), &hint])),
        hint => texts.extend(hint.into_iter().chain([question])),
    }
    Ok(texts)
}

/// What is said in the place of the open question, if anything is.
fn interposed(messages: &Messages, form: &Form, progress: &Progress) -> Option<String> {
    let needs_details = progress.notices.iter().any(|notice| matches!(notice, Notice::NeedsDetails(_)));
    let key = match progress.check {
        Some(Check::Exit) => "askExit",
        Some(Check::Handoff) => "askHandoff",
        Some(Check::Note) => "askNote",
        None if needs_details => "askDetails",
        None => {
            let field = form.field(progress.field_without_choices(form)?)?;
            let back = if progress.can_go_back(form) { messages.get("hintBack") } else { "" };
            return Some(sentences(
                messages,
                [messages.fill("noChoices", &[("label", &field.label)]).as_str(), back],
            ));
        }
    };
    Some(messages.get(key).to_owned())
}

fn render(messages: &Messages, progress: &Progress, template: &Template) -> Result<String, String> {
    template.render(&progress.inputs, Style::Text(messages.get("separator")))
}

fn follow_up(
    messages: &Messages,
    form: &Form,
    progress: &Progress,
    asked: &[&Field],
) -> Result<String, String> {
    let Some((id, focus)) = progress.focus(form) else { return Ok(messages.get("askOpen").to_owned()) };
    if let SlotState::Partial(half, _) = progress.slot(id) {
        let key = if half.date.is_some() { "askTime" } else { "askDate" };
        return Ok(messages.fill(
            key,
            &[("label", &focus.label), ("known", &display(messages, focus, &half.text().into()))],
        ));
    }
    let labels: Vec<&str> = asked.iter().map(|field| field.label.as_str()).collect();
    let labels = labels.join(messages.get("separator"));
    let question = match (&focus.question, &form.step.follow_up) {
        (Some(template), _) => render(messages, progress, template)?,
        (_, FollowUp::Custom { template }) => template.replace(FollowUp::SLOTS[0], &labels),
        _ if asked.len() == 1 && form.step.show_enums && focus.has_enum() => {
            return Ok(messages
                .fill("askChoice", &[("label", &labels), ("choices", &choices(messages, focus.choices()))]));
        }
        _ => messages.fill("askFields", &[("labels", &labels)]),
    };
    Ok(with_choices(messages, form, question, asked))
}

/// "Which do you mean for time: 08:00 or 20:00?" A text is quoted.
fn which(messages: &Messages, field: &Field, values: &[Value]) -> String {
    let show = |value: &Value| match display(messages, field, value) {
        text if field.is_free_text() => messages.fill("quoted", &[("text", &text)]),
        text => text,
    };
    let mut shown: Vec<String> = values.iter().map(show).collect();
    // Of several times on one day, only the first needs the day.
    if values.len() > 2 && rules::shared_date(field, values).is_some() {
        for (text, value) in shown.iter_mut().zip(values).skip(1) {
            *text = show(&Moment { date: None, ..Moment::in_value(value).unwrap_or_default() }.text().into());
        }
    }
    messages.fill(
        if values.len() == 1 { "askMeant" } else { "askWhich" },
        &[("label", &field.label), ("options", &shown.join(messages.get("orSeparator")))],
    )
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

/// The answer to a reply that is none of a closed list's choices.
pub(crate) fn unlisted(messages: &Messages, listed: &[Choice]) -> String {
    messages.fill("unlisted", &[("choices", &choices(messages, listed))])
}

/// The labels of some choices, in a row. Where they hold the usual separator, a stronger one parts them.
fn choices(messages: &Messages, choices: &[Choice]) -> String {
    let mut labels: Vec<&str> =
        choices.iter().take(LISTED_CHOICES).map(|choice| choice_label(messages, choice)).collect();
    labels.extend((choices.len() > LISTED_CHOICES).then_some("…"));
    let has_comma = labels.iter().any(|label| label.contains([',', '，']));
    labels.join(messages.get(if has_comma { "valueSeparator" } else { "choiceSeparator" }))
}

/// What stands above the summary's rows.
pub(crate) fn summary_heading(
    messages: &Messages,
    form: &Form,
    progress: &Progress,
) -> Result<String, String> {
    match form.step.question.as_ref().filter(|_| form.step.review) {
        Some(template) => render(messages, progress, template),
        None => Ok(messages.get("summary").to_owned()),
    }
}

fn summary(messages: &Messages, form: &Form, progress: &Progress) -> Result<String, String> {
    let mut lines = vec![summary_heading(messages, form, progress)?];
    for (_, field, value) in progress.summary(form) {
        lines.push(line(messages, field, &display(messages, field, value)));
    }
    lines.push(messages.get("askConfirm").to_owned());
    Ok(lines.join("\n"))
}
