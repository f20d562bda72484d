//! Turning what the visitor typed, picked or pressed into commands.

use super::{
    Earlier, Form, Next, Notice, Progress, Stage,
    progress::LastReply,
    reducer::{Coverage, Sender},
};
use crate::{
    flow::{Field, FieldType},
    json::{self, Value},
    moment::Clock,
    reading::{self, Analysis, Check, Command, Context, FieldContext, FieldId, Hint, Phase, Range, Reason},
    rules::{self, StepRules},
};

/// A step while it handles one input.
pub(crate) struct Dialogue<'a> {
    pub form: &'a Form,
    pub progress: &'a mut Progress,
    pub clock: Clock,
}

impl Dialogue<'_> {
    /// Takes a typed reply.
    pub fn reply(&mut self, text: &str) -> Next {
        if let Some(commands) =
            self.answer_check(text).or_else(|| self.way_out(text)).or_else(|| self.press(text))
        {
            self.receive(text);
            return self.apply(commands, Sender::Reader(Coverage::Whole));
        }
        let insisted_on = self.insisted_on(text);
        let lacked_year = self.progress.notices.iter().any(|notice| matches!(notice, Notice::NeedsYear(_)));
        let previous = self.progress.reply.take().unwrap_or_default().text;
        self.receive(text);
        if text.trim().is_empty() {
            return self.ask_again();
        }
        if let Some(field) = insisted_on.or_else(|| self.offered_text(text)) {
            return self.apply(vec![Command::Set(field, text.into())], Sender::Reader(Coverage::Whole));
        }
        let analyse =
            |text: &str| self.form.reader.analyse(text, &Context { previous: &previous, ..self.context() });
        // The year that was asked for may come by itself.
        let with_day = lacked_year.then(|| analyse(&format!("{previous} {text}")));
        let analysis =
            with_day.filter(|analysis| analysis.certain().is_some()).unwrap_or_else(|| analyse(text));
        let is_sensitive = |id: FieldId| self.form.field(id).is_some_and(|field| field.sensitive);
        let holds_sensitive = analysis.fields().any(is_sensitive)
            && self.without_held_secrets(text).is_none_or(|rest| analyse(&rest).fields().any(is_sensitive));
        if let Some(reply) = &mut self.progress.reply {
            reply.is_sensitive |= holds_sensitive;
            (reply.unsettled, reply.objections) = (analysis.reason(), analysis.objections());
        }
        match analysis.certain() {
            Some(commands) => self.take_certain(commands, &analysis),
            None => self.take_uncertain(&analysis),
        }
    }

    /// A reply without the sensitive texts that the step holds already, if it repeats one. Those are masked wherever
    /// they turn up, so they need not keep the rest of the reply from the model. A short one may not be masked.
    fn without_held_secrets(&self, text: &str) -> Option<String> {
        const SHORTEST: usize = 7;
        let sensitive = self.form.own().filter(|(_, field)| field.sensitive);
        let held = sensitive.filter_map(|(id, _)| self.progress.slot(id).value()?.as_str());
        let held =
            held.filter(|value| value.chars().filter(|letter| letter.is_alphanumeric()).count() >= SHORTEST);
        Some(held.fold(text.to_owned(), |rest, value| rest.replace(value, " "))).filter(|rest| rest != text)
    }

    /// Takes values from a button or a picker, which the visitor saw as `shown`. An empty one removes a value.
    pub fn pick(&mut self, values: Vec<(FieldId, Value)>, shown: &str) -> Next {
        self.receive(shown);
        let is_sensitive =
            |(id, _): &(FieldId, Value)| self.form.field(*id).is_some_and(|field| field.sensitive);
        let holds_sensitive = values.iter().any(is_sensitive);
        if let Some(reply) = &mut self.progress.reply {
            reply.is_sensitive |= holds_sensitive;
        }
        let command = |(id, value): (FieldId, Value)| {
            let shaped = self.form.field(id).filter(|field| field.is_shaped()).zip(value.as_str());
            match shaped.and_then(|(field, text)| reading::conform(field, text)) {
                _ if json::is_empty(&value) => Command::Clear(id),
                text => Command::Set(id, text.map_or(value, Value::from)),
            }
        };
        let commands: Vec<Command> = values.into_iter().map(command).collect();
        if shown.is_empty() || !self.suits_closed_list(&commands) {
            return self.ask_again();
        }
        self.apply(commands, Sender::Picker)
    }

    /// Takes a press on Skip, Back or the like, which the visitor saw as `shown`.
    pub fn act(&mut self, command: Command, shown: &str) -> Next {
        self.receive(shown);
        self.apply(vec![command], Sender::Picker)
    }

    pub(super) fn receive(&mut self, text: &str) {
        let is_sensitive = self.progress.focus(self.form).is_some_and(|(_, field)| field.sensitive);
        self.progress.reply = Some(LastReply { text: text.to_owned(), is_sensitive, ..LastReply::default() });
        self.progress.notices.clear();
        self.progress.check = None;
        self.progress.replies = self.progress.replies.saturating_add(1);
    }

    /// What a plain yes or no to the open check does.
    fn answer_check(&mut self, text: &str) -> Option<Vec<Command>> {
        let check = self.progress.check?;
        let context = Context { phase: Phase::Confirming, ..Context::default() };
        let command =
            reading::lone_command(text, &self.form.locale, &context).or_else(|| self.button(text))?;
        Some(vec![match (command, check) {
            (Command::Confirm | Command::Exit | Command::Check(Check::Exit), Check::Exit) => Command::Exit,
            (Command::Confirm, Check::Handoff) => Command::Handoff,
            (Command::Confirm, Check::Note) => {
                self.keep_last_reply();
                Command::Confirm
            }
            (Command::Deny, Check::Note) => Command::Deny,
            (Command::Deny, _) => Command::SmallTalk,
            _ => return None,
        }])
    }

    /// The way out whose label the reply is, or begins, while those are offered.
    fn way_out(&self, text: &str) -> Option<Vec<Command>> {
        const SHORTEST: usize = "send".len();
        let typed = reading::fold(text.trim_matches(|letter: char| !letter.is_alphanumeric()));
        let is_typed = |label: &str| label == typed || (typed.len() >= SHORTEST && label.starts_with(&typed));
        let (_, command) = self.form.ways_out.iter().find(|(label, _)| is_typed(label))?;
        self.has_meaning(command).then(|| vec![command.clone()])
    }

    /// The command of the button whose label the reply is.
    fn button(&self, text: &str) -> Option<Command> {
        let typed = reading::fold(text.trim());
        self.form.buttons.iter().find(|(label, _)| *label == typed).map(|(_, command)| command.clone())
    }

    /// What typing a button's label does at this stage.
    fn press(&self, text: &str) -> Option<Vec<Command>> {
        let command = match (self.button(text)?, &self.progress.stage) {
            (Command::Confirm, Stage::AskingBack(id, offered)) if offered.len() == 1 => {
                Command::Set(*id, offered.first()?.clone())
            }
            (command @ Command::Deny, Stage::AskingBack(..)) | (command, Stage::Confirming) => command,
            (Command::Confirm | Command::Deny, _) => return None,
            (command, _) => command,
        };
        self.has_meaning(&command).then(|| vec![command])
    }

    /// The free-text field for which exactly this text is on offer.
    fn offered_text(&self, text: &str) -> Option<FieldId> {
        let Stage::AskingBack(id, offered) = &self.progress.stage else { return None };
        (offered.iter().any(|value| value == text.trim()) && self.could_be_text(*id, text)).then_some(*id)
    }

    /// The field that declined this very text a moment ago, and now takes it.
    fn insisted_on(&self, text: &str) -> Option<FieldId> {
        self.progress.reply.as_ref().filter(|reply| reply.text.trim() == text.trim())?;
        self.progress.notices.iter().find_map(|notice| match notice {
            Notice::SendAgain(field) | Notice::NeedsDetails(field) => Some(*field),
            _ => None,
        })
    }

    /// Whether a field could take a text as it was typed.
    pub(super) fn could_be_text(&self, id: FieldId, text: &str) -> bool {
        self.form.field(id).is_some_and(|field| {
            let suits = field.takes_any_text() || (field.is_name() && self.form.reader.could_be_name(text));
            suits && rules::normalise(field, &text.into()).is_ok()
        })
    }

    pub(super) fn rules(&self) -> StepRules<'_> {
        StepRules { fields: &self.form.fields, now: self.clock.now }
    }

    pub(super) fn analyse(&self, text: &str) -> Analysis {
        self.form.reader.analyse(text, &self.context())
    }

    pub(super) fn context(&self) -> Context<'_> {
        let Self { form, progress, clock } = self;
        let range = |(min, max)| Range { min, max };
        let held = progress.held(form);
        let earlier_count = form.surroundings.earlier.len() as u32;
        let own_item = form.own_item(&progress.step);
        let own = form.own().map(|(id, field)| FieldContext {
            answered: progress
                .slots
                .get(id.0)
                .and_then(|slot| Some(slot.reply?.saturating_add(earlier_count))),
            held: held.get(&field.name).cloned(),
            range: range(self.rules().bounds(field, &held)),
            item: own_item,
            ..FieldContext::default()
        });
        let ranges =
            form.surroundings.earlier.chunk_by(|one, other| one.step == other.step).flat_map(|answers| {
                let values = Earlier::values(answers.iter());
                answers.iter().map(move |earlier| range(earlier.field.bounds(&values, Some(clock.now))))
            });
        let earlier =
            (0..).zip(&form.surroundings.earlier).zip(ranges).map(|((place, earlier), range)| FieldContext {
                answered: earlier.was_answered().then_some(place),
                held: Some(earlier.value.clone()).filter(|value| !value.is_null()),
                range,
                is_earlier: true,
                is_closed: !earlier.is_open,
                item: form.item_of(earlier).filter(|_| earlier.is_open),
            });
        // The step's own question may ask for several things, although a follow-up would ask for one.
        let asks_several = progress.stage == Stage::FirstQuestion
            && form.step.question.is_some()
            && !progress.needs_pointing(form);
        Context {
            clock: *clock,
            phase: match progress.stage {
                Stage::Opening => Phase::Opening,
                Stage::Confirming | Stage::Changing => Phase::Confirming,
                _ => Phase::Asking,
            },
            question: &progress.question,
            previous: "",
            has_model: self.may_relay(),
            fields: own.chain(earlier).collect(),
            asked: if asks_several { progress.answerable(form) } else { progress.asked(form) },
            offered: if let Stage::AskingBack(_, values) = &progress.stage { values } else { &[] },
        }
    }

    /// Takes a reply of which every word is accounted for.
    fn take_certain(&mut self, commands: Vec<Command>, analysis: &Analysis) -> Next {
        let focus = self.progress.focus(self.form).map(|(_, field)| field);
        let is_closed = focus.is_some_and(Field::is_closed_list);
        let awaits_text = focus.is_some_and(Field::takes_any_text);
        // Where the visitor cannot quit, "cancel" may well be the answer.
        let may_be_text = awaits_text && commands == [Command::Exit] && !self.may_exit();
        let (constrained, free): (Vec<_>, Vec<_>) =
            commands.into_iter().partition(|command| self.is_for_constraints(command));
        if is_closed && !self.suits_closed_list(&free) {
            self.ask_again()
        } else if !constrained.is_empty() && !is_closed {
            self.note_unsettled(Reason::Constraints);
            self.extract(constrained.into_iter().filter_map(|command| self.hint(command)).collect())
        } else if may_be_text && self.may_relay() {
            self.note_unsettled(Reason::FreeText);
            self.extract(analysis.hints())
        } else {
            self.apply(free, Sender::Reader(Coverage::Whole))
        }
    }

    fn take_uncertain(&mut self, analysis: &Analysis) -> Next {
        if self.closed_list().is_some() {
            self.ask_again()
        } else if self.may_relay()
            && (self.form.step.constraints.is_some() || !analysis.leaves_nothing_for_model())
        {
            self.extract(analysis.hints())
        } else {
            self.take_without_model(analysis)
        }
    }

    pub(super) fn take_without_model(&mut self, analysis: &Analysis) -> Next {
        let coverage = if analysis.is_taken_as_typed() { Coverage::Whole } else { Coverage::Partial };
        // Without a reader, nothing tells whether the words around a value deny it.
        let must_ask = !analysis.is_taken_as_typed() && self.form.locale.language().reader.is_none();
        let with_care = |command| match command {
            Command::Set(id, value) if must_ask => Command::AskBack(id, vec![value]),
            command => command,
        };
        let commands: Vec<Command> = analysis.without_model().into_iter().map(with_care).collect();
        self.keep_remark(analysis, &commands, Vec::new());
        self.apply(commands, Sender::Reader(coverage))
    }

    /// Whether the last reply may go to a model, and a model could make anything of it.
    pub(super) fn may_relay(&self) -> bool {
        let Self { form, progress, .. } = self;
        let is_private = progress.reply.as_ref().is_some_and(|reply| reply.is_sensitive)
            || progress.focus(form).is_some_and(|(_, field)| field.is_hidden_from_model());
        let has_use =
            progress.is_confirming() || form.fields.iter().any(|field| !field.is_hidden_from_model());
        progress.has_model() && has_use && !is_private
    }

    /// Whether a command gives a value that the step's `constraints` bear on, which only a model can apply.
    pub(super) fn is_for_constraints(&self, command: &Command) -> bool {
        let Command::Set(id, _) = command else { return false };
        let is_open = |field: &Field| {
            !field.has_enum() && field.kind != FieldType::Boolean && !field.is_hidden_from_model()
        };
        self.form.step.constraints.is_some()
            && self.progress.has_model()
            && self.form.fields.get(id.0).is_some_and(is_open)
    }

    fn hint(&self, command: Command) -> Option<Hint> {
        let Command::Set(id, value) = command else { return None };
        Some(Hint::of(self.form.field(id)?, &self.progress.reply.as_ref()?.text, value))
    }

    fn note_unsettled(&mut self, reason: Reason) {
        if let Some(reply) = &mut self.progress.reply {
            reply.unsettled = Some(reason);
        }
    }

    /// Whether the visitor may quit: the step allows it, or they are stuck.
    pub(super) fn may_exit(&self) -> bool {
        self.form.step.allow_exit || self.progress.is_stuck(self.form)
    }

    /// The field in focus, if it takes nothing but one of its choices.
    pub(super) fn closed_list(&self) -> Option<(FieldId, &Field)> {
        self.progress.focus(self.form).filter(|(_, field)| field.is_closed_list())
    }

    /// Whether a closed list in focus lets these commands through: they pick from it, change an answer that
    /// was already given, or are not meant as an answer at all.
    fn suits_closed_list(&self, commands: &[Command]) -> bool {
        let Some((focus, field)) = self.closed_list() else { return true };
        let was_answered =
            |id: FieldId| self.form.earlier(id).is_some() || self.progress.slot(id).value().is_some();
        commands.iter().any(|command| match command {
            Command::Set(id, value) if *id == focus => {
                rules::check(field, value, &self.progress.held(self.form), Some(self.clock.now)).is_ok()
            }
            Command::Set(id, _) | Command::Revise(id) => was_answered(*id),
            Command::Clear(id) if *id != focus => was_answered(*id),
            Command::Clear(_) | Command::Skip => field.may_be_empty(),
            Command::Exit | Command::Check(Check::Exit) => self.may_exit(),
            Command::AddItem(_) | Command::RemoveItem(_) => true,
            Command::Help => field.help.is_some(),
            Command::Back | Command::Handoff | Command::Question(Some(_)) => true,
            _ => false,
        })
    }
}
