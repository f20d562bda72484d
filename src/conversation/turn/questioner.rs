//! What a turn shows of a questioner.

use chrono::NaiveDateTime;

use super::{Calendar, FieldView, PromptKind, Suggestion, Summary, Turn, TurnState};
use crate::{
    conversation::Action,
    flow::{Choice, Field, FieldType, Messages},
    json::{Map, Value},
    moment::Moment,
    questioner::{Form, Progress, Stage},
    reading::FieldId,
    rules::{OpenTimes, Rule, StepRules},
    wording,
};

/// A questioner at one time.
#[derive(Clone, Copy)]
struct View<'a> {
    messages: &'a Messages,
    form: &'a Form,
    progress: &'a Progress,
    now: NaiveDateTime,
}

impl Turn {
    pub(super) fn show_questioner(
        &mut self,
        messages: &Messages,
        form: &Form,
        progress: &Progress,
        now: &str,
    ) {
        let view = View {
            messages,
            form,
            progress,
            now: Moment::parse(now).and_then(Moment::whole).unwrap_or_default(),
        };
        let is_checking = progress.check.is_some();
        let asked = if is_checking { Vec::new() } else { progress.asked(form) };
        self.fields = view.fields(&view.own(), &asked);
        self.values = progress.filled(form);
        self.prompt = match progress.stage {
            Stage::Ended(_) => return,
            _ if is_checking => Some(PromptKind::AskedBack),
            Stage::Confirming => Some(PromptKind::Summary),
            Stage::Changing => Some(PromptKind::Change),
            Stage::AskingBack(..) => Some(PromptKind::AskedBack),
            _ if asked.is_empty() => Some(PromptKind::Open),
            _ => Some(PromptKind::Question),
        };
        if progress.is_confirming() {
            self.state = TurnState::Confirming;
        }
        self.can_exit = form.step.allow_exit;
        let actions = [
            (Action::Skip, progress.can_skip(form)),
            (Action::Back, progress.can_go_back(form)),
            (Action::Handoff, form.has_handoff),
            (Action::Stop, progress.is_stuck(form)),
            (Action::Send, progress.can_send(form)),
        ];
        self.actions =
            actions.into_iter().filter_map(|(action, is_open)| is_open.then_some(action)).collect();
        if is_checking {
            self.suggestions = view.yes_and_no(["yes", "no"], None);
            return;
        }
        self.summary = (progress.stage == Stage::Confirming).then(|| view.summary());
        self.suggestions = view.suggestions();
        let closed_list = progress.focus(form).filter(|(_, field)| field.is_closed_list());
        self.refusal = closed_list.map(|(_, field)| wording::unlisted(messages, field.choices()));
    }
}

impl FieldView {
    /// A field with its value, when nothing is being asked of it.
    pub(in crate::conversation) fn new(
        messages: &Messages,
        step: &str,
        field: &Field,
        value: Option<&Value>,
    ) -> Self {
        Self {
            step: step.to_owned(),
            name: field.name.clone(),
            label: field.label.clone(),
            kind: field.kind,
            format: field.format,
            multiple: field.multiple,
            required: field.required,
            skippable: field.skippable,
            sensitive: field.sensitive,
            verbatim: field.verbatim,
            asked: false,
            value: value.filter(|_| !field.sensitive).cloned().unwrap_or_default(),
            display: value.map(|value| wording::display(messages, field, value)),
            previous: None,
            error: None,
            attempts: 0,
            min: None,
            max: None,
            open: None,
            scale: field.scale.clone(),
            max_length: field.max_length,
            file: field.file.clone(),
            choices: Vec::new(),
        }
    }
}

impl View<'_> {
    fn fields(self, fields: &[(FieldId, &Field)], asked: &[FieldId]) -> Vec<FieldView> {
        let Self { messages, form, progress, now } = self;
        let rules = StepRules { fields: &form.fields, now };
        let held = if rules.has_moving_bound() { progress.held(form) } else { Map::new() };
        let view = |&(id, field): &(FieldId, &Field)| {
            let (step, value, (min, max)) = match form.earlier(id) {
                Some(earlier) => (
                    &earlier.step,
                    Some(&earlier.value).filter(|value| !value.is_null()),
                    field.bounds(&form.earlier_values(&earlier.step), Some(now)),
                ),
                None => (&progress.step, progress.slot(id).value(), rules.bounds(field, &held)),
            };
            FieldView {
                asked: asked.contains(&id),
                error: progress.violation(id).map(|violation| wording::reason(messages, field, violation)),
                attempts: progress.attempts(id),
                previous: progress
                    .previous_value(form, id)
                    .map(|value| wording::display(messages, field, value)),
                min,
                max,
                open: self
                    .open_times(id, field)
                    .filter(|_| asked.contains(&id) || progress.is_confirming())
                    .map(|open| Calendar::new(&open)),
                choices: if progress.status().is_none() { self.choices(field) } else { Vec::new() },
                ..FieldView::new(messages, step, field, value)
            }
        };
        fields.iter().map(view).collect()
    }

    /// The step's own fields that apply.
    fn own(&self) -> Vec<(FieldId, &Field)> {
        self.progress.applicable(self.form).collect()
    }

    /// The fields that can be changed at the summary, those with no value too.
    fn rows(&self) -> Vec<(FieldId, &Field)> {
        let mut rows = self.own();
        for (id, earlier) in self.form.all_earlier() {
            if earlier.is_open && self.form.step.review {
                rows.push((id, &earlier.field));
            }
        }
        rows
    }

    fn summary(self) -> Summary {
        let Self { messages, form, progress, .. } = self;
        let question = messages.get("askConfirm");
        // Lines in the flow's own words say more than rows do.
        let heading = match progress.question.strip_suffix(question) {
            Some(lines) if messages.is_replaced("summaryLine") => lines.trim_end().to_owned(),
            // It was rendered for the message, or the conversation would have failed.
            _ => wording::summary_heading(messages, form, progress).unwrap_or_default(),
        };
        Summary { heading, rows: self.fields(&self.rows(), &[]), question: question.to_owned() }
    }

    fn suggestions(self) -> Vec<Suggestion> {
        let Self { messages, form, progress, .. } = self;
        let named =
            |(_, field): (FieldId, &Field)| Suggestion::plain(&field.label, field.name.as_str().into(), None);
        match (&progress.stage, progress.focus(form)) {
            (Stage::Confirming, _) => self.yes_and_no(["confirm", "deny"], None),
            (Stage::Changing, _) if form.step.review => self.rows().into_iter().map(named).collect(),
            (Stage::Changing, _) => self.own().into_iter().map(named).collect(),
            (Stage::AskingBack(_, values), Some((id, field))) => {
                // An earlier step's field cannot be named by a suggestion, so its label is sent as the reply.
                let filled = Some(field).filter(|_| form.earlier(id).is_none());
                let typed = progress.reply.as_ref().filter(|_| values.len() > 1 && field.is_free_text());
                let offer = |value: &Value| {
                    let is_as_typed = typed.is_some_and(|reply| *value == reply.text.trim());
                    let shown = wording::display(messages, field, value);
                    Suggestion::plain(
                        if is_as_typed { messages.get("asTyped") } else { &shown },
                        value.clone(),
                        filled,
                    )
                };
                let no =
                    (values.len() == 1).then(|| Suggestion::plain(messages.get("no"), false.into(), None));
                values.iter().map(offer).chain(no).collect()
            }
            (_, Some((id, field))) if !field.has_enum() && field.hours().is_some() => {
                self.nearest_open(id, field)
            }
            (_, Some((_, field))) => self.choices(field),
            (_, None) => Vec::new(),
        }
    }

    fn open_times(self, id: FieldId, field: &Field) -> Option<OpenTimes<'_>> {
        field.hours()?;
        let values = match self.form.earlier(id) {
            Some(earlier) => self.form.earlier_values(&earlier.step),
            None => self.progress.held(self.form),
        };
        OpenTimes::of(field, &values, self.now)
    }

    /// The open times around the closed one that the last reply gave, if it gave one.
    fn nearest_open(self, id: FieldId, field: &Field) -> Vec<Suggestion> {
        let violation = self.progress.violation(id).filter(|violation| violation.rule == Rule::Closed);
        let closed = violation.and_then(|violation| Moment::in_value(&violation.limit));
        let nearest = self.open_times(id, field).zip(closed).map(|(open, closed)| open.nearest(closed));
        let offer = |value: Value| {
            Suggestion::plain(&wording::display(self.messages, field, &value), value, Some(field))
        };
        nearest.into_iter().flatten().map(offer).collect()
    }

    fn yes_and_no(self, [yes, no]: [&str; 2], field: Option<&Field>) -> Vec<Suggestion> {
        [(yes, true), (no, false)]
            .map(|(key, value)| Suggestion::plain(self.messages.get(key), value.into(), field))
            .into()
    }

    fn choices(self, field: &Field) -> Vec<Suggestion> {
        if field.kind == FieldType::Boolean && !field.has_enum() {
            return self.yes_and_no(["yes", "no"], Some(field));
        }
        let suggestion = |choice: &Choice| Suggestion {
            label: wording::choice_label(self.messages, choice).to_owned(),
            note: field.note(choice).map(str::to_owned),
            ..Suggestion::new(choice, Some(field))
        };
        field.choices().iter().map(suggestion).collect()
    }
}
