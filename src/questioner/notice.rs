//! What the visitor is told about their last reply, before the next question.

use serde::{Deserialize, Serialize};

use crate::{json::Value, reading::FieldId, rules::Violation};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Notice {
    /// A value broke a rule.
    Refused(FieldId, Violation),
    /// These values were taken. A `null` is one that was removed.
    Taken(Vec<(FieldId, Value)>),
    /// These answers were changed, each from its old value to its new one.
    Changed(Vec<(FieldId, Value, Value)>),
    /// The item of a list that this field belongs to was removed.
    Removed(FieldId),
    /// The list that this field is in cannot be made longer or shorter here.
    FixedList(FieldId),
    /// This date needs its year.
    NeedsYear(FieldId),
    /// A yes does not say what this field wants to know.
    NeedsDetails(FieldId),
    /// The clocks skip the time that this field was given.
    NoSuchTime(FieldId),
    /// The reply to this field, or to the summary, was not understood.
    NotUnderstood(Option<FieldId>),
    /// This field has now had more than one failed attempt.
    StillMissing(FieldId),
    /// The field's `help`.
    Help(FieldId),
    /// This entry of the flow's `faq`.
    Answer(usize),
    /// The flow has no answer to the visitor's question.
    NoAnswer,
    /// The flow has nobody to hand over to.
    NoHandoff,
    /// This field can be neither skipped nor removed.
    Needed(FieldId),
    /// There is no answer to go back to.
    NoWayBack,
    /// This earlier answer has been acted on, and cannot be changed.
    Closed(FieldId),
    /// The reply was not taken as this field's text, but would be if it were sent again.
    SendAgain(FieldId),
}
