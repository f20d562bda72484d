//! Handing an effect to JavaScript in one call. `www/engine/unpack.ts` is the other half.
//!
//! serde-wasm-bindgen makes a call for each member and decodes each text apart, which takes a fifth of a reply's
//! time, and `JSON.parse` takes longer still. Here a value is a list of entries and one text. An entry is a
//! [`Kind`] and a number, and the parts of a list or an object follow it.

use std::{cell::RefCell, fmt};

use js_sys::Array;
use serde::{Serialize, Serializer, ser};
use wasm_bindgen::prelude::*;

use crate::limits;

#[wasm_bindgen(raw_module = "../engine/unpack.js")]
extern "C" {
    fn unpack(entries: &[f64], text: &str, shapes: &Array) -> JsValue;
}

/// What an entry is, and so what its number means.
#[derive(Clone, Copy)]
enum Kind {
    Null = 0,
    /// 1 or 0.
    Boolean = 1,
    Number = 2,
    /// How many UTF-16 units it takes from the text.
    Text = 3,
    /// How many items follow.
    List = 4,
    /// How many keys follow, each with its value.
    Map = 5,
    /// The index of its shape. A value follows for each key of that.
    Struct = 6,
}

/// The lists of keys that structs have had so far. They are as few as the types.
struct Shapes {
    known: Vec<Vec<&'static str>>,
    /// The same lists, for JavaScript.
    shared: Array,
}

thread_local! {
    static SHAPES: RefCell<Shapes> = RefCell::new(Shapes { known: Vec::new(), shared: Array::new() });
}

impl Shapes {
    fn index_of(&mut self, keys: &[&'static str]) -> usize {
        // A key is a literal, so its address will do.
        let is_same = |known: &Vec<&str>| {
            known.len() == keys.len() && (0..keys.len()).all(|at| std::ptr::eq(known[at], keys[at]))
        };
        self.known.iter().position(is_same).unwrap_or_else(|| {
            self.shared.push(&keys.iter().map(|key| JsValue::from_str(key)).collect::<Array>());
            self.known.push(keys.to_vec());
            self.known.len() - 1
        })
    }
}

/// The value as `JSON.parse` would give it, unless JavaScript cannot hold one of its integers.
pub fn pack(value: &impl Serialize) -> Option<JsValue> {
    let mut packer = Packer::new();
    value.serialize(&mut packer).ok()?;
    Some(packer.finish())
}

struct Packer {
    entries: Vec<[f64; 2]>,
    text: String,
    /// The keys so far of each struct that is open, the outermost first.
    keys: Vec<&'static str>,
}

impl Packer {
    /// With room for a usual turn.
    fn new() -> Self {
        Self {
            entries: Vec::with_capacity(256),
            text: String::with_capacity(1024),
            keys: Vec::with_capacity(64),
        }
    }

    fn finish(self) -> JsValue {
        SHAPES.with_borrow(|shapes| unpack(self.entries.as_flattened(), &self.text, &shapes.shared))
    }

    fn add(&mut self, kind: Kind, number: f64) {
        self.entries.push([f64::from(kind as u8), number]);
    }

    fn add_text(&mut self, text: &str) {
        // The same count as `encode_utf16` gives, without decoding each character.
        let units = |byte: &u8| match byte {
            0x80..0xc0 => 0,
            0xf0.. => 2,
            _ => 1_u32,
        };
        self.add(Kind::Text, text.as_bytes().iter().map(units).sum::<u32>().into());
        self.text.push_str(text);
    }

    fn add_integer(&mut self, size: f64) -> Result {
        if size.abs() > limits::INTEGER as f64 {
            return Err(fmt::Error);
        }
        self.add(Kind::Number, size);
        Ok(())
    }

    /// A variant with content is an object with its name as the one key.
    fn add_variant(&mut self, name: &str) -> &mut Self {
        self.add(Kind::Map, 1.0);
        self.add_text(name);
        self
    }

    fn open(&mut self, kind: Kind) -> Parts<'_> {
        self.add(kind, 0.0);
        Parts { entry: self.entries.len() - 1, first_key: self.keys.len(), packer: self }
    }
}

/// A list or an object that is being packed.
struct Parts<'a> {
    packer: &'a mut Packer,
    /// The index of its entry.
    entry: usize,
    /// Where its own keys start, if it is a struct.
    first_key: usize,
}

impl Parts<'_> {
    fn count_one(&mut self) -> &mut Packer {
        self.packer.entries[self.entry][1] += 1.0;
        self.packer
    }

    fn add_key(&mut self, key: &'static str) -> &mut Packer {
        self.packer.keys.push(key);
        self.packer
    }

    fn close_struct(self) {
        let Packer { entries, keys, .. } = self.packer;
        let shape = SHAPES.with_borrow_mut(|shapes| shapes.index_of(&keys[self.first_key..]));
        entries[self.entry][1] = shape as f64;
        keys.truncate(self.first_key);
    }
}

/// serde takes `fmt::Error` for an error that says nothing more.
type Result<T = ()> = std::result::Result<T, fmt::Error>;

/// The methods of a serialiser for values with no parts.
macro_rules! scalars {
    ($packer:ident: $($method:ident($($name:tt: $type:ty),*) => $add:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result {
            let $packer = self;
            $add;
            Ok(())
        }
    )*};
}

impl<'a> Serializer for &'a mut Packer {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    scalars! { packer:
        serialize_none() => packer.add(Kind::Null, 0.0);
        serialize_unit() => packer.add(Kind::Null, 0.0);
        serialize_unit_struct(_: &str) => packer.add(Kind::Null, 0.0);
        serialize_bool(truth: bool) => packer.add(Kind::Boolean, truth.into());
        serialize_i8(size: i8) => packer.add(Kind::Number, size.into());
        serialize_i16(size: i16) => packer.add(Kind::Number, size.into());
        serialize_i32(size: i32) => packer.add(Kind::Number, size.into());
        serialize_i64(size: i64) => packer.add_integer(size as f64)?;
        serialize_u8(size: u8) => packer.add(Kind::Number, size.into());
        serialize_u16(size: u16) => packer.add(Kind::Number, size.into());
        serialize_u32(size: u32) => packer.add(Kind::Number, size.into());
        serialize_u64(size: u64) => packer.add_integer(size as f64)?;
        serialize_f32(size: f32) => packer.add(Kind::Number, size.into());
        serialize_f64(size: f64) => packer.add(Kind::Number, size);
        serialize_char(letter: char) => packer.add_text(&letter.to_string());
        serialize_str(text: &str) => packer.add_text(text);
        serialize_unit_variant(_: &str, _: u32, name: &str) => packer.add_text(name);
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result {
        value.serialize(self.add_variant(name))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>> {
        Ok(self.open(Kind::List))
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>> {
        Ok(self.open(Kind::List))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'a>> {
        Ok(self.open(Kind::List))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Parts<'a>> {
        Ok(self.add_variant(name).open(Kind::List))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>> {
        Ok(self.open(Kind::Map))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'a>> {
        Ok(self.open(Kind::Struct))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Parts<'a>> {
        Ok(self.add_variant(name).open(Kind::Struct))
    }
}

/// serde has a trait for each sort of list.
macro_rules! lists {
    ($($sort:ident $method:ident,)*) => {$(
        impl ser::$sort for Parts<'_> {
            type Ok = ();
            type Error = fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result {
                item.serialize(self.count_one())
            }

            fn end(self) -> Result {
                Ok(())
            }
        }
    )*};
}

lists! {
    SerializeSeq serialize_element,
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
}

macro_rules! structs {
    ($($sort:ident)*) => {$(
        impl ser::$sort for Parts<'_> {
            type Ok = ();
            type Error = fmt::Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result {
                value.serialize(self.add_key(key))
            }

            fn end(self) -> Result {
                self.close_struct();
                Ok(())
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Parts<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        key.serialize(self.count_one())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        value.serialize(&mut *self.packer)
    }

    fn end(self) -> Result {
        Ok(())
    }
}
