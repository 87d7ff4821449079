//! Takes a value out of a tree.
//!
//! A `Deserialize` that was written for one format may know only that format's calls. So where the tree
//! fits what it asks for, it gets just that: a `u16` as a `u16`, and from a binary format a struct as a list.

use core::marker::PhantomData;

use serde::de::value::{BorrowedBytesDeserializer, BorrowedStrDeserializer};
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;

use super::bytes::{Input, Item, tag, text};
use super::encode::MAX_WRAPPERS;
use super::{Error, MAX_NESTING};

/// Where a tree has come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    Text,
    Binary,
    /// Format 1 or 2, in which JSON has made text of every key.
    OlderText,
    /// Format 1 or 2, in which types such as addresses have their form for binary formats.
    OlderBinary,
    /// It may be a struct's fields among others, as `flatten` writes them.
    Flattened,
}

/// The name of a newtype that asks for the next value unread. It gets a map from a [`Decoder::context`] to bytes.
pub(super) const UNREAD: &str = "$coroutine::Unread";

#[derive(Clone, Copy)]
pub(crate) struct Decoder<'de> {
    pub(super) input: Input<'de>,
    dialect: Dialect,
    /// How many lists and maps lie round the input.
    nesting: u16,
    /// The same for options and newtypes, of which a type can ask for any number without reading a byte.
    wrappers: u16,
}

impl<'de> Decoder<'de> {
    pub(super) fn new(bytes: &'de [u8], dialect: Dialect) -> Self {
        Self {
            input: Input(bytes),
            dialect,
            nesting: 0,
            wrappers: 0,
        }
    }

    /// All but the input, as a number that can pass through a visitor.
    fn context(self) -> u64 {
        (self.dialect as u64) << 32 | u64::from(self.nesting) << 16 | u64::from(self.wrappers)
    }

    pub(super) fn in_context(bytes: &'de [u8], context: u64) -> Self {
        use Dialect::{Binary, Flattened, OlderBinary, OlderText, Text};
        let dialects = [Text, Binary, OlderText, OlderBinary, Flattened];
        let dialect = dialects[(context >> 32) as usize % dialects.len()];
        Self {
            nesting: (context >> 16) as u16,
            wrappers: context as u16,
            ..Self::new(bytes, dialect)
        }
    }

    pub(crate) fn is_older(self) -> bool {
        matches!(self.dialect, Dialect::OlderText | Dialect::OlderBinary)
    }

    pub(crate) fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Reads a value that takes up all of the bytes.
    #[inline]
    pub(crate) fn value<T: Deserialize<'de>>(self) -> Result<T, Error> {
        self.seeded(PhantomData)
    }

    #[inline]
    pub(crate) fn seeded<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<S::Value, Error> {
        let value = seed.deserialize(&mut self)?;
        self.end().map(|()| value)
    }

    #[inline]
    pub(crate) fn end(self) -> Result<(), Error> {
        match self.input.0 {
            [] => Ok(()),
            _ => Err(Error::new("the value has more parts than its type")),
        }
    }

    /// The items of a list, for [`Self::part`].
    #[inline]
    pub(crate) fn list(mut self) -> Result<Self, Error> {
        match self.input.item()? {
            Item::List(content) => self.end().and_then(|()| self.inside(content)),
            _ => Err(Error::new("expected a list")),
        }
    }

    /// Takes the next value, unread.
    #[inline]
    pub(crate) fn part(&mut self) -> Result<Option<Self>, Error> {
        if self.input.0.is_empty() {
            return Ok(None);
        }
        let input = self.input.value()?;
        Ok(Some(Self { input, ..*self }))
    }

    /// The items of a list, as far as they can be read.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        let mut content = self.list().ok();
        core::iter::from_fn(move || content.as_mut()?.part().ok()?)
    }

    /// The entries of a map, as far as their keys are text.
    pub(crate) fn entries(mut self) -> impl Iterator<Item = (&'de str, Self)> {
        let mut content = match self.input.item() {
            Ok(Item::Map(content)) => self.inside(content).ok(),
            _ => None,
        };
        core::iter::from_fn(move || {
            let content = content.as_mut()?;
            Some((content.part().ok()??.value().ok()?, content.part().ok()??))
        })
    }

    /// Whether these fields, between dots, lead to a value of which no part is empty.
    pub(crate) fn is_filled_at(self, path: &str) -> bool {
        let field = |value: Self, name: &str| match name.parse() {
            Ok(position) => value.items().nth(position),
            Err(_) => Some(value.entries().find(|(key, _)| *key == name)?.1),
        };
        let value = path.split_terminator('.').try_fold(self, field);
        value.is_some_and(|value| value.input.is_filled())
    }

    #[inline]
    fn inside(self, input: Input<'de>) -> Result<Self, Error> {
        if usize::from(self.nesting) >= MAX_NESTING {
            return Err(Error::too_deep());
        }
        Ok(Self {
            input,
            nesting: self.nesting + 1,
            ..self
        })
    }

    #[inline]
    fn within<T>(
        self,
        input: Input<'de>,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut content = self.inside(input)?;
        let value = read(&mut content)?;
        content.end().map(|()| value)
    }

    #[inline]
    fn wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.wrappers >= MAX_WRAPPERS {
            return Err(Error::too_deep());
        }
        self.wrappers += 1;
        let value = read(self);
        self.wrappers -= 1;
        value
    }

    #[cold]
    fn parsed<T: core::str::FromStr>(self, key: &[u8]) -> Option<T> {
        let key = text(key)
            .ok()
            .filter(|_| self.dialect == Dialect::OlderText);
        key?.parse().ok()
    }

    fn visit<V: Visitor<'de>>(&mut self, item: Item<'de>, visitor: V) -> Result<V::Value, Error> {
        match item {
            Item::Null => visitor.visit_unit(),
            Item::Some => self.wrapped(|content| visitor.visit_some(content)),
            Item::Bool(value) => visitor.visit_bool(value),
            Item::Natural(number) => match number.try_into() {
                Ok(number) => visitor.visit_u64(number),
                Err(_) => visitor.visit_u128(number),
            },
            Item::Negative(number) => match number.try_into() {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_i128(number),
            },
            Item::F32(number) => visitor.visit_f32(number),
            Item::F64(number) => visitor.visit_f64(number),
            Item::Text(bytes) => visitor.visit_borrowed_str(text(bytes)?),
            Item::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Item::List(content) => self.within(content, |list| visitor.visit_seq(list)),
            Item::Map(content) => self.within(content, |map| visitor.visit_map(map)),
        }
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let item = self.input.item()?;
            let exact = match item {
                Item::Natural(number) => TryFrom::try_from(number).ok(),
                Item::Negative(number) => TryFrom::try_from(number).ok(),
                Item::Text(key) => self.parsed(key),
                _ => None,
            };
            match exact {
                Some(number) => visitor.$visit(number),
                None => self.visit(item, visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let item = self.input.item()?;
        self.visit(item, visitor)
    }

    forward_to_deserialize_any! {
        f32 f64 string bytes byte_buf unit unit_struct seq tuple tuple_struct map
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.input.item()? {
            Item::Bool(value) => visitor.visit_bool(value),
            Item::Text(key) if self.parsed::<bool>(key).is_some() => {
                visitor.visit_bool(key == b"true")
            }
            other => self.visit(other, visitor),
        }
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    integers! {
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.input.key() {
            Some(key) => visitor.visit_borrowed_str(text(key)?),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_char(<&str>::deserialize(self)?.parse().map_err(Error::new)?)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.input.0 {
            [tag::NULL, rest @ ..] => {
                self.input.0 = rest;
                visitor.visit_none()
            }
            [tag::SOME, rest @ ..] | rest => {
                self.input.0 = rest;
                self.wrapped(|content| visitor.visit_some(content))
            }
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name == UNREAD {
            let bytes = BorrowedBytesDeserializer::new(self.input.value()?.0);
            let entry = core::iter::once((self.context(), bytes));
            return visitor.visit_map(de::value::MapDeserializer::new(entry));
        }
        self.wrapped(|content| visitor.visit_newtype_struct(content))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let is_binary = matches!(self.dialect, Dialect::Binary | Dialect::OlderBinary);
        match self.input.item()? {
            Item::Map(content) if is_binary && has_just(content, fields) => {
                self.within(content, |map| visitor.visit_seq(Fields(map)))
            }
            Item::Map(content) if self.dialect == Dialect::Flattened => {
                self.within(content, |map| visitor.visit_map(Only(map, fields)))
            }
            other => self.visit(other, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.input.item()? {
            Item::Text(name) => {
                let content = &mut Decoder::new(&[tag::NULL], self.dialect);
                visitor.visit_enum(Variant(Name(text(name)?, variants), content))
            }
            Item::Map(content) => self.within(content, |map| {
                let name = Name(Deserialize::deserialize(&mut *map)?, variants);
                visitor.visit_enum(Variant(name, map))
            }),
            other => self.visit(other, visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.input.value()?;
        visitor.visit_unit()
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.dialect != Dialect::OlderBinary
    }
}

impl<'de> IntoDeserializer<'de, Error> for &mut Decoder<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Whether these are the keys of the map, in this order.
fn has_just(mut map: Input<'_>, fields: &[&str]) -> bool {
    let mut is_next = |field: &&str| map.key() == Some(field.as_bytes()) && map.value().is_ok();
    fields.iter().all(&mut is_next) && map.0.is_empty()
}

impl<'de> SeqAccess<'de> for Decoder<'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        match self.input.0 {
            [] => Ok(None),
            _ => seed.deserialize(self).map(Some),
        }
    }
}

impl<'de> MapAccess<'de> for Decoder<'de> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next_element_seed(seed)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }
}

/// The values of a map.
struct Fields<'a, 'de>(&'a mut Decoder<'de>);

impl<'de> SeqAccess<'de> for Fields<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.0.input.key();
        self.0.next_element_seed(seed)
    }
}

/// The entries of a map that have one of these keys.
struct Only<'a, 'de>(&'a mut Decoder<'de>, &'static [&'static str]);

impl<'de> MapAccess<'de> for Only<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        while let Some(key) = self.0.part()? {
            if key.value().is_ok_and(|key| self.1.contains(&key)) {
                return key.seeded(seed).map(Some);
            }
            self.0.input.value()?;
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.0.next_value_seed(seed)
    }
}

/// The name of a variant, and those of all.
struct Name<'de>(&'de str, &'static [&'static str]);

impl<'de> Deserializer<'de> for Name<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        BorrowedStrDeserializer::new(self.0).deserialize_any(visitor)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let index = (0_u32..).zip(self.1).find(|(_, name)| **name == self.0);
        let (index, _) = index.ok_or_else(|| de::Error::unknown_variant(self.0, self.1))?;
        index.into_deserializer().deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct Variant<'a, 'de>(Name<'de>, &'a mut Decoder<'de>);

impl<'a, 'de> EnumAccess<'de> for Variant<'a, 'de> {
    type Error = Error;
    type Variant = &'a mut Decoder<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Error> {
        Ok((seed.deserialize(self.0)?, self.1))
    }
}

impl<'de> VariantAccess<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
