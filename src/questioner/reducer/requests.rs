//! The commands that set no value.

use chrono::{NaiveTime, Timelike};

use super::{Before, values::Changes};
use crate::{
    flow::{Field, FieldType},
    json::Value,
    moment::Moment,
    questioner::{Departure, Dialogue, Notice, Origin, SlotState, Stage, Status, next::Wish},
    reading::{Check, Command, FieldId},
    rules::{self, OpenTimes},
};

/// What came of a command that sets no value.
#[derive(Default)]
pub(super) struct Performed {
    pub wish: Option<Wish>,
    /// Whether it costs no round.
    pub is_free: bool,
    /// Whether it was something other than a failed attempt at an answer.
    pub is_understood: bool,
}

impl Performed {
    fn granted(wish: Wish) -> Self {
        Self { wish: Some(wish), is_free: true, is_understood: true }
    }
}

impl Dialogue<'_> {
    /// Performs a reply's requests, once its values are in their slots. The last wish holds.
    pub(super) fn perform_all(
        &mut self,
        commands: &[Command],
        before: &Before<'_>,
        changes: &Changes,
    ) -> Performed {
        let is_untouched = changes.changed.is_empty() && self.progress.notices.is_empty();
        let mut all = Performed::default();
        for command in commands.iter().filter(|command| command.changes().is_none()) {
            let one = self.perform(command, before.focus, is_untouched);
            all = Performed {
                wish: one.wish.or(all.wish),
                is_free: all.is_free || one.is_free,
                is_understood: all.is_understood || one.is_understood,
            };
        }
        all
    }

    /// `is_untouched` says that the reply changed no value, and that none was refused.
    fn perform(
        &mut self,
        command: &Command,
        focus: Option<(FieldId, &Field)>,
        is_untouched: bool,
    ) -> Performed {
        let form = self.form;
        let stage = self.progress.stage.clone();
        let counted = |wish| Performed { wish, is_free: false, is_understood: true };
        let answered = |wish| Performed { wish, is_free: true, is_understood: true };
        // Only a `maxRounds` that is set counts every reply.
        let harmless =
            |wish| Performed { wish, is_free: form.step.max_rounds.is_none(), is_understood: true };
        // A step whose fields are all optional would otherwise end before the visitor has answered.
        let stay = is_untouched.then_some(Wish::Stay);
        let (notice, performed) = match (command, focus) {
            (Command::Stop, _) => (None, counted(Some(Wish::End(Status::Exited)))),
            (Command::Send, _) => {
                self.progress.is_sent = true;
                (None, counted(Some(Wish::End(Status::OutOfRounds))))
            }
            (Command::Exit, _) if self.may_exit() => (None, counted(Some(Wish::End(Status::Exited)))),
            (Command::Check(Check::Exit), _) if !self.may_exit() || self.progress.answer_count(form) < 2 => {
                return self.perform(&Command::Exit, focus, is_untouched);
            }
            (Command::Check(Check::Handoff), _) if !form.has_handoff => {
                (Some(Notice::NoHandoff), counted(stay))
            }
            (Command::Check(check), _) if *check != Check::Note || stage == Stage::Confirming => {
                (None, Performed::granted(Wish::Check(*check)))
            }
            (Command::IfDenied(commands), _) => {
                self.progress.if_denied.clone_from(commands);
                (None, Performed::default())
            }
            // The day has been refused, and the visitor is told why.
            (Command::Window(..), _)
                if self.progress.notices.iter().any(|notice| matches!(notice, Notice::Refused(..))) =>
            {
                (None, counted(None))
            }
            (Command::Window(id, windows), _) => {
                let times = self.open_times_within(*id, windows);
                (None, self.ask_back(*id, &times).map_or(counted(None), |wish| harmless(Some(wish))))
            }
            (Command::AskYear(id), _) => (Some(Notice::NeedsYear(*id)), harmless(stay)),
            (Command::AskWhich(id), _) => (Some(Notice::NeedsDetails(*id)), harmless(stay)),
            (Command::AddItem(id), _) => match form.adding_item(*id) {
                Some(changes) => (None, Performed::granted(Wish::Leave(Departure::Change(changes)))),
                None => (Some(Notice::FixedList(*id)), harmless(stay)),
            },
            (Command::RemoveItem(id), _) => match form.removing_item(*id).filter(|_| form.step.review) {
                Some(changes) => {
                    (Some(Notice::Removed(*id)), Performed::granted(Wish::Leave(Departure::Change(changes))))
                }
                None => (Some(Notice::FixedList(*id)), harmless(stay)),
            },
            (Command::Confirm, _) if stage == Stage::Confirming && is_untouched => {
                (None, counted(Some(Wish::End(Status::Confirmed))))
            }
            // A visitor who wants out of a summary, and may not quit, has at least refused it.
            (Command::Deny | Command::Exit, _) if stage == Stage::Confirming && is_untouched => {
                (None, counted(Some(Wish::Change)))
            }
            (Command::Deny, _) if matches!(stage, Stage::AskingBack(..)) => {
                (None, Performed::granted(Wish::GoOn))
            }
            (Command::Exit | Command::Confirm | Command::Deny, _) => (None, counted(None)),
            (Command::Handoff, _) if form.has_handoff => {
                (None, Performed::granted(Wish::Leave(Departure::Handoff)))
            }
            (Command::Handoff, _) => (Some(Notice::NoHandoff), counted(stay)),
            (Command::Revise(id), _) => match form.earlier(*id) {
                None => (None, Performed::granted(Wish::Revise(*id))),
                Some(earlier) if earlier.is_open => {
                    let (step, field) = (earlier.step.clone(), earlier.field.name.clone());
                    (None, Performed::granted(Wish::Leave(Departure::Reopen { step, field })))
                }
                Some(_) => (Some(Notice::Closed(*id)), counted(stay)),
            },
            (Command::Back, _) => match (self.progress.previous_answer(form), form.all_earlier().next_back())
            {
                (Some(id), _) => (None, Performed::granted(Wish::Revise(id))),
                _ if form.surroundings.can_go_back => {
                    (None, Performed::granted(Wish::Leave(Departure::Back)))
                }
                (_, Some((id, earlier))) if !earlier.is_open => (Some(Notice::Closed(id)), counted(stay)),
                _ => (Some(Notice::NoWayBack), counted(stay)),
            },
            (Command::Skip, Some((id, field))) if field.may_be_empty() && form.earlier(id).is_none() => {
                self.set_slot(id, SlotState::Skipped);
                self.note_answer(id);
                (None, Performed::granted(Wish::GoOn))
            }
            // Skipping a field that was reopened leaves it as it is.
            (Command::Skip, Some((id, _))) if self.progress.slot(id).value().is_some() => {
                (None, Performed::granted(Wish::GoOn))
            }
            (Command::Skip, Some((id, _))) => (Some(Notice::Needed(id)), counted(None)),
            (Command::Help, Some((id, field))) if field.help.is_some() => {
                (Some(Notice::Help(id)), answered(stay))
            }
            (Command::Help, Some((id, _))) => (Some(Notice::Help(id)), harmless(stay)),
            (Command::Question(Some(entry)), _) if *entry < form.faq.len() => {
                (Some(Notice::Answer(*entry)), answered(stay))
            }
            (Command::Question(_), _) => (Some(Notice::NoAnswer), harmless(stay)),
            (Command::SmallTalk, _) => (None, harmless(stay)),
            // The readings of a sensitive value could not be shown.
            (Command::AskBack(id, values), _) if form.field(*id).is_some_and(|field| !field.sensitive) => {
                (None, self.ask_back(*id, values).map_or(counted(None), |wish| harmless(Some(wish))))
            }
            (_, Some(_)) if self.progress.missing(form).is_empty() && stage == Stage::FirstQuestion => {
                (None, Performed::default())
            }
            (_, focus) => (Some(Notice::NotUnderstood(focus.map(|(id, _)| id))), Performed::default()),
        };
        self.progress.notices.extend(notice);
        performed
    }

    /// A few open times, spread over the narrowest of the `windows` that has any. If none has, it is a time in
    /// the last window, for the hours to refuse.
    fn open_times_within(&self, id: FieldId, windows: &[[u32; 2]]) -> Vec<Value> {
        const MOST_OFFERED: usize = 6;
        let held = self.progress.held(self.form);
        let Some(field) = self.form.field(id) else { return Vec::new() };
        let Some(open) = OpenTimes::of(field, &held, self.clock.now) else { return Vec::new() };
        let day = field.day_in(&held).or_else(|| Moment::in_value(held.get(&field.name)?)?.date);
        let all = open.on(day);
        let within = |[start, end]: &[u32; 2]| -> Vec<NaiveTime> {
            all.iter()
                .copied()
                .filter(|time| (*start..=*end).contains(&time.num_seconds_from_midnight()))
                .collect()
        };
        let times = windows.iter().map(within).filter(|times| !times.is_empty()).min_by_key(Vec::len);
        let times = times.unwrap_or_else(|| {
            let middle = windows.last().map(|[start, end]| start.midpoint(*end) / 3600);
            middle.and_then(|hour| NaiveTime::from_hms_opt(hour, 0, 0)).into_iter().collect()
        });
        let spread = times.iter().step_by(times.len().div_ceil(MOST_OFFERED).max(1));
        spread.map(|time| open.value(day, Some(*time))).collect()
    }

    /// Offers those of some values that the rules would take. If there are none, the visitor is told why.
    fn ask_back(&mut self, id: FieldId, values: &[Value]) -> Option<Wish> {
        let form = self.form;
        let field = form.field(id)?;
        let others = match form.earlier(id) {
            Some(earlier) => form.earlier_values(&earlier.step),
            None => self.progress.held(form),
        };
        let check = |value: &Value| {
            let value = rules::join_halves(field, rules::normalise(field, value)?, others.get(&field.name));
            rules::check_bounds(field, &value, &others, Some(self.clock.now)).map(|()| value)
        };
        // "Did you mean no?" could not be answered with a no.
        let both = [true.into(), false.into()];
        let values = if field.kind == FieldType::Boolean { &both } else { values };
        let offered: Vec<Value> =
            values.iter().filter_map(|value| check(&self.with_offered_half(id, value)).ok()).collect();
        if offered.is_empty() {
            let violation = values.iter().rev().find_map(|value| check(value).err());
            self.progress.notices.extend(violation.map(|violation| Notice::Refused(id, violation)));
            return None;
        }
        // The day is kept, whatever becomes of the hour.
        if let Some(date) =
            rules::shared_date(field, &offered).filter(|_| self.progress.slot(id).value().is_none())
        {
            self.set_slot(id, SlotState::holding(field, date, Origin::Browser));
        }
        Some(Wish::AskBack(id, offered))
    }
}
