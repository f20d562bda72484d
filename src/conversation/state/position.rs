//! Where a conversation stands among nested steps.

use serde::{Deserialize, Serialize};

use crate::{
    flow::{Condition, Flow, Step, StepKind},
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
    /// In a repeat, about how many bytes its `results` take.
    #[serde(default)]
    pub result_bytes: usize,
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
    fn next_step<'a>(&self, flow: &'a Flow) -> Option<&'a Step> {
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

    /// The steps that follow the present one: those of its own list, and then those of the lists around that.
    pub fn later_steps<'a>(&self, flow: &'a Flow) -> impl Iterator<Item = &'a Step> {
        let lists: Vec<_> = self.lists(flow).collect();
        lists.into_iter().rev().flat_map(|(steps, index)| steps.iter().skip(index).skip(1))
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

    pub fn frame(&mut self) -> &mut Frame {
        self.0.last_mut().expect("a position has a frame")
    }

    pub fn advance(&mut self) {
        let frame = self.frame();
        frame.index = frame.index.saturating_add(1);
    }

    pub fn enter(&mut self, arm: usize, items: Vec<Value>) {
        self.0.push(Frame { arm, items, ..Frame::default() });
    }

    /// Goes on after the step that holds this list, and gives up that step's items.
    pub fn leave(&mut self) -> Vec<Value> {
        let left = self.0.pop().expect("a position has a frame");
        self.advance();
        left.items
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// A copy without the repeats' items, which [`Self::return_to`] puts back.
    pub fn without_lists(&self) -> Self {
        Self(self.0.iter().map(|frame| Frame { items: Vec::new(), ..*frame }).collect())
    }

    /// Goes back to an earlier position. Each of its repeats is either still running, or is among those `left`.
    pub fn return_to(&mut self, mut earlier: Self, left: Vec<(usize, Vec<Value>)>) {
        for (frame, present) in earlier.0.iter_mut().zip(&mut self.0) {
            // A snapshot of format 2 has the items in each position.
            if frame.items.is_empty() && frame.arm == present.arm {
                frame.items = std::mem::take(&mut present.items);
            }
            if (frame.arm, frame.index) != (present.arm, present.index) {
                break;
            }
        }
        for (depth, items) in left {
            if let Some(frame) = earlier.0.get_mut(depth) {
                frame.items = items;
            }
        }
        *self = earlier;
    }

    /// Whether the present step is followed by a branch that asks how it went.
    pub fn is_taken_over(&self, flow: &Flow) -> bool {
        self.is_tested(flow, |name, when| {
            matches!(name, "STATUS" | "OK" | "HTTP_STATUS") || when.tests_emptiness()
        })
    }

    /// Whether it is followed by a branch that reads its `STATUS`.
    pub fn is_status_read(&self, flow: &Flow) -> bool {
        self.is_tested(flow, |name, _| name == "STATUS")
    }

    /// Whether a branch follows that has, at any depth, such a condition on an output of the present step.
    fn is_tested(&self, flow: &Flow, is_such: fn(&str, &Condition) -> bool) -> bool {
        let (Some(step), Some(next)) = (self.step(flow), self.next_step(flow)) else { return false };
        let asks = |when: &Condition| {
            let (id, name) = when.reference.head();
            id == step.id && is_such(name, when)
        };
        let has_such_case = |step: &Step| match &step.kind {
            StepKind::Branch(branch) => branch.cases.iter().any(|case| asks(&case.when)),
            _ => false,
        };
        matches!(next.kind, StepKind::Branch(_)) && next.nested().into_iter().any(has_such_case)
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
