//! A month, a scale, a zone, a negation or more digits beside a value never leave that same value taken,
//! with a model or without one.

use askback::reading::Command;
use serde_json::{Value, json};

use crate::cases::Scene;

/// One language's values and additions. In each, `N` is a number and `_` is the value.
struct Language {
    locale: &'static str,
    amounts: &'static [&'static str],
    days: &'static [&'static str],
    times: &'static [&'static str],
    months: &'static [&'static str],
    scales: &'static [&'static str],
    zones: &'static [&'static str],
    negations: &'static [&'static str],
}

const LANGUAGES: [Language; 3] = [
    Language {
        locale: "en-GB",
        amounts: &["N", "$N", "N euros", "£N.50"],
        days: &["the Nth", "on the Nth"],
        times: &["N:15", "at N:45"],
        months: &["_ of August", "in October, _", "_, November", "September: _", "_ - in July please"],
        scales: &["_k", "_M", "_ million", "_ m", "_ bn", "_ grand", "_ mio"],
        zones: &["_ CET", "_ UTC+2", "_ Tokyo time", "_ (PST)", "_Z", "_ +02:00", "_ eastern"],
        negations: &["not _", "anything but _", "_? No.", "never _", "definitely not _"],
    },
    Language {
        locale: "fr",
        amounts: &["N", "N €", "N euros", "N,50"],
        days: &["le N"],
        times: &["Nh15", "à Nh45"],
        months: &["_ août", "en octobre, _", "_, novembre", "_ mais en juillet"],
        scales: &["_ k", "_ M", "_ millions", "_ mille", "_ Md"],
        zones: &["_ GMT", "_ UTC+2", "_ heure de Montréal", "_ (heure locale)"],
        negations: &["pas _", "tout sauf _", "surtout pas _", "_ ? Non."],
    },
    Language {
        locale: "zh",
        amounts: &["N", "N元", "¥N"],
        days: &["N号", "N日"],
        times: &["N点15分", "N:45"],
        months: &["八月_", "十月份，_", "_，11月", "农历_"],
        scales: &["_万", "_亿", "_k", "_w"],
        zones: &["纽约时间_", "_ GMT", "_，伦敦时间"],
        negations: &["不是_", "不要_", "_不行", "除了_"],
    },
];

const MORE_DIGITS: &[&str] = &["_ 7", "7 _", "_/7", "7/_", "_-7", "7 - _", "_,7", "_ (7)", "_ 77"];
const PHONES: &[&str] = &["020 7946 01N", "+33 6 39 98 12 N", "138001380N"];

/// What is wrong with how a value is read, alone and with an `addition`.
fn fault(scene: &Scene, value: &str, addition: &str) -> Option<String> {
    let longer = addition.replace('_', value);
    match scene.commands(value, false).as_deref() {
        Some([alone @ Command::Set(..)]) => scene
            .commands(&longer, true)
            .unwrap()
            .contains(alone)
            .then(|| format!("{longer} is read as {value}")),
        _ => Some(format!("{value} is not read")),
    }
}

#[test]
fn what_stands_beside_a_value_is_never_dropped() {
    let (mut numbers, mut faults) = ((13..=19).cycle(), Vec::new());
    for language in &LANGUAGES {
        let kinds: [(Value, _, &[&str]); 4] = [
            (
                json!({ "name": "v", "label": "budget 预算", "type": "number" }),
                language.amounts,
                language.scales,
            ),
            (json!({ "name": "v", "label": "v", "type": "date" }), language.days, language.months),
            (json!({ "name": "v", "label": "v", "type": "time" }), language.times, language.zones),
            (json!({ "name": "v", "label": "v", "format": "phone" }), PHONES, &[]),
        ];
        for (field, values, own) in kinds {
            let scene = Scene {
                locale: language.locale.into(),
                question: "?".into(),
                fields: vec![field],
                ..Scene::default()
            };
            for addition in [own, language.negations, MORE_DIGITS].concat() {
                for (value, number) in values.iter().zip(&mut numbers) {
                    faults.extend(fault(&scene, &value.replace('N', &number.to_string()), addition));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
