//! Where a conversation stands among nested steps.

use serde::{Deserialize, Serialize};

use crate::{
    flow::{Flow, Step, StepKind},
    json::Value,
};

/// One frame for each list of steps that the conversation is in, outermost first.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Position(Vec<Frame>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Frame {
    /// Which of its parent's lists this is. See [`Step::arm`].
    pub arm: usize,
    /// The step in this list.
    pub index: usize,
    /// In a repeat, the passes that are finished.
    pub pass: usize,
    /// In a repeat over a list, that list as it was at the start.
    pub items: Vec<Value>,
}

/// One time that a step runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub step: String,
    /// The item of each repeat around it. An answer stays with its item if the list changes.
    pub items: Vec<Value>,
}

impl Default for Position {
    fn default() -> Self {
        Self(vec![Frame::default()])
    }
}

impl Position {
    /// The step at each frame, outermost first. It is one short at the end of a list.
    pub fn path<'a>(&self, flow: &'a Flow) -> Vec<&'a Step> {
        self.lists(flow).filter_map(|(steps, index)| steps.get(index)).collect()
    }

    /// The step to run, unless this is the end of a list.
    pub fn step<'a>(&self, flow: &'a Flow) -> Option<&'a Step> {
        let (steps, index) = self.lists(flow).nth(self.0.len().checked_sub(1)?)?;
        steps.get(index)
    }

    /// The step that follows the present one, here or after the branches that end here. There is none at the end
    /// of a repeat's pass: a branch at its top was not written to catch what happens at its bottom.
    pub fn next_step<'a>(&self, flow: &'a Flow) -> Option<&'a Step> {
        let lists: Vec<_> = self.lists(flow).collect();
        for (depth, (steps, index)) in lists.into_iter().rev().enumerate() {
            match steps.get(index..) {
                Some([parent, ..]) if depth > 0 && !matches!(parent.kind, StepKind::Branch(_)) => break,
                Some([_, next, ..]) => return Some(next),
                _ => {}
            }
        }
        None
    }

    /// Which time of which step this is.
    pub fn visit(&self, flow: &Flow) -> Visit {
        let path = self.path(flow);
        let in_repeats = path.iter().zip(self.0.iter().skip(1));
        let in_repeats = in_repeats.filter(|(outer, _)| matches!(outer.kind, StepKind::Repeat(_)));
        let item = |frame: &Frame| frame.items.get(frame.pass).cloned().unwrap_or(frame.pass.into());
        Visit {
            step: path.last().map(|step| step.id.clone()).unwrap_or_default(),
            items: in_repeats.map(|(_, frame)| item(frame)).collect(),
        }
    }

    pub fn frame(&mut self) -> Option<&mut Frame> {
        self.0.last_mut()
    }

    pub fn advance(&mut self) {
        if let Some(frame) = self.frame() {
            frame.index = frame.index.saturating_add(1);
        }
    }

    pub fn enter(&mut self, arm: usize, items: Vec<Value>) {
        self.0.push(Frame { arm, items, ..Frame::default() });
    }

    /// Goes on after the step that holds this list.
    pub fn leave(&mut self) {
        self.0.pop();
        self.advance();
    }

    /// Each frame's list and index, as far as they exist in the flow.
    fn lists<'a>(&self, flow: &'a Flow) -> impl Iterator<Item = (&'a [Step], usize)> {
        let mut list: Option<(&[Step], usize)> = None;
        self.0.iter().map_while(move |frame| {
            let steps = match list {
                Some((outer, index)) => outer.get(index)?.arm(frame.arm)?,
                None => flow.top_steps(),
            };
            list = Some((steps, frame.index));
            list
        })
    }
}
