//! Packs a value.

use core::any::TypeId;
use core::fmt::{self, Display, Write};

use serde::ser::{self, Serialize, Serializer};

use super::bytes::{Error, Output, tag};
use super::{Decoder, Packing};

/// Swaps the values of some types for others, wherever they are in what is packed.
pub(crate) trait Substitute {
    fn swaps(&self, ty: TypeId) -> bool;

    /// Reads a value of that type, and writes its substitute.
    fn swap(&mut self, ty: TypeId, old: Decoder<'_>, new: &mut Encoder<'_>) -> Written;
}

#[derive(Default)]
pub(crate) struct Encoder<'a> {
    pub(super) output: Output,
    pub(super) is_text: bool,
    substitute: Option<&'a mut dyn Substitute>,
}

type Written = Result<(), Error>;

impl<'a> Encoder<'a> {
    pub(crate) fn substituting(substitute: &'a mut dyn Substitute) -> Self {
        Self {
            substitute: Some(substitute),
            ..Self::default()
        }
    }

    /// Forgets what it has packed. Types such as addresses take their form for text if they will be spelled.
    pub(crate) fn restart(&mut self, packing: Packing) {
        self.output.0.clear();
        // Most states fit.
        self.output.0.reserve(256);
        self.is_text = packing == Packing::Spelled;
    }

    pub(crate) fn decoder(&self) -> Decoder<'_> {
        Decoder::new(&self.output.0, self.is_text)
    }

    #[inline]
    pub(crate) fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let start = self.output.0.len();
        value.serialize(&mut *self)?;
        match self.substitute {
            None => Ok(()),
            Some(_) => self.swap(typeid::of::<T>(), start),
        }
    }

    fn swap(&mut self, ty: TypeId, start: usize) -> Written {
        let Some(substitute) = self.substitute.as_mut().filter(|it| it.swaps(ty)) else {
            return Ok(());
        };
        let mut new = Encoder::default();
        substitute.swap(ty, Decoder::new(&self.output.0[start..], false), &mut new)?;
        self.output.0.splice(start.., new.output.0);
        Ok(())
    }

    #[inline]
    fn name(&mut self, name: &str) {
        self.output.sized(tag::TEXT, name.as_bytes());
    }

    /// Begins the map from the name of a variant to its content.
    #[inline]
    fn variant(&mut self, name: &str) -> usize {
        let start = self.output.open(tag::MAP);
        self.name(name);
        start
    }

    #[inline]
    fn compound(&mut self, tag: u8, variant: Option<&str>) -> Result<Compound<'_, 'a>, Error> {
        Ok(Compound {
            variant: variant.map(|name| self.variant(name)),
            start: self.output.open(tag),
            encoder: self,
        })
    }
}

pub(crate) struct Compound<'e, 'a> {
    encoder: &'e mut Encoder<'a>,
    variant: Option<usize>,
    start: usize,
}

macro_rules! scalars {
    ($this:ident, $value:ident; $($($method:ident($type:ty))+ => $write:expr;)*) => {$($(
        #[inline]
        fn $method(self, $value: $type) -> Written {
            let $this = self;
            $write;
            Ok(())
        }
    )+)*};
}

macro_rules! openers {
    ($($method:ident($($name:tt: $type:ty),*) => $tag:ident, $variant:expr;)*) => {$(
        #[inline]
        fn $method(self, $($name: $type),*) -> Result<Compound<'e, 'a>, Error> {
            self.compound(tag::$tag, $variant)
        }
    )*};
}

impl<'e, 'a> Serializer for &'e mut Encoder<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'e, 'a>;
    type SerializeTuple = Compound<'e, 'a>;
    type SerializeTupleStruct = Compound<'e, 'a>;
    type SerializeTupleVariant = Compound<'e, 'a>;
    type SerializeMap = Compound<'e, 'a>;
    type SerializeStruct = Compound<'e, 'a>;
    type SerializeStructVariant = Compound<'e, 'a>;

    scalars! { this, value;
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
            => this.output.integer(value.into());
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
            => this.output.natural(value.into());
        serialize_i128(i128) => this.output.integer(value);
        serialize_u128(u128) => this.output.natural(value);
        serialize_bool(bool) => this.output.0.push(if value { tag::TRUE } else { tag::FALSE });
        serialize_f32(f32) => this.output.fixed(tag::F32, &value.to_le_bytes());
        serialize_f64(f64) => this.output.fixed(tag::F64, &value.to_le_bytes());
        serialize_char(char) => this.name(value.encode_utf8(&mut [0; 4]));
        serialize_str(&str) => this.name(value);
        serialize_bytes(&[u8]) => this.output.sized(tag::BYTES, value);
    }

    openers! {
        serialize_seq(_: Option<usize>) => LIST, None;
        serialize_tuple(_: usize) => LIST, None;
        serialize_tuple_struct(_: &'static str, _: usize) => LIST, None;
        serialize_tuple_variant(_: &'static str, _: u32, name: &'static str, _: usize) => LIST, Some(name);
        serialize_map(_: Option<usize>) => MAP, None;
        serialize_struct(_: &'static str, _: usize) => MAP, None;
        serialize_struct_variant(_: &'static str, _: u32, name: &'static str, _: usize) => MAP, Some(name);
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.output.0.push(tag::NULL);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        let start = self.output.0.len();
        self.value(value).map(|()| self.output.wrap_in_some(start))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Written {
        self.value(value)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Written {
        self.serialize_str(name)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Written {
        let start = self.variant(name);
        self.value(value).map(|()| self.output.close(start))
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Written {
        let start = self.output.open(tag::TEXT);
        write!(self.output, "{value}").map_err(Error::new)?;
        self.output.close(start);
        Ok(())
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_text
    }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

macro_rules! compounds {
    ($($trait:ident $($method:ident($($key:ident)?))+;)*) => {$(
        impl ser::$trait for Compound<'_, '_> {
            type Ok = ();
            type Error = Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Written {
                $(self.encoder.name($key);)?
                self.encoder.value(value)
            })+

            #[inline]
            fn end(self) -> Written {
                self.encoder.output.close(self.start);
                if let Some(start) = self.variant {
                    self.encoder.output.close(start);
                }
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq serialize_element();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeMap serialize_key() serialize_value();
    SerializeStruct serialize_field(key);
    SerializeStructVariant serialize_field(key);
}
