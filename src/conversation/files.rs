//! The files among a conversation's answers.

use super::{Conversation, HostRefusal, StepAnswers};
#[cfg(feature = "full")]
use crate::flow::UploadedFile;
use crate::json;

impl Conversation {
    /// Every file that the answers so far name.
    #[cfg(feature = "full")]
    pub fn files(&self) -> Vec<UploadedFile> {
        let steps = self.step_answers();
        let values = steps.iter().flat_map(|step| step.values.values());
        values.flat_map(json::items).filter_map(UploadedFile::of).collect()
    }

    /// The refusal that asks again for a file which the server no longer has.
    pub fn refusal_of_lost_file(&self, id: &str) -> Option<HostRefusal> {
        let steps = self.step_answers();
        steps.iter().enumerate().find_map(|(index, StepAnswers { step, values, .. })| {
            let (name, _) =
                values.iter().find(|(_, value)| json::items(value).iter().any(|file| file["id"] == id))?;
            let field = self.flow.outline().field((step, name))?;
            Some(HostRefusal {
                step: step.clone(),
                pass: steps[..index].iter().filter(|earlier| earlier.step == *step).count(),
                field: Some(name.clone()),
                message: Some(self.flow.messages.fill("fileLost", &[("label", &field.label)])),
            })
        })
    }
}
