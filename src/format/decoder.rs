//! Reads postcard with a sticky error, which makes the code that serde derives a fraction of its usual size.
//!
//! With postcard's own deserializer, every field of every type has an error path that drops the fields before it.
//! Here a value that postcard cannot read sets a flag and becomes its default, so those paths compile to nothing.

use postcard::de_flavors::Slice;
use serde::de::{self, Deserialize, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use std::fmt;

/// The value, if `bytes` is exactly one valid `T`. It cannot contain a map, or a type that no stored value has.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut decoder = Decoder { input: postcard::Deserializer::from_bytes(bytes), has_failed: false };
    let value = T::deserialize(&mut decoder).ok()?;
    (!decoder.has_failed && decoder.input.finalize().is_ok_and(<[u8]>::is_empty)).then_some(value)
}

struct Decoder<'de> {
    input: postcard::Deserializer<'de, Slice<'de>>,
    has_failed: bool,
}

impl<'de> Decoder<'de> {
    #[inline(never)]
    fn read_value<T: Deserialize<'de> + Default>(&mut self) -> T {
        T::deserialize(&mut self.input).inspect_err(|_| self.has_failed = true).unwrap_or_default()
    }
}

/// A type refused a value, such as an unknown variant index.
#[derive(Debug)]
struct InvalidValue;

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("invalid value")
    }
}

impl std::error::Error for InvalidValue {}

impl de::Error for InvalidValue {
    #[inline(always)]
    fn custom<T>(_: T) -> Self {
        Self
    }
}

type Result<T> = std::result::Result<T, InvalidValue>;

/// Defines each method as its expression of the decoder, the named arguments and the visitor.
macro_rules! define_methods {
    (|$decoder:ident, $visitor:ident| $($method:ident($($name:tt: $type:ty),*) => $body:expr;)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* $visitor: V) -> Result<V::Value> {
            let $decoder = self;
            $body
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Decoder<'de> {
    type Error = InvalidValue;

    define_methods! { |decoder, visitor|
        deserialize_bool() => visitor.visit_bool(decoder.read_value());
        deserialize_u8() => visitor.visit_u8(decoder.read_value());
        deserialize_i8() => visitor.visit_i8(decoder.read_value());
        deserialize_u16() => visitor.visit_u16(decoder.read_value());
        deserialize_i16() => visitor.visit_i16(decoder.read_value());
        deserialize_u32() => visitor.visit_u32(decoder.read_value());
        deserialize_i32() => visitor.visit_i32(decoder.read_value());
        deserialize_u64() => visitor.visit_u64(decoder.read_value());
        deserialize_f32() => visitor.visit_f32(decoder.read_value());
        deserialize_f64() => visitor.visit_f64(decoder.read_value());
        deserialize_bytes() => visitor.visit_borrowed_bytes(decoder.read_value());
        deserialize_string() => visitor.visit_str(decoder.read_value());
        deserialize_option() => if decoder.read_value() { visitor.visit_some(decoder) } else { visitor.visit_none() };
        deserialize_seq() => visitor.visit_seq(Elements { remaining_count: decoder.read_value(), decoder });
        deserialize_tuple(_: usize) => visitor.visit_seq(decoder);
        deserialize_struct(_: &str, _: &[&str]) => visitor.visit_seq(decoder);
        deserialize_newtype_struct(_: &str) => visitor.visit_newtype_struct(decoder);
        deserialize_enum(_: &str, _: &[&str]) => visitor.visit_enum(decoder);
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        const { panic!("the decoder does not support this type") }
    }

    serde::forward_to_deserialize_any! {
        i64 char str byte_buf unit unit_struct tuple_struct map identifier ignored_any
    }
}

/// The fields of a struct or a tuple. Its visitor knows how many there are.
impl<'de> de::SeqAccess<'de> for Decoder<'de> {
    type Error = InvalidValue;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        seed.deserialize(self).map(Some)
    }

    #[inline(always)]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        T::deserialize(self).map(Some)
    }
}

/// The elements of a vector. They end at the first failure, so a false length allocates nothing.
struct Elements<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    remaining_count: u32,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, 'de> {
    type Error = InvalidValue;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.remaining_count == 0 || self.decoder.has_failed {
            return Ok(None);
        }
        self.remaining_count -= 1;
        self.decoder.next_element_seed(seed)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Decoder<'de> {
    type Error = InvalidValue;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        Ok((seed.deserialize(self.read_value::<u32>().into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Decoder<'de> {
    type Error = InvalidValue;

    define_methods! { |decoder, visitor|
        tuple_variant(_: usize) => visitor.visit_seq(decoder);
        struct_variant(_: &[&str]) => visitor.visit_seq(decoder);
    }

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::decode;
    use crate::testing::create_seeded_config;
    use proptest::{collection::vec, prelude::*};
    use serde::{Deserialize, Serialize};

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Variant {
        Unit,
        Newtype(Option<i32>),
        Tuple(bool, i8),
        Struct { name: String, values: Vec<u64> },
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn decoding_agrees_with_postcard_on_edited_and_truncated_bytes(
            (name, values, number) in (".{0,4}", vec(any::<u64>(), 0..3), any::<Option<i32>>()),
            edits in vec((any::<prop::sample::Index>(), prop_oneof![0..4u8, any::<u8>()]), 0..3),
        ) {
            let variants =
                vec![Variant::Unit, Variant::Newtype(number), Variant::Tuple(true, -1), Variant::Struct { name, values }];
            let mut bytes = postcard::to_vec(&variants).unwrap();
            prop_assert_eq!(decode(&bytes), Some(variants));
            edits.iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = *byte);
            bytes.push(0);
            for length in 0..=bytes.len() {
                let bytes = &bytes[..length];
                prop_assert_eq!(decode::<Vec<Variant>>(bytes), postcard::from_bytes_exact(bytes).ok());
            }
        }
    }

    #[test]
    fn a_false_length_ends_with_the_input() {
        assert_eq!(decode::<Vec<[f64; 32]>>(&postcard::to_vec(&u32::MAX).unwrap()), None);
    }
}
