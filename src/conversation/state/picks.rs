//! Which fields the values from a button or a picker are for.

use super::State;
use crate::{
    Error, ErrorCode, Result,
    flow::Flow,
    json::{Map, Value},
    questioner::Form,
    reading::FieldId,
};

impl State {
    /// The entries in view with that of `step` added, if the open questioner does not see it yet.
    pub fn view_with(&self, step: Option<&str>) -> Option<Vec<usize>> {
        let (index, in_view) = (self.journal.find(self.earlier_step(step)?)?, self.in_view.as_ref()?);
        (!in_view.contains(&index)).then(|| [in_view.as_slice(), &[index]].concat())
    }

    /// Refuses values that are for no field of `step`, or else of the waiting step or review.
    pub fn check_picked(&self, flow: &Flow, form: &Form, step: Option<&str>, values: &Map) -> Result<()> {
        let Some(&index) = self.view_with(step).as_deref().and_then(<[usize]>::last) else {
            return self.picked_fields(form, step, values).map(drop);
        };
        let answers = self.answers_of(flow, index);
        let names: Vec<&str> = answers.iter().map(|earlier| earlier.field.name.as_str()).collect();
        values.keys().try_for_each(|name| place_of(name, &names).map(drop))
    }

    /// The fields that picked values are for: those of `step`, or else of the waiting step or review.
    pub fn picked_fields(
        &self,
        form: &Form,
        step: Option<&str>,
        values: &Map,
    ) -> Result<Vec<(FieldId, Value)>> {
        let earlier = form.all_earlier();
        let candidates: Vec<FieldId> = match self.earlier_step(step) {
            Some(step) => {
                let name = self.journal.find(step).map(|index| self.journal.name(index));
                let name =
                    name.ok_or_else(|| invalid(format!("the step \"{step}\" has no answers to change")))?;
                earlier.filter(|(_, earlier)| earlier.step == name).map(|(id, _)| id).collect()
            }
            None if form.step.review => earlier.rev().map(|(id, _)| id).collect(),
            None => form.own().map(|(id, _)| id).collect(),
        };
        let names: Vec<&str> =
            candidates.iter().filter_map(|id| Some(form.field(*id)?.name.as_str())).collect();
        let mut picked: Vec<(FieldId, Value)> = Vec::new();
        for (name, value) in values {
            let id = candidates[place_of(name, &names)?];
            picked.insert(picked.partition_point(|(other, _)| *other < id), (id, value.clone()));
        }
        Ok(picked)
    }

    /// The name of a step, unless it is the open one's.
    fn earlier_step<'a>(&self, step: Option<&'a str>) -> Option<&'a str> {
        step.filter(|step| self.questioner.as_ref().is_none_or(|progress| progress.step != *step))
    }
}

fn place_of(name: &str, names: &[&str]) -> Result<usize> {
    names
        .iter()
        .position(|known| *known == name)
        .ok_or_else(|| invalid(crate::flow::unknown("field", name, names)))
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
