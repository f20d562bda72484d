//! One simulated visitor, who works towards a goal by typing.

use std::{fmt::Write, sync::Arc};

use askback::{Conversation, Disclosure, Effect, Input, Outcome, PromptKind, Setup, Turn, flow::Flow};
use proptest::{prelude::RngExt, test_runner::TestRng};
use serde_json::{Value, json};

use super::{
    goals::{Answer, Meant, now, tool_response},
    phrasings::Phrasings,
};

/// A visitor gives up after this many tries at one answer or correction, or this many replies in all.
const MOST_TRIES: u32 = 4;
const MOST_REPLIES: usize = 60;

pub enum Ending {
    Right,
    Wrong(String),
    Unfinished,
}

pub struct Visitor<'a> {
    conversation: Conversation,
    goal: Vec<Answer>,
    phrasings: &'a Phrasings,
    rng: TestRng,
    transcript: String,
    /// How often each answer of the goal has been tried.
    tries: Vec<u32>,
    /// The answers that the last reply gave.
    last_given: Vec<usize>,
    /// The answer that is being corrected, and its slip.
    correcting: Option<(usize, Meant)>,
    /// Whether a slip is noticed only at the summary.
    notices_late: bool,
}

impl<'a> Visitor<'a> {
    pub fn new(flow: &Arc<Flow>, goal: Vec<Answer>, phrasings: &'a Phrasings, mut rng: TestRng) -> Self {
        let setup = Setup { has_model: false, ..Setup::default() };
        let source = flow.source().to_string();
        let has_summary = source.contains(r#""type":"review""#) || source.contains(r#""confirm":true"#);
        Self {
            conversation: Conversation::new(flow.clone(), setup).expect("the example starts"),
            tries: vec![0; goal.len()],
            goal,
            phrasings,
            notices_late: has_summary && rng.random_bool(0.5),
            rng,
            transcript: String::new(),
            last_given: Vec::new(),
            correcting: None,
        }
    }

    /// Plays the conversation to its end, and gives its transcript too.
    pub fn play(mut self) -> (Ending, String) {
        let mut turn = self.send(Input::Start { message: None });
        for _ in 0..MOST_REPLIES {
            if turn.outcome.is_some() || self.tries.iter().any(|tries| *tries > MOST_TRIES) {
                break;
            }
            let text = self.reply_to(&turn);
            writeln!(self.transcript, "  > {text}").expect("a string takes text");
            turn = self.send(Input::Reply { text });
        }
        let ending = match turn.outcome {
            Some(Outcome::Completed) => self.fault().map_or(Ending::Right, Ending::Wrong),
            // No visitor here wants to quit, or asks for a person.
            Some(outcome @ (Outcome::Exited | Outcome::Handoff)) => {
                Ending::Wrong(format!("it ended {outcome:?}"))
            }
            _ => Ending::Unfinished,
        };
        (ending, self.transcript)
    }

    fn send(&mut self, mut input: Input) -> Turn {
        loop {
            match self.conversation.handle(input, now()).expect("the input is taken") {
                Effect::Turn { turn } => {
                    let said = turn.messages.join(" ").replace('\n', " / ");
                    writeln!(self.transcript, "  < {said}").expect("a string takes text");
                    return turn;
                }
                Effect::Tool { call } => {
                    input = Input::ToolReplied { status: 200, body: tool_response(&call.tool) }
                }
                effect => panic!("an example with no model waits for {effect:?}"),
            }
        }
    }

    /// Each value that the conversation holds, with its step, item and field.
    fn all_held(&self) -> Vec<(String, usize, String, Value)> {
        let mut held = Vec::new();
        for (step, answers) in self.conversation.collected(Disclosure::Clear).answers {
            let items = answers.as_array().cloned().unwrap_or_else(|| vec![answers]);
            for (item, values) in items.iter().enumerate() {
                let values = values.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
                held.extend(values.map(|(field, value)| (step.clone(), item, field.clone(), value.clone())));
            }
        }
        held
    }

    fn held(&self, answer: &Answer) -> Value {
        let is_it = |(step, item, field, _): &(String, usize, String, Value)| {
            (step.as_str(), *item, field.as_str()) == (answer.step, answer.item, answer.field)
        };
        self.all_held().into_iter().find(is_it).map(|(.., value)| value).unwrap_or_default()
    }

    /// A value that differs from what the visitor last said, or that they never gave.
    fn fault(&self) -> Option<String> {
        let differs = |answer: &Answer| {
            let (meant, held) = (answer.slip.as_ref().unwrap_or(&answer.value), self.held(answer));
            (!meant.is(&held)).then(|| format!("{}.{} is {held}, not {meant:?}", answer.step, answer.field))
        };
        let is_stray = |(step, item, field, _): &(String, usize, String, Value)| {
            !self.goal.iter().any(|answer| (answer.step, answer.item, answer.field) == (step, *item, field))
        };
        let stray =
            self.all_held().into_iter().find(is_stray).map(|held| format!("{held:?} was never given"));
        self.goal.iter().find_map(differs).or(stray)
    }

    fn reply_to(&mut self, turn: &Turn) -> String {
        if turn.prompt == Some(PromptKind::AskedBack) {
            return self.settle(turn);
        }
        if let Some(correction) = self.correction(turn) {
            return correction;
        }
        let asked = turn.fields.iter().find(|field| field.asked);
        let Some(at) = asked.and_then(|field| self.answer_for(&field.step, &field.name)) else {
            self.last_given.clear();
            return self.phrasings.pick("confirm", &mut self.rng).into();
        };
        if self.tries[at] == 0 && self.rng.random_range(0..12) == 0 {
            self.last_given.clear();
            return self.phrasings.pick("ask back", &mut self.rng).into();
        }
        self.answer(at)
    }

    /// The goal's answer to a field. In a list, it is that of the first item that lacks it.
    fn answer_for(&self, step: &str, field: &str) -> Option<usize> {
        let mut answers =
            (0..self.goal.len()).filter(|at| (self.goal[*at].step, self.goal[*at].field) == (step, field));
        answers.clone().find(|at| self.held(&self.goal[*at]).is_null()).or(answers.next_back())
    }

    fn meant(&self, at: usize) -> &Meant {
        self.goal[at].slip.as_ref().unwrap_or(&self.goal[at].value)
    }

    /// Words an answer freely at first, and plainly once that has failed.
    fn answer(&mut self, at: usize) -> String {
        let (meant, field) = (self.meant(at).clone(), self.goal[at].field);
        self.tries[at] += 1;
        self.last_given = vec![at];
        if self.tries[at] > 1 {
            return self.phrasings.word(&meant, true, &mut self.rng);
        }
        let own = match &meant {
            Meant::YesOrNo(answer) => format!("{field}={answer}"),
            Meant::Count(count) => format!("{field}={count}"),
            Meant::Nothing => format!("{field}=nothing"),
            _ => String::new(),
        };
        let is_worded_alone = matches!(meant, Meant::YesOrNo(_) | Meant::Nothing);
        let wording = match (self.phrasings.has(&own), self.phrasings.has(field)) {
            (true, _) if is_worded_alone || self.rng.random_bool(0.5) => {
                self.phrasings.pick(&own, &mut self.rng)
            }
            (_, true) if !is_worded_alone => self.phrasings.pick(field, &mut self.rng),
            _ => "{}",
        };
        self.fill(wording, at)
    }

    /// Fills a wording with the values of an answer, and of the others in its step.
    fn fill(&mut self, wording: &str, at: usize) -> String {
        let mut text = wording.to_owned();
        for other in 0..self.goal.len() {
            let (Answer { step, item, field, .. }, meant) =
                (self.goal[other].clone(), self.meant(other).clone());
            if (step, item) != (self.goal[at].step, self.goal[at].item) {
                continue;
            }
            if other != at && text.contains(&format!("{{{field}")) {
                self.last_given.push(other);
            }
            if let Meant::Date(date) = meant {
                for part in ["d", "nth", "month"] {
                    let worded = self.phrasings.date(&format!("{{{part}}}"), date);
                    text = text.replace(&format!("{{{field}.{part}}}"), &worded);
                }
            }
            text = text.replace(&format!("{{{field}}}"), &self.phrasings.word(&meant, false, &mut self.rng));
        }
        let meant = self.meant(at).clone();
        text.replace("{}", &self.phrasings.word(&meant, false, &mut self.rng))
    }

    /// Answers a question that was asked back: with the suggestion that is meant, or else plainly.
    fn settle(&mut self, turn: &Turn) -> String {
        let asked = turn.fields.iter().find(|field| field.asked);
        let corrected = self.correcting.as_ref().map(|(at, _)| *at);
        let corrected = corrected.filter(|at| asked.is_none_or(|field| field.name == self.goal[*at].field));
        let Some(at) = corrected.or(asked.and_then(|field| self.answer_for(&field.step, &field.name))) else {
            return self.phrasings.word(&Meant::YesOrNo(false), true, &mut self.rng);
        };
        let meant = self.meant(at).clone();
        match turn.suggestions.iter().find(|suggestion| meant.is(&suggestion.value)) {
            Some(suggestion) if turn.suggestions.iter().all(|other| other.value != json!(false)) => {
                self.tries[at] += 1;
                suggestion.label.clone()
            }
            Some(_) if !matches!(meant, Meant::YesOrNo(_)) => {
                self.phrasings.pick("yes", &mut self.rng).into()
            }
            _ if asked.is_none() => self.phrasings.word(&Meant::YesOrNo(false), true, &mut self.rng),
            _ => {
                self.tries[at] = self.tries[at].max(1);
                self.answer(at)
            }
        }
    }

    /// Corrects the slip when it is noticed, and again for as long as the old value stands.
    fn correction(&mut self, turn: &Turn) -> Option<String> {
        let is_summary = turn.prompt == Some(PromptKind::Summary);
        let noticed = (0..self.goal.len()).find(|at| {
            let is_held =
                self.goal[*at].slip.as_ref().is_some_and(|slip| slip.is(&self.held(&self.goal[*at])));
            is_held && (is_summary || !self.notices_late)
        });
        if let Some(at) = noticed {
            self.correcting = self.goal[at].slip.take().map(|slip| (at, slip));
            self.tries[at] = 0;
        }
        let (at, slip) = self.correcting.clone()?;
        let answer = self.goal[at].clone();
        if !slip.is(&self.held(&answer)) {
            self.correcting = None;
            return None;
        }
        let is_asked = turn.fields.iter().any(|field| field.asked && field.name == answer.field);
        if is_asked && answer.item == 0 && self.tries[at] > 0 {
            return Some(self.answer(at));
        }
        let is_last_said = self.tries[at] == 0 && self.last_given == [at] && !is_summary;
        let key = format!("fix {}", answer.field);
        let wording = match self.tries[at] {
            _ if is_last_said && self.rng.random_bool(0.5) => self.phrasings.pick("fix", &mut self.rng),
            0 | 1 => self.phrasings.pick(&key, &mut self.rng),
            _ => &self.phrasings.all(&key)[0],
        };
        self.tries[at] += 1;
        let item = self.goal.iter().find(|other| (other.step, other.item) == (answer.step, answer.item));
        let item =
            item.map(|first| self.phrasings.word(&first.value, true, &mut self.rng)).unwrap_or_default();
        // Beside a held date in another month, "the 11th" and "Friday" would be ambiguous.
        let is_dated = matches!(answer.value, Meant::Date(_) | Meant::DateTime(_));
        let text = wording
            .replace("{}", &self.phrasings.word(&answer.value, is_dated, &mut self.rng))
            .replace("{old}", &self.phrasings.word(&slip, false, &mut self.rng))
            .replace("{ordinal}", &self.phrasings.all("ordinals")[answer.item])
            .replace("{item}", &item);
        Some(self.fill(&text, at))
    }
}
