//! How visitors word things. A file has a heading `## KEY`, and under it wordings with ` | ` between them.
//!
//! | Key | Wordings of |
//! |---|---|
//! | `FIELD`, `FIELD=VALUE` | An answer. `{}` is its value, and `{other}` another field's. `{other.d}` is a date's day. |
//! | `fix`, `fix FIELD` | A correction of the last answer, and one that names its field. `{old}` is the slip. |
//! | `date`, `clock`, `the CHOICE` | A value. |
//! | Any other | A list of values or of remarks. |
//!
//! None of them is taken from the tagger's training frames.

use std::{collections::HashMap, fs};

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use proptest::{prelude::RngExt, test_runner::TestRng};

use super::goals::{Meant, now};

pub struct Phrasings(HashMap<String, Vec<String>>);

impl Phrasings {
    pub fn load(code: &str) -> Self {
        let text = fs::read_to_string(format!("tests/visitors/{code}.txt")).expect("the language has a file");
        let section = |section: &str| {
            let mut lines = section.lines().filter(|line| !line.is_empty());
            let key = lines.next().unwrap_or_default().to_owned();
            (key, lines.flat_map(|line| line.split(" | ")).map(String::from).collect())
        };
        Self(text.split("## ").skip(1).map(section).collect())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn all(&self, key: &str) -> &[String] {
        self.0.get(key).unwrap_or_else(|| panic!("no phrasings for {key}"))
    }

    pub fn pick(&self, key: &str, rng: &mut TestRng) -> &str {
        let wordings = self.all(key);
        &wordings[rng.random_range(0..wordings.len())]
    }

    /// A value in words. The first wording under each key is its plain one.
    pub fn word(&self, value: &Meant, is_plain: bool, rng: &mut TestRng) -> String {
        let is_in_digits = is_plain || rng.random_bool(0.5);
        let mut pick = |key: &str| if is_plain { &self.all(key)[0] } else { self.pick(key, rng) };
        match value {
            Meant::Text(text) | Meant::Code(text) => text.clone(),
            Meant::Choice(choice) => pick(&format!("the {choice}")).into(),
            Meant::YesOrNo(answer) => pick(if *answer { "yes" } else { "no" }).into(),
            Meant::Nothing => pick("skip").into(),
            Meant::Count(count) if is_in_digits => count.to_string(),
            Meant::Count(count) => self.all("numbers")[*count as usize].clone(),
            Meant::Cents(cents) if cents % 100 == 0 => (cents / 100).to_string(),
            Meant::Cents(cents) => format!("{}.{:02}", cents / 100, cents % 100),
            Meant::Date(date) => {
                let near = match (*date - now().date()).num_days() {
                    -1 => "yesterday",
                    1 => "tomorrow",
                    2..=5 => "this week",
                    _ => "date",
                };
                self.date(pick(if is_plain { "date" } else { near }), *date)
            }
            Meant::Time(time) => {
                let key = format!("clock :{:02}", time.minute());
                self.time(pick(if is_plain || !self.has(&key) { "clock" } else { &key }), *time)
            }
            Meant::DateTime(moment) => {
                let date = self.word(&Meant::Date(moment.date()), is_plain, rng);
                // Chinese puts no space between them.
                let space = if date.is_ascii() { " " } else { "" };
                date + space + &self.word(&Meant::Time(moment.time()), is_plain, rng)
            }
        }
    }

    pub fn date(&self, wording: &str, date: NaiveDate) -> String {
        let nth = match date.day() {
            1 | 21 | 31 => "st",
            2 | 22 => "nd",
            3 | 23 => "rd",
            _ => "th",
        };
        wording
            .replace("{d}", &date.day().to_string())
            .replace("{nth}", &format!("{}{nth}", date.day()))
            .replace("{dd}", &format!("{:02}", date.day()))
            .replace("{mm}", &format!("{:02}", date.month()))
            .replace("{month}", &self.all("months")[date.month0() as usize])
            .replace("{weekday}", &self.all("weekdays")[date.weekday().num_days_from_monday() as usize])
            .replace("{year}", &date.year().to_string())
    }

    fn time(&self, wording: &str, time: NaiveTime) -> String {
        let (is_afternoon, hour) = time.hour12();
        wording
            .replace("{H}", &time.hour().to_string())
            .replace("{h}", &hour.to_string())
            .replace("{hour}", &self.all("numbers")[hour as usize])
            .replace("{MM}", &format!("{:02}", time.minute()))
            .replace("{half}", &self.all("halves")[usize::from(is_afternoon)])
    }
}
