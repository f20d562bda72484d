//! A Questioner node's outputs and their validators as fields.

use std::collections::BTreeMap;

use crate::import::draft::{Draft, Proposal};
use crate::import::{Phrase, Remark, items, names, rules, text_at};
use crate::json::{self, Value};
use crate::limits;

/// The outputs that every questioner has.
const PRESETS: [&str; 2] = ["STATUS", "USER_RESPONSE"];

/// The editor's label and the runtime's name for each common format, and the field rule that checks it.
const FORMATS: [(&str, &str, &str, &str); 10] = [
    ("邮箱", "email", "format", "email"),
    ("url", "url", "format", "url"),
    ("UUID", "uuid", "format", "uuid"),
    ("电话号码", "phone", "pattern", "1[3-9][0-9]{9}"),
    ("邮政编码", "postal_code", "pattern", "[0-9]{6}"),
    ("银行卡号", "bank_card", "pattern", "[0-9]{10,30}"),
    ("护照号码", "passport", "pattern", "[A-Za-z]{1,2}[0-9]{7,8}"),
    ("MAC地址", "mac_address", "pattern", "[0-9A-Fa-f]{2}([:-][0-9A-Fa-f]{2}){5}"),
    (
        "IP地址",
        "ip_address",
        "pattern",
        r"((25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])\.){3}(25[0-5]|(2[0-4]|1[0-9]|[1-9])?[0-9])",
    ),
    (
        "车牌号",
        "license_plate",
        "pattern",
        "[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼][A-Z][A-Z0-9]{4,5}[A-Z0-9挂学警港澳]",
    ),
];

/// The preset output that `name` is, in whatever case an older export wrote it.
pub fn preset(name: &str) -> Option<&'static str> {
    PRESETS.into_iter().find(|preset| preset.eq_ignore_ascii_case(name))
}

/// A node's fields, and each one's name by the name of its output.
pub fn fields(node: &Value, draft: &mut Draft) -> (Vec<Value>, BTreeMap<String, String>) {
    let (mut fields, mut renamed, mut taken) = (Vec::new(), BTreeMap::new(), names::Taken::but(&PRESETS));
    for output in items(&node["outputs"]).iter().filter(|output| output["source"] != "system") {
        let Some(written) = text_at(output, "name").filter(|name| preset(name).is_none()) else { continue };
        let place = format!("{}.{written}", super::place(node));
        let kind = text_at(output, "type").unwrap_or("string").to_ascii_lowercase();
        if node["configs"]["extract_fields_from_response"] == false {
            draft.note(&place, Remark::LeftOut.with([Remark::ExtractionOff]));
        } else if !["string", "integer", "number", "boolean"].contains(&kind.as_str()) {
            draft.note(&place, Remark::LeftOut.with([Remark::UnknownType.with([kind])]));
        } else if fields.len() == limits::FIELDS {
            draft.note(&place, Remark::LeftOut.with([Remark::TooManyFields.with([limits::FIELDS])]));
        } else {
            let name = taken.claim(&names::identifier(written, "_", "field"));
            if name != written {
                draft.note(&place, Remark::Renamed.with([name.as_str()]));
            }
            let rules = rules(output, &kind, &mut |message| draft.note(&place, message));
            let label = text_at(output, "cn_name").unwrap_or(written);
            if let Some(field) = draft.field(&place, &name, label, rules) {
                fields.push(field);
                renamed.insert(written.to_owned(), name);
            }
        }
    }
    names::relabel_twins(&mut fields, |_, name| names::label(name));
    (fields, renamed)
}

fn rules(output: &Value, kind: &str, note: &mut impl FnMut(Phrase)) -> Proposal {
    let mut rules = Vec::from_iter(text_at(output, "description").map(|text| ("description", text.into())));
    if kind != "string" {
        rules.push(("type", kind.into()));
    }
    for validator in items(&output["validator"]) {
        let params: Vec<String> =
            items(&validator["params"]).iter().map(|param| json::text(param, ",")).collect();
        let first = params.first().map_or("", |param| param.trim());
        match text_at(validator, "type").unwrap_or_default() {
            "enum_legality_validate" => {
                let choices = params.iter().flat_map(|list| list.split([',', '，'])).map(str::trim);
                let choices = choices.filter(|text| !text.is_empty()).map(|text| typed(text, kind));
                rules.push(("enum", rules::with_readable_labels(choices.collect()).into()));
            }
            "length_limit_validate" => rules.push(("maxLength", typed(first, "integer"))),
            "number_range_validate" => {
                let bounds =
                    ["min", "max"].into_iter().zip(&params).filter(|(_, text)| !text.trim().is_empty());
                rules.extend(bounds.map(|(key, text)| (key, typed(text, "number"))));
            }
            "date_time_format" => rules.extend(moment(first, note).map(|kind| ("type", kind.into()))),
            "common_data_format_check" => {
                let named = |label: &str, name: &str| {
                    [label, name].iter().any(|known| known.eq_ignore_ascii_case(first))
                };
                match FORMATS.into_iter().find(|(label, name, ..)| named(label, name)) {
                    Some((.., key, rule)) => rules.push((key, rule.into())),
                    None => note(Remark::FormatUnchecked.with([first])),
                }
            }
            other => note(Remark::ValidatorUnchecked.with([other])),
        }
    }
    if output["required"] != true {
        rules.push(("required", false.into()));
    }
    let default = json::text(&output["value"]["default"], ",");
    if !default.trim().is_empty() {
        rules.push(("default", typed(&default, kind)));
    }
    rules
}

/// The editor keeps every value as text. One that is not of its type stays text, for the loader to refuse.
pub fn typed(text: &str, kind: &str) -> Value {
    let text = text.trim();
    let value = match kind {
        "integer" | "number" => json::decimal(text).map(json::number),
        "boolean" => text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
        _ => None,
    };
    value.unwrap_or_else(|| text.into())
}

/// The field type for a `strftime` format.
fn moment(format: &str, note: &mut impl FnMut(Phrase)) -> Option<&'static str> {
    let (kind, normal) = match (format.contains("%d"), format.contains("%H") || format.contains("%I")) {
        (true, true) => ("datetime", "%Y-%m-%d %H:%M:%S"),
        (true, false) => ("date", "%Y-%m-%d"),
        (false, true) => ("time", "%H:%M:%S"),
        (false, false) => {
            note(Remark::DateFormatUnchecked.with([format]));
            return None;
        }
    };
    if format != normal {
        note(Remark::OtherDateFormat.with([normal, format]));
    }
    Some(kind)
}
