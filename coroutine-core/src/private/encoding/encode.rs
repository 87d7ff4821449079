//! Puts a value into a tree, in one pass.
//!
//! Each part is shown to a [`Substitute`] as soon as it is written, which is how ids are mapped.

use core::any::type_name;
use core::fmt::{self, Display, Write};

use serde::ser::{self, Serialize, Serializer};

use super::bytes::{Input, Output, tag};
use super::{Decoder, Dialect, Error, MAX_NESTING, Tree};

/// How many options and newtypes can lie round a value. They take stack, but mostly no room in a tree.
pub(super) const MAX_WRAPPERS: u16 = 2 * MAX_NESTING as u16;

/// Sees each part of what is encoded, innermost first, and may swap it for another.
pub(crate) trait Substitute {
    /// `ty` is the name of the type that serde has handed over.
    fn substitute(&mut self, ty: &'static str, part: Part<'_>) -> Result<Option<Tree>, Error>;
}

/// A value that has just been encoded.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub value: Decoder<'a>,
    /// The name that it gave itself, as structs and enums do.
    pub name: Option<&'static str>,
    /// The type of the last number or text in it.
    pub scalar: &'static str,
}

impl Part<'_> {
    /// Whether both are lists, both maps, or both the same type of number or text.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self.value.input.0, other.value.input.0) {
            ([tag @ (tag::LIST..=tag::ORDERED), ..], [other, ..])
            | ([other, ..], [tag @ (tag::LIST..=tag::ORDERED), ..]) => tag == other,
            _ => self.scalar == other.scalar,
        }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.value.input.0 == other.value.input.0
    }
}

#[derive(Default)]
pub(crate) struct Encoder<'a> {
    output: Output,
    substitute: Option<&'a mut dyn Substitute>,
    nesting: usize,
    wrappers: u16,
    /// These two are for the [`Part`] that has been written last.
    name: Option<&'static str>,
    scalar: &'static str,
}

type Written = Result<(), Error>;

impl<'a> Encoder<'a> {
    pub(crate) fn substituting(substitute: &'a mut dyn Substitute) -> Self {
        Self {
            substitute: Some(substitute),
            ..Self::default()
        }
    }

    pub(crate) fn finish(self) -> Tree {
        let (bytes, dialect) = (self.output.0, Dialect::Text);
        Tree { bytes, dialect }
    }

    /// The one value that it holds.
    pub(crate) fn part(&self) -> Part<'_> {
        Part {
            value: Decoder::new(&self.output.0, Dialect::Text),
            name: self.name,
            scalar: self.scalar,
        }
    }

    #[inline]
    pub(crate) fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let start = self.output.0.len();
        value.serialize(&mut *self)?;
        match self.substitute {
            None => Ok(()),
            Some(_) => self.swap(type_name::<T>(), start),
        }
    }

    /// Writes a list, whose items `fill` adds.
    #[cfg(feature = "scheduler")]
    #[inline]
    pub(crate) fn list<E>(
        &mut self,
        fill: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.nesting += 1;
        let start = self.output.open(tag::LIST);
        fill(self).map(|()| self.close(start))
    }

    #[inline(never)]
    fn swap(&mut self, ty: &'static str, start: usize) -> Written {
        let part = Part {
            value: Decoder::new(&self.output.0[start..], Dialect::Text),
            name: self.name,
            scalar: self.scalar,
        };
        if let Some(substitute) = &mut self.substitute
            && let Some(new) = substitute.substitute(ty, part)?
        {
            self.output.0.splice(start.., new.bytes);
        }
        Ok(())
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.output.sized(tag::TEXT, text.as_bytes());
    }

    #[inline]
    fn open(&mut self, tag: u8) -> Result<usize, Error> {
        if self.nesting >= MAX_NESTING {
            return Err(Error::too_deep());
        }
        self.nesting += 1;
        Ok(self.output.open(tag))
    }

    #[inline]
    fn close(&mut self, start: usize) {
        self.nesting -= 1;
        self.output.close(start);
    }

    /// Begins the map from the name of a variant to its content.
    #[inline]
    fn variant(&mut self, name: &str) -> Result<usize, Error> {
        let start = self.open(tag::MAP)?;
        self.text(name);
        Ok(start)
    }

    #[inline]
    fn wrapped<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        if self.wrappers >= MAX_WRAPPERS {
            return Err(Error::too_deep());
        }
        self.wrappers += 1;
        self.value(value)?;
        (self.wrappers, self.name) = (self.wrappers - 1, Some(name));
        Ok(())
    }

    #[inline]
    fn compound(
        &mut self,
        tag: u8,
        name: Option<&'static str>,
        variant: Option<&str>,
    ) -> Result<Compound<'_, 'a>, Error> {
        Ok(Compound {
            variant: variant.map(|name| self.variant(name)).transpose()?,
            start: self.open(tag)?,
            key: 0,
            name,
            encoder: self,
        })
    }
}

pub(crate) struct Compound<'e, 'a> {
    encoder: &'e mut Encoder<'a>,
    name: Option<&'static str>,
    variant: Option<usize>,
    start: usize,
    /// In a map, where the last key begins.
    key: usize,
}

impl Compound<'_, '_> {
    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Written {
        self.encoder.text(key);
        self.encoder.value(value).map_err(|error| error.under(key))
    }

    #[cold]
    fn under_last_key(&self, error: Error) -> Error {
        let key = Input(&self.encoder.output.0[self.key..]).key();
        match key.map(str::from_utf8) {
            Some(Ok(key)) => error.under(key),
            _ => error,
        }
    }

    #[inline]
    fn finish(self) -> Written {
        self.encoder.close(self.start);
        if let Some(start) = self.variant {
            self.encoder.close(start);
        }
        self.encoder.name = self.name;
        Ok(())
    }
}

macro_rules! scalars {
    ($this:ident, $value:ident; $($($method:ident($type:ty))+ => $write:expr;)*) => {$($(
        #[inline]
        fn $method(self, $value: $type) -> Written {
            let $this = self;
            $write;
            ($this.name, $this.scalar) = (None, stringify!($type));
            Ok(())
        }
    )+)*};
}

macro_rules! openers {
    ($($method:ident($($name:tt: $type:ty),*) => $tag:ident, $own:expr, $variant:expr;)*) => {$(
        #[inline]
        fn $method(self, $($name: $type),*) -> Result<Compound<'e, 'a>, Error> {
            self.compound(tag::$tag, $own, $variant)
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
        serialize_bool(bool) => this.output.boolean(value);
        serialize_f32(f32) => this.output.fixed(tag::F32, &value.to_le_bytes());
        serialize_f64(f64) => this.output.fixed(tag::F64, &value.to_le_bytes());
        serialize_char(char) => this.text(value.encode_utf8(&mut [0; 4]));
        serialize_str(&str) => this.text(value);
        serialize_bytes(&[u8]) => this.output.sized(tag::BYTES, value);
    }

    openers! {
        serialize_seq(_: Option<usize>) => LIST, None, None;
        serialize_tuple(_: usize) => LIST, None, None;
        serialize_tuple_struct(name: &'static str, _: usize) => LIST, Some(name), None;
        serialize_tuple_variant(name: &'static str, _: u32, variant: &'static str, _: usize)
            => LIST, Some(name), Some(variant);
        serialize_map(_: Option<usize>) => MAP, None, None;
        serialize_struct(name: &'static str, _: usize) => MAP, Some(name), None;
        serialize_struct_variant(name: &'static str, _: u32, variant: &'static str, _: usize)
            => MAP, Some(name), Some(variant);
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.serialize_unit_struct("()")
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.serialize_unit_struct("Option")
    }

    #[inline]
    fn serialize_unit_struct(self, name: &'static str) -> Written {
        self.output.0.push(tag::NULL);
        self.name = Some(name);
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        let start = self.output.0.len();
        self.wrapped("Option", value)?;
        self.output.wrap_in_some(start);
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Written {
        self.wrapped(name, value)
    }

    #[inline]
    fn serialize_unit_variant(self, name: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_str(variant)?;
        self.name = Some(name);
        Ok(())
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        let start = self.variant(variant)?;
        self.value(value)?;
        self.close(start);
        self.name = Some(name);
        Ok(())
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Written {
        let kind = type_name::<I>().split('<').next().unwrap_or_default();
        let has_own_order = kind.ends_with("BTreeMap") || kind.ends_with("HashMap");
        let mut map = self.compound(
            if has_own_order {
                tag::MAP
            } else {
                tag::ORDERED
            },
            None,
            None,
        )?;
        (entries.into_iter()).try_for_each(|(key, value)| {
            ser::SerializeMap::serialize_entry(&mut map, &key, &value)
        })?;
        map.finish()
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Written {
        let start = self.output.open(tag::TEXT);
        write!(self.output, "{value}").map_err(Error::new)?;
        self.output.close(start);
        (self.name, self.scalar) = (None, stringify!(&str));
        Ok(())
    }

    /// Whatever carries the tree. The buffer behind serde's `flatten` and `untagged` says the same.
    #[inline]
    fn is_human_readable(&self) -> bool {
        true
    }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

macro_rules! compounds {
    ($($trait:ident $method:ident($($key:ident)?) => $write:ident $(.$inner:ident)?;)*) => {$(
        impl ser::$trait for Compound<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Written {
                self.$write $(.$inner)? ($($key,)? value)
            }

            #[inline]
            fn end(self) -> Written {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq serialize_element() => encoder.value;
    SerializeTuple serialize_element() => encoder.value;
    SerializeTupleStruct serialize_field() => encoder.value;
    SerializeTupleVariant serialize_field() => encoder.value;
    SerializeStruct serialize_field(key) => field;
    SerializeStructVariant serialize_field(key) => field;
}

impl ser::SerializeMap for Compound<'_, '_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        self.key = self.encoder.output.0.len();
        self.encoder.value(key)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let written = self.encoder.value(value);
        written.map_err(|error| self.under_last_key(error))
    }

    #[inline]
    fn end(self) -> Written {
        self.finish()
    }
}
