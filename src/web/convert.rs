//! Values on their way in from JavaScript, and out to it.

use chrono::NaiveDateTime;
use js_sys::{Array, Object, Reflect};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::{
    Error, ErrorCode, Result,
    json::{self, Map, Value},
    limits,
    moment::Moment,
};

/// What a call throws: a plain `{ code, message, path }`, which the TypeScript face makes an error of.
pub struct Thrown(JsValue);

impl Thrown {
    pub fn new(error: &impl Serialize) -> Self {
        Self(error.serialize(&Serializer::json_compatible()).unwrap_or(JsValue::NULL))
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self::new(&error)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

/// Plain objects, arrays and `null`s: no `Map`, `BigInt` or `undefined`.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, Thrown> {
    value
        .serialize(&Serializer::json_compatible())
        .map_err(|_| invalid("an integer lies within ±(2^53 − 1)").into())
}

/// A JSON-like value. Unlike a serde deserialiser, this bounds its depth and size, so a cycle is an error
/// and not a stack overflow.
pub fn from_js(value: &JsValue) -> Result<Value> {
    read(value, limits::SNAPSHOT_DEPTH, &mut { limits::FLOW_BYTES })
}

/// An object, or nothing for an empty one.
pub fn map_from_js(value: &JsValue, name: &str) -> Result<Map> {
    match from_js(value)? {
        Value::Object(entries) => Ok(entries),
        Value::Null => Ok(Map::new()),
        _ => Err(invalid(&format!("{name} must be an object"))),
    }
}

/// A value of one of the core's types. `name` says what it is, in the error.
pub fn typed<T: DeserializeOwned>(value: &JsValue, name: &str) -> Result<T> {
    serde_json::from_value(from_js(value)?).map_err(|error| invalid(&format!("{name} is malformed: {error}")))
}

/// Calls a function that takes a wall-clock time, and gives its minutes ahead of UTC.
#[cfg(feature = "ask")]
pub fn minutes_ahead(offset: &js_sys::Function) -> impl Fn(NaiveDateTime) -> i32 {
    |moment| {
        let minutes = offset.call1(&JsValue::NULL, &Moment::from(moment).text().into());
        minutes.ok().and_then(|minutes| minutes.as_f64()).unwrap_or_default() as i32
    }
}

pub fn wall_clock(now: &str) -> Result<NaiveDateTime> {
    Moment::parse(now)
        .and_then(Moment::whole)
        .ok_or_else(|| invalid("now must be a time in the years 0 to 9999"))
}

fn read(value: &JsValue, depth: usize, room: &mut usize) -> Result<Value> {
    let exceeded = || invalid("a value nests too deep, contains itself, or has over a million parts");
    *room = room.checked_sub(1).ok_or_else(exceeded)?;
    if let Some(text) = value.as_string() {
        return Ok(text.into());
    }
    if let Some(plain) = value.as_f64().map(json::number).or(value.as_bool().map(Value::from)) {
        return Ok(plain);
    }
    if value.is_null() || value.is_undefined() {
        return Ok(Value::Null);
    }
    if !value.is_object() || value.is_instance_of::<js_sys::Date>() || value.is_instance_of::<js_sys::Map>() {
        return Err(invalid("a value must be plain JSON data, with no BigInt, Date, Map or function"));
    }
    let depth = depth.checked_sub(1).ok_or_else(exceeded)?;
    if let Some(array) = value.dyn_ref::<Array>() {
        let mut items = Vec::new();
        for item in array.iter() {
            items.push(read(&item, depth, room)?);
        }
        return Ok(items.into());
    }
    let mut entries = Map::new();
    for key in Object::keys(value.unchecked_ref::<Object>()).iter() {
        let member = Reflect::get(value, &key).unwrap_or_default();
        // As in JSON, `undefined` is absent. `__proto__` could not be set on the way out.
        if let Some(key) = key.as_string().filter(|key| !member.is_undefined() && key != "__proto__") {
            entries.insert(key, read(&member, depth, room)?);
        }
    }
    Ok(entries.into())
}

pub fn invalid(message: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
