//! Stands in for `inspection` in the lean build.

use super::state::State;
use crate::{json::Value, questioner::Form, task::TaskOutput};

#[derive(Debug, Clone, Default)]
pub(super) struct Trace {}

impl Trace {
    pub fn note_ended(&mut self, _: &State, _: Option<&Form>) {}

    pub fn note_dropped(&mut self, _: Option<&Value>, _: Option<&TaskOutput>) {}
}
