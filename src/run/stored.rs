//! Reading stored state from JSON.
//!
//! This does what `serde_json::from_value` does, which would add a tenth to the download with its error
//! messages and its matching of names. Here fields and variants go by their index, and there is one error.

use std::fmt;

use serde::{
    de::{
        self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
        SeqAccess, VariantAccess, Visitor,
    },
    forward_to_deserialize_any,
};

use crate::json::{Map, Value};

/// A value of the type `T`, if the JSON is one.
pub(super) fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(Stored(value)).ok()
}

#[derive(Debug)]
struct Corrupt;

impl de::Error for Corrupt {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl fmt::Display for Corrupt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("corrupt")
    }
}

impl std::error::Error for Corrupt {}

#[derive(Clone, Copy)]
struct Stored<'a>(&'a Value);

macro_rules! unsigned {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
            visitor.visit_u64(self.0.as_u64().ok_or(Corrupt)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Stored<'_> {
    type Error = Corrupt;

    forward_to_deserialize_any!(i8 i16 i32 i64 u8 u16 f32 f64 char bytes byte_buf unit unit_struct);
    forward_to_deserialize_any!(tuple tuple_struct identifier ignored_any);
    unsigned!(deserialize_u32 deserialize_u64);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Number(size) => match (size.as_i64(), size.as_u64()) {
                (Some(whole), _) => visitor.visit_i64(whole),
                (_, Some(whole)) => visitor.visit_u64(whole),
                _ => visitor.visit_f64(size.as_f64().ok_or(Corrupt)?),
            },
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        visitor.visit_bool(self.0.as_bool().ok_or(Corrupt)?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        visitor.visit_str(self.0.as_str().ok_or(Corrupt)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        visitor.visit_seq(Items(self.0.as_array().ok_or(Corrupt)?.iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Corrupt> {
        visitor.visit_map(Entries(self.0.as_object().ok_or(Corrupt)?.iter(), self))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Corrupt> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Corrupt> {
        let object = self.0.as_object().ok_or(Corrupt)?;
        visitor.visit_map(Members { names: fields.iter().enumerate(), object, value: self })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Corrupt> {
        visitor.visit_enum(self.variant(variants).ok_or(Corrupt)?)
    }
}

impl<'a> Stored<'a> {
    /// A variant is its name, or an object with that one key.
    fn variant(self, variants: &[&str]) -> Option<Variant<'a>> {
        let index =
            variants.iter().position(|name| self.0.as_str() == Some(name) || self.0.get(name).is_some())?;
        Some(Variant(index as u64, Stored(&self.0[variants[index]])))
    }
}

/// The fields of a struct that are left. Those that the object lacks are passed over, and get their defaults.
struct Members<'a> {
    names: std::iter::Enumerate<std::slice::Iter<'static, &'static str>>,
    object: &'a Map,
    /// The value of the last field.
    value: Stored<'a>,
}

impl Members<'_> {
    fn next_index(&mut self) -> Option<u64> {
        let (index, value) = self.names.find_map(|(index, name)| Some((index, self.object.get(*name)?)))?;
        self.value = Stored(value);
        Some(index as u64)
    }
}

impl<'de> MapAccess<'de> for Members<'_> {
    type Error = Corrupt;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Corrupt> {
        self.next_index().map(|index| seed.deserialize(index.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Corrupt> {
        seed.deserialize(self.value)
    }
}

struct Items<'a>(std::slice::Iter<'a, Value>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Corrupt;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Corrupt> {
        self.0.next().map(|item| seed.deserialize(Stored(item))).transpose()
    }
}

/// The entries that are left, and the value of the last key.
struct Entries<'a>(serde_json::map::Iter<'a>, Stored<'a>);

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Corrupt;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Corrupt> {
        let Some((key, value)) = self.0.next() else { return Ok(None) };
        self.1 = Stored(value);
        seed.deserialize(key.as_str().into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Corrupt> {
        seed.deserialize(self.1)
    }
}

/// A variant's index, and its content.
struct Variant<'a>(u64, Stored<'a>);

impl<'de, 'a> EnumAccess<'de> for Variant<'a> {
    type Error = Corrupt;
    type Variant = Stored<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Stored<'a>), Corrupt> {
        Ok((seed.deserialize(self.0.into_deserializer())?, self.1))
    }
}

impl<'de> VariantAccess<'de> for Stored<'_> {
    type Error = Corrupt;

    fn unit_variant(self) -> Result<(), Corrupt> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Corrupt> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Corrupt> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Corrupt> {
        self.deserialize_struct("", fields, visitor)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    #[derive(Debug, PartialEq, Deserialize)]
    struct Sample {
        #[serde(default = "seven")]
        added: u32,
        needed: bool,
    }

    fn seven() -> u32 {
        7
    }

    #[test]
    fn an_absent_field_has_its_default_or_is_an_error() {
        assert_eq!(super::read(&json!({ "needed": true })), Some(Sample { added: 7, needed: true }));
        assert_eq!(super::read::<Sample>(&json!({ "added": 1 })), None);
    }
}
