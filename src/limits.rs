//! The limits of the public contract. Lengths count characters.

use crate::{Error, ErrorCode, Result};

/// The longest reply.
pub const REPLY_CHARS: usize = 16_000;
/// The largest request body.
pub const REQUEST_BYTES: usize = 256 * 1024;
/// The largest flow file.
pub const FLOW_BYTES: usize = 1024 * 1024;
/// The most steps in a flow.
pub const STEPS: usize = 200;
/// How deep steps may nest.
pub const STEP_DEPTH: usize = 8;
/// How deep any JSON value may nest.
pub const JSON_DEPTH: usize = 64;
/// The most languages of a flow.
pub const LOCALES: usize = 20;
/// The most fields in a step.
pub const FIELDS: usize = 100;
/// The most choices in a field.
pub const CHOICES: usize = 5_000;
/// The most ranges of opening hours that start on one day.
pub const RANGES_PER_DAY: usize = 48;
/// The most entries in the `closed` of opening hours.
pub const CLOSURES: usize = 1_000;
/// The longest `question`.
pub const QUESTION_CHARS: usize = 3_000;
/// The longest question that a model may write for a questioner.
pub const MODEL_QUESTION_CHARS: usize = 300;
/// The longest template that needs Jinja. This bounds how deep it can nest an expression or a value.
pub const JINJA_CHARS: usize = 4_000;
/// The most instructions that a template runs: enough for a few expressions over the longest list of choices.
pub const JINJA_INSTRUCTIONS: usize = 200_000;
/// The longest text that a template may render.
pub const RENDERED_CHARS: usize = 100_000;
/// The most steps that one turn runs.
pub const STEPS_PER_TURN: u32 = 1_000;
/// The most tool calls that one turn makes.
pub const TOOL_CALLS_PER_TURN: u32 = 20;
/// The most model calls that one turn makes, unless its host sets another limit.
pub const MODEL_CALLS_PER_TURN: u32 = 100;
/// How many empty or unlisted replies in a row are asked again for free.
pub const FREE_RETRIES: u32 = 20;
/// The largest integer that JavaScript holds exactly.
pub const INTEGER: i64 = (1 << 53) - 1;
/// The most hints in a task.
pub const HINTS: usize = 32;
/// The most links in a message that can be clicked.
pub const LINKS: usize = 100;
/// The most earlier messages in a task.
pub const TASK_HISTORY: usize = 12;
/// The room in a task for each of its five parts that hold JSON values. With the reply and the history, that stays
/// within [`REQUEST_BYTES`].
pub const TASK_PART_BYTES: usize = 24 * 1024;
/// The largest posted result. It may hold each of a conversation's texts four times: as a value, as a step's last
/// reply, as a remark and in the transcript.
pub const RESULT_BYTES: usize = 4 * TRANSCRIPT_BYTES;
/// The most sensitive values that a posted result may name for masking. Each is looked for in all its texts.
pub const POSTED_SECRETS: usize = 200;
/// The most text that `say` and `end` steps, or the replies for a posted result, may bring a conversation to.
pub const TRANSCRIPT_BYTES: usize = 4 * 1024 * 1024;
/// How deep a snapshot may nest: the deepest value, within the state that holds it.
pub const SNAPSHOT_DEPTH: usize = JSON_DEPTH + 32;

/// Refuses a reply that is past [`REPLY_CHARS`].
pub fn check_reply(text: &str) -> Result<()> {
    if text.chars().count() > REPLY_CHARS {
        return Err(Error::new(ErrorCode::TooLong, "a reply is at most 16,000 characters"));
    }
    Ok(())
}
