//! The keys of the flow file, each written once. From [`objects`] come the keys that the parser takes, the
//! JSON Schema, and what a browser may be told.
//!
//! To add a key, add its line there. The compiler then warns until the parser reads it.

/// Declares objects of the flow file. A line is `AUDIENCE key: Shape`, with `key as "name"` if the name in
/// the file differs. The audience is `browser` or `server`.
macro_rules! objects {
    (serde $serde:tt; $(
        $(#[$about:meta])* $object:ident {$(
            $(#[$attribute:meta])* $audience:ident $key:ident $(as $name:literal)?: $shape:ty,
        )*}
    )*) => {$(
        #[derive(JsonSchema)]
        $(#[$about])*
        #[serde $serde]
        #[allow(dead_code, reason = "the fields only give the schema")]
        pub struct $object {$(
            $(#[$attribute])* $(#[serde(rename = $name)])? $key: $shape,
        )*}

        impl Object for $object {
            const KEYS: &[&str] = &[$(key_name!($key $($name)?)),*];
        }

        impl<'a> Keys<'a, $object> {$(
            pub fn $key(&self) -> Node<'a> {
                self.node.member(key_name!($key $($name)?))
            }
        )*}

        impl Publish for $object {
            fn publish(value: &Value) -> Value {
                publish_members(value, &|key, _member| match key {
                    $(key_name!($key $($name)?) => published!($audience $shape, _member),)*
                    _ => None,
                })
            }
        }
    )*};
}

macro_rules! key_name {
    ($key:ident) => {
        stringify!($key)
    };
    ($key:ident $name:literal) => {
        $name
    };
}

macro_rules! published {
    (browser $shape:ty, $value:ident) => {
        Some(<$shape>::publish($value))
    };
    (server $shape:ty, $value:ident) => {
        None
    };
}

/// Declares an enum whose variants are words of the flow file.
macro_rules! keywords {
    ($(#[$about:meta])* $visibility:vis enum $name:ident {$(
        $(#[$attribute:meta])* $variant:ident = $word:literal,
    )*}) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
        $(#[$about])*
        $visibility enum $name {$(
            $(#[$attribute])* #[serde(rename = $word)] $variant,
        )*}

        impl $crate::flow::keys::Keyword for $name {
            const WORDS: &[&str] = &[$($word),*];
            const MEANINGS: &[Self] = &[$(Self::$variant),*];
        }

        impl $crate::flow::keys::Publish for $name {}
    };
}

mod objects;
mod schema;
mod shapes;

use std::marker::PhantomData;

pub(super) use self::objects::*;
pub use self::schema::schema;
use super::{node::Node, problem::Result};
use crate::json::Value;

/// An object of the flow file.
pub(super) trait Object: Sized {
    const KEYS: &[&str];

    /// Refuses anything but an object with these keys.
    fn read<'a>(node: &'a Node<'a>) -> Result<Keys<'a, Self>> {
        node.only(Self::KEYS).map(|()| Self::view(node))
    }

    /// Like [`Self::read`], for a type of step: it also has the keys of every step.
    fn read_step<'a>(node: &'a Node<'a>) -> Result<Keys<'a, Self>> {
        node.only(&[StepHead::KEYS, Self::KEYS].concat()).map(|()| Self::view(node))
    }

    /// Its members, whatever other keys it has.
    fn view<'a>(node: &'a Node<'a>) -> Keys<'a, Self> {
        Keys { node, object: PhantomData }
    }
}

/// The members of an [`Object`] at one place, with a method for each key.
pub(super) struct Keys<'a, T> {
    node: &'a Node<'a>,
    object: PhantomData<T>,
}

/// An enum that the flow file spells as words.
pub(crate) trait Keyword: Copy + PartialEq + 'static {
    const WORDS: &[&str];
    /// The variant of each word.
    const MEANINGS: &[Self];

    fn word(self) -> &'static str {
        Self::WORDS[Self::MEANINGS.iter().position(|meaning| *meaning == self).unwrap_or_default()]
    }
}

/// A shape of value in the flow file, and what a browser may be told of one.
pub(super) trait Publish {
    fn publish(value: &Value) -> Value {
        value.clone()
    }
}

/// An object with only the members for which `publish` gives a value. Any other value stays as it is.
fn publish_members(value: &Value, publish: &dyn Fn(&str, &Value) -> Option<Value>) -> Value {
    let Value::Object(members) = value else { return value.clone() };
    members.iter().filter_map(|(key, member)| Some((key.clone(), publish(key, member)?))).collect()
}
