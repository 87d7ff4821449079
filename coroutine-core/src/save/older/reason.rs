//! Reads a plain state, within the limit of nesting, and keeps the reason why it was refused.
//!
//! A `Deserialize` gives its reason as text, but the error then passes out through the format, and
//! some formats keep no text: postcard's says only that there was an error. So each part of the
//! conversation with the format is wrapped, and the first error to come by is written down.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt::{self, Display};

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use crate::private::encoding::{self, MAX_NESTING};

pub(in crate::save) type Plain<'a, 'de> = &'a mut dyn erased_serde::Deserializer<'de>;

/// Reads a `T`, or says why not in the words of whoever refused first.
pub(in crate::save) fn read_plain<'de, T: Deserialize<'de>>(
    from: Plain<'_, 'de>,
) -> Result<T, String> {
    let first = FirstError::default();
    T::deserialize(first.watch(from)).map_err(|error| {
        // A format that keeps the text may have added a position to it.
        let told = error.to_string();
        let lost = first.0.take().filter(|seen| !told.contains(seen));
        lost.unwrap_or(told)
    })
}

/// The second field counts the lists, maps and variants that are open.
#[derive(Default)]
struct FirstError(RefCell<Option<String>>, Cell<usize>);

impl FirstError {
    fn watch<T>(&self, inner: T) -> Watched<'_, T> {
        Watched(inner, self)
    }

    fn note<T, E: Display>(&self, result: Result<T, E>) -> Result<T, E> {
        if let Err(error) = &result {
            self.0.borrow_mut().get_or_insert_with(|| error.to_string());
        }
        result
    }
}

/// A deserializer, visitor, seed or accessor that wraps whatever it hands on.
struct Watched<'a, T>(T, &'a FirstError);

/// Writes methods whose last parameter is a visitor.
macro_rules! pass_visitor {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$method($($name,)* self.1.watch(visitor))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Watched<'_, D> {
    type Error = D::Error;

    pass_visitor! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! visit_values {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.1.note(self.0.$method($($value)?))
        }
    )*};
}

macro_rules! visit_nested {
    ($($method:ident($access:ident) $levels:literal)*) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            let outer = self.1.1.replace(self.1.1.get() + $levels);
            let value = match self.1.1.get() > MAX_NESTING {
                true => Err(Error::custom(encoding::Error::too_deep())),
                false => self.0.$method(self.1.watch(access)),
            };
            self.1.1.set(outer);
            self.1.note(value)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Watched<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    visit_values! {
        visit_none() visit_unit() visit_bool(v: bool) visit_char(v: char)
        visit_i8(v: i8) visit_i16(v: i16) visit_i32(v: i32) visit_i64(v: i64) visit_i128(v: i128)
        visit_u8(v: u8) visit_u16(v: u16) visit_u32(v: u32) visit_u64(v: u64) visit_u128(v: u128)
        visit_f32(v: f32) visit_f64(v: f64)
        visit_str(v: &str) visit_borrowed_str(v: &'de str) visit_string(v: String)
        visit_bytes(v: &[u8]) visit_borrowed_bytes(v: &'de [u8]) visit_byte_buf(v: Vec<u8>)
    }

    visit_nested! {
        visit_some(Deserializer) 0 visit_newtype_struct(Deserializer) 0
        visit_seq(SeqAccess) 1 visit_map(MapAccess) 1 visit_enum(EnumAccess) 1
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Watched<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.1.note(self.0.deserialize(self.1.watch(from)))
    }
}

/// Writes the methods of a sequence or map, each of which takes a seed.
macro_rules! pass_seed {
    ($($method:ident -> $value:ty;)*) => {
        $(fn $method<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<$value, A::Error> {
            self.0.$method(self.1.watch(seed))
        })*

        fn size_hint(&self) -> Option<usize> {
            self.0.size_hint()
        }
    };
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Watched<'_, A> {
    type Error = A::Error;

    pass_seed!(next_element_seed -> Option<S::Value>;);
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Watched<'_, A> {
    type Error = A::Error;

    pass_seed!(next_key_seed -> Option<S::Value>; next_value_seed -> S::Value;);
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Watched<'a, A> {
    type Error = A::Error;
    type Variant = Watched<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, variant) = self.0.variant_seed(self.1.watch(seed))?;
        Ok((name, self.1.watch(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Watched<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(self.1.watch(seed))
    }

    pass_visitor!(tuple_variant(len: usize) struct_variant(fields: &'static [&'static str]));
}
