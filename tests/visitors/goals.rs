//! What each example's visitors want, and what its tools say.

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, Weekday};
use proptest::{prelude::RngExt, test_runner::TestRng};
use serde_json::{Value, json};

use super::phrasings::Phrasings;

/// A Sunday morning.
pub fn now() -> NaiveDateTime {
    NaiveDate::from_ymd_opt(2026, 3, 8).and_then(|day| day.and_hms_opt(9, 0, 0)).expect("a valid time")
}

/// A value as a visitor thinks of it.
#[derive(Debug, Clone, PartialEq)]
pub enum Meant {
    /// It must be stored exactly.
    Text(String),
    /// Its spacing and its case do not matter.
    Code(String),
    Choice(&'static str),
    Count(u32),
    Cents(u32),
    YesOrNo(bool),
    Date(NaiveDate),
    Time(NaiveTime),
    DateTime(NaiveDateTime),
    Nothing,
}

impl Meant {
    pub fn is(&self, held: &Value) -> bool {
        let bare = |code: &str| code.replace([' ', '.', '-'], "").to_lowercase();
        match self {
            Self::Text(text) => held == text,
            Self::Code(code) => held.as_str().map(bare) == Some(bare(code)),
            Self::Choice(choice) => held == choice,
            Self::Count(count) => held.as_f64() == Some(f64::from(*count)),
            Self::Cents(cents) => held.as_f64() == Some(f64::from(*cents) / 100.0),
            Self::YesOrNo(answer) => held == answer,
            Self::Date(date) => *held == date.to_string(),
            Self::Time(time) => *held == time.to_string(),
            Self::DateTime(moment) => *held == moment.to_string(),
            Self::Nothing => held.is_null(),
        }
    }
}

/// One value of a goal.
#[derive(Debug, Clone)]
pub struct Answer {
    pub step: &'static str,
    /// Which item it belongs to, if its step is in a list.
    pub item: usize,
    pub field: &'static str,
    pub value: Meant,
    /// What the visitor says first by mistake, until they have corrected it.
    pub slip: Option<Meant>,
}

struct Goal<'a> {
    answers: Vec<Answer>,
    phrasings: &'a Phrasings,
    rng: &'a mut TestRng,
}

/// A random goal for an example. Nearly half of the goals have one slip.
pub fn draw(example: &str, phrasings: &Phrasings, rng: &mut TestRng) -> Vec<Answer> {
    let mut goal = Goal { answers: Vec::new(), phrasings, rng };
    match example {
        "claim" => goal.claim(),
        "clinic" => goal.clinic(),
        "document" => goal.document(),
        "hotel" => goal.hotel(),
        "meeting-room" => goal.meeting_room(),
        "plumber" => goal.plumber(),
        "restaurant" => goal.restaurant(),
        "support-ticket" => goal.support_ticket(),
        "survey" => goal.survey(),
        _ => panic!("{example} has no goals"),
    }
    let mut answers = goal.answers;
    let possible: Vec<usize> = (0..answers.len()).filter(|at| answers[*at].slip.is_some()).collect();
    let kept = possible.get(rng.random_range(0..=2 * possible.len())).copied();
    for (at, answer) in answers.iter_mut().enumerate() {
        answer.slip.take_if(|slip| Some(at) != kept || *slip == answer.value);
    }
    answers
}

impl Goal<'_> {
    fn add(&mut self, step: &'static str, field: &'static str, value: Meant) {
        let item = self.answers.iter().filter(|answer| (answer.step, answer.field) == (step, field)).count();
        self.answers.push(Answer { step, item, field, value, slip: None });
    }

    /// Adds a value that the visitor may first get wrong.
    fn add_slippery(&mut self, step: &'static str, field: &'static str, draw: impl Fn(&mut Self) -> Meant) {
        let (value, slip) = (draw(self), draw(self));
        self.add(step, field, value);
        self.answers.last_mut().expect("it was just added").slip = Some(slip);
    }

    fn listed(&mut self, list: &str) -> String {
        self.phrasings.pick(list, self.rng).to_owned()
    }

    fn text(&mut self, list: &str) -> Meant {
        Meant::Text(self.listed(list))
    }

    fn code(&mut self, list: &str) -> Meant {
        Meant::Code(self.listed(list))
    }

    fn code_or_nothing(&mut self, list: &str) -> Meant {
        if self.rng.random_range(0..3) == 0 { Meant::Nothing } else { self.code(list) }
    }

    fn name(&mut self) -> Meant {
        let name = self.listed("names");
        Meant::Text(if self.rng.random_range(0..5) == 0 { name.to_lowercase() } else { name })
    }

    fn choice(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn day_within(&mut self, days: u64) -> NaiveDate {
        now().date() + Days::new(self.rng.random_range(1..=days))
    }

    fn open_day(&mut self, closed: &[Weekday]) -> NaiveDate {
        let mut days = self.day_within(50).iter_days();
        days.find(|day| !closed.contains(&day.weekday())).expect("some day is open")
    }

    fn quarter_hour(&mut self, hours: std::ops::Range<u32>) -> NaiveTime {
        let minutes = [0, 0, 0, 30, 30, 15, 45][self.rng.random_range(0..7_usize)];
        NaiveTime::from_hms_opt(self.rng.random_range(hours), minutes, 0).expect("a valid time")
    }

    fn claim(&mut self) {
        let (number, account) = (self.code("policies"), self.text("accounts"));
        self.add("holder", "number", number);
        self.add("story", "account", account);
        self.add_slippery("incident", "day", |goal| {
            Meant::Date(now().date() - Days::new(goal.rng.random_range(1..200)))
        });
        let is_injured = self.rng.random_bool(0.5);
        self.add("incident", "injured", Meant::YesOrNo(is_injured));
        if is_injured {
            self.add_slippery("incident", "person", Self::name);
            let care = self.choice(&["hospital", "doctor", "none"]);
            self.add("incident", "care", Meant::Choice(care));
        }
        let items = self.phrasings.all("items");
        let first = self.rng.random_range(0..items.len());
        for left in (0..self.rng.random_range(1..=3_usize)).rev() {
            let what = items[(first + left) % items.len()].clone();
            self.add("item", "what", Meant::Text(what));
            self.add_slippery("item", "cost", |goal| {
                Meant::Cents(
                    goal.rng.random_range(2..300_u32) * 1000
                        + [0, 0, 0, 50, 99][goal.rng.random_range(0..5_usize)],
                )
            });
            self.add("item", "more", Meant::YesOrNo(left > 0));
        }
        let iban = self.code("ibans");
        self.add("payment", "iban", iban);
        self.add("consent", "given", Meant::YesOrNo(true));
    }

    fn clinic(&mut self) {
        // The next question is restricted, so it takes no correction.
        let name = self.name();
        self.add("patient", "name", name);
        let slot = self.choice(&SLOTS.map(|(value, _)| value));
        self.add("choice", "slot", Meant::Choice(slot));
    }

    fn document(&mut self) {
        let (name, content) = (self.text("titles"), self.text("contents"));
        self.add("request", "document_name", name);
        self.add("request", "content", content);
    }

    /// A stay lies within one month, so that "from the 3rd to the 6th of May" can word any of them.
    fn hotel(&mut self) {
        let day = self.day_within(200) + Days::new(24);
        let check_in = day.with_day(self.rng.random_range(1..=20)).expect("every month has that day");
        let check_in = check_in.max(now().date() + Days::new(2));
        self.add("stay", "check_in", Meant::Date(check_in));
        self.add_slippery("stay", "check_out", |goal| {
            Meant::Date(check_in + Days::new(goal.rng.random_range(1..=8)))
        });
        self.add_slippery("stay", "adults", |goal| Meant::Count(goal.rng.random_range(1..=4)));
        let children = self.rng.random_range(0..=3);
        self.add("stay", "children", Meant::Count(children));
        for _ in 0..children {
            self.add_slippery("child", "age", |goal| Meant::Count(goal.rng.random_range(1..=17)));
        }
        let (room, phone) = (self.choice(&["double", "family", "suite"]), self.code_or_nothing("phones"));
        self.add("pick", "room", Meant::Choice(room));
        self.add_slippery("contact", "name", Self::name);
        self.add_slippery("contact", "email", |goal| goal.text("emails"));
        self.add("contact", "phone", phone);
    }

    fn meeting_room(&mut self) {
        self.add_slippery("booking", "meeting_room", |goal| {
            Meant::Choice(goal.choice(&["A101", "A102", "A103"]))
        });
        self.add_slippery("booking", "starts", |goal| {
            Meant::DateTime(goal.day_within(40).and_time(goal.quarter_hour(8..19)))
        });
        self.add_slippery("booking", "people", |goal| Meant::Count(goal.rng.random_range(2..=12)));
    }

    fn plumber(&mut self) {
        let (problem, address) = (self.text("repairs"), self.text("addresses"));
        let urgency = self.choice(&["emergency", "routine"]);
        self.add("job", "problem", problem);
        self.add("job", "photos", Meant::Nothing);
        self.add("job", "urgency", Meant::Choice(urgency));
        self.add("job", "address", address);
        if urgency == "routine" {
            self.add_slippery("job", "visit", |goal| {
                let day = goal.open_day(&[Weekday::Sat, Weekday::Sun]);
                Meant::DateTime(day.and_hms_opt(goal.rng.random_range(8..16), 0, 0).expect("a valid time"))
            });
        }
        self.add_slippery("contact", "name", Self::name);
        self.add_slippery("contact", "phone", |goal| goal.code("phones"));
        self.add_slippery("contact", "email", |goal| goal.text("emails"));
    }

    fn survey(&mut self) {
        self.add_slippery("rating", "score", |goal| Meant::Count(goal.rng.random_range(0..=10)));
        let (stars, comment) = (self.rng.random_range(1..=5), self.text("comments"));
        self.add("rating", "service", Meant::Count(stars));
        let has_comment = self.rng.random_bool(0.7);
        self.add("why", "comment", if has_comment { comment } else { Meant::Nothing });
    }

    fn restaurant(&mut self) {
        self.add_slippery("table", "day", |goal| Meant::Date(goal.open_day(&[Weekday::Mon])));
        self.add_slippery("table", "time", |goal| {
            let sitting = if goal.rng.random_bool(0.5) { 12..14 } else { 19..22 };
            Meant::Time(goal.quarter_hour(sitting))
        });
        self.add_slippery("table", "guests", |goal| Meant::Count(goal.rng.random_range(2..=8)));
        let seating = self.choice(&["inside", "terrace", ""]);
        self.add(
            "table",
            "seating",
            if seating.is_empty() { Meant::Nothing } else { Meant::Choice(seating) },
        );
        self.add_slippery("table", "name", Self::name);
        self.add_slippery("table", "phone", |goal| goal.code("phones"));
    }

    fn support_ticket(&mut self) {
        let (topic, details) =
            (self.choice(&["billing", "delivery", "technical", "other"]), self.text("problems"));
        self.add("ticket", "topic", Meant::Choice(topic));
        self.add("ticket", "details", details);
        self.add_slippery("ticket", "email", |goal| goal.text("emails"));
        if matches!(topic, "billing" | "delivery") {
            let order = self.code_or_nothing("orders");
            self.add("ticket", "order", order);
        }
    }
}

const SLOTS: [(&str, &str); 4] = [
    ("2026-03-09 09:00", "Monday 9 March, 09:00"),
    ("2026-03-09 11:30", "Monday 9 March, 11:30"),
    ("2026-03-09 15:00", "Monday 9 March, 15:00"),
    ("2026-03-10 09:00", "Tuesday 10 March, 09:00"),
];

/// A response that suits a tool of the examples.
pub fn tool_response(tool: &str) -> Value {
    let room = |code, en, fr, total| json!({ "code": code, "en": en, "fr": fr, "total": total });
    match tool {
        "find_policy" => json!({ "found": true, "number": "HP-204816" }),
        "free_slots" => {
            json!({ "slots": SLOTS.map(|(value, label)| json!({ "value": value, "label": label })) })
        }
        "find_rooms" => json!({ "rooms": [
            room("double", "Double", "Double", 330),
            room("family", "Family", "Familiale", 480),
            room("suite", "Suite", "Suite", 780),
        ] }),
        _ => {
            json!({ "reference": "R-1001", "total": 480, "label": "Monday", "URL": "https://example.org/file" })
        }
    }
}
