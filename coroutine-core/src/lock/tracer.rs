//! A deserializer that makes up whatever it is asked for.
//!
//! Where it could give several things, such as the variants of an enum, it notes a [`Point`], and gives the
//! first unless it has been told another.

use alloc::{
    boxed::Box,
    string::{String, ToString},
    vec::Vec,
};
use std::collections::BTreeMap;
use std::format;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

use super::{Copy, Shape};
use crate::private::encoding::Tree;
use crate::private::{Keys, tracing};

/// What to give at some points, by their paths.
pub(super) type Choices = BTreeMap<String, usize>;

/// The first two are tried everywhere, and the others where a type takes neither.
const TEXTS: [&str; 9] = [
    "text",
    "",
    "1",
    "127.0.0.1",
    "127.0.0.1:1",
    "::1",
    "00000000-0000-0000-0000-000000000001",
    "2000-01-01T00:00:00Z",
    "https://example.com/",
];

/// How often a type can lie inside others of its name before it is taken to be recursive. Generic types
/// share their names.
const MAX_OF_ONE_NAME: usize = 3;

pub(super) struct Point {
    pub path: String,
    pub chosen: usize,
    pub count: usize,
    /// How many of the choices each get a save.
    pub varied: usize,
    /// Whether real saves can hold each of those, so that a refusal leaves a gap.
    pub is_needed: bool,
}

#[derive(Default)]
pub(super) struct Trace {
    pub points: Vec<Point>,
    pub machines: Vec<&'static Keys>,
    /// The path of the innermost value that was refused, why, and the `function.local` that it is in.
    pub failed: Option<String>,
    pub reason: Option<String>,
    pub local: String,
    pub has_passed: bool,
}

pub(super) struct Tracer<'a> {
    choices: &'a Choices,
    examples: &'a BTreeMap<String, Vec<Shape>>,
    watched: &'a str,
    path: String,
    local: String,
    /// The machines that lie round the value, and the types that do inside the last of those.
    machines: Vec<&'static Keys>,
    names: Vec<&'static str>,
    /// Whether a recursive type has come round, so that there is nothing new to see.
    is_repeated: bool,
    trace: Trace,
}

impl<'a> Tracer<'a> {
    pub fn new(
        choices: &'a Choices,
        examples: &'a BTreeMap<String, Vec<Shape>>,
        watched: &'a str,
    ) -> Self {
        Self {
            choices,
            examples,
            watched,
            path: String::new(),
            local: String::new(),
            machines: Vec::new(),
            names: Vec::new(),
            is_repeated: false,
            trace: Trace::default(),
        }
    }

    pub fn run(&mut self, copy: Copy<'_>) -> Result<Tree, String> {
        let _tracing = tracing::Tracing::begin();
        let copy = |this: &mut Self| copy(&mut <dyn erased_serde::Deserializer<'_>>::erase(this));
        self.inside("", |this| copy(this).map_err(Error::custom))
            .map_err(|error| error.to_string())
    }

    pub fn finish(self) -> Trace {
        self.trace
    }

    fn choose(&mut self, count: usize, varied: usize, is_needed: bool) -> usize {
        let chosen = self
            .choices
            .get(&self.path)
            .map_or(0, |&it| it.min(count.saturating_sub(1)));
        let (path, varied) = (self.path.clone(), if self.is_repeated { 0 } else { varied });
        self.trace.points.push(Point {
            path,
            chosen,
            count,
            varied,
            is_needed,
        });
        chosen
    }

    fn one_of<T: std::marker::Copy>(&mut self, values: &[T]) -> T {
        values[self.choose(values.len(), values.len(), false)]
    }

    /// Makes a part of the present value.
    fn inside<T>(
        &mut self,
        step: &str,
        make: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (length, names, is_repeated) = (self.path.len(), self.names.len(), self.is_repeated);
        self.path.extend(["/", step]);
        // A type can be recursive and have no name, behind `transparent`.
        self.is_repeated |= self.path.ends_with(&"/0".repeat(8));
        let value = make(self);
        match &value {
            Ok(_) => self.trace.has_passed |= self.path == self.watched,
            Err(error) if self.trace.failed.is_none() => {
                (self.trace.failed, self.trace.reason) =
                    (Some(self.path.clone()), Some(error.to_string()));
                self.trace.local.clone_from(&self.local);
            }
            Err(_) => {}
        }
        self.path.truncate(length);
        self.names.truncate(names);
        self.is_repeated = is_repeated;
        value
    }

    fn enter(&mut self, name: &'static str) -> Result<(), Error> {
        let of_this_name = self.names.iter().filter(|&&other| other == name).count();
        self.names.push(name);
        self.is_repeated |= of_this_name >= MAX_OF_ONE_NAME;
        match of_this_name > 2 * MAX_OF_ONE_NAME {
            true => Err(Error::custom(format_args!(
                "no `{name}` is found that ends"
            ))),
            false => Ok(()),
        }
    }

    fn parts(&mut self, keys: Vec<Key>) -> Parts<'_, 'a> {
        let (keys, next) = (keys.into_iter(), None);
        Parts {
            tracer: self,
            keys,
            next,
        }
    }

    fn numbered(&mut self, count: usize) -> Parts<'_, 'a> {
        self.parts((0..count).map(Key::Position).collect())
    }

    /// `Done` comes first, since it has nothing in it.
    fn machine<'de, V: Visitor<'de>>(
        &mut self,
        keys: &'static Keys,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let identity = |keys: &Keys| {
            (
                keys.layout.name,
                keys.layout.file,
                keys.layout.states[0].line,
            )
        };
        self.is_repeated |= self
            .machines
            .iter()
            .any(|outer| identity(outer) == identity(keys));
        self.trace.machines.push(keys);
        let done = keys.states.len() - 2;
        let others = (0..done).filter(|&state| !keys.states[state].ends_with('!'));
        let states: Vec<_> = [done].into_iter().chain(others).collect();
        let state = states[self.choose(states.len(), states.len(), true)];

        let names = std::mem::take(&mut self.names);
        self.machines.push(keys);
        let machine = visitor.visit_map(self.parts(std::vec![Key::State(keys, state)]));
        (self.names, _) = (names, self.machines.pop());
        machine
    }

    /// The locals of a state. A save may lack any, if the loader lets it.
    fn locals(&mut self, keys: &'static Keys, state: usize) -> Vec<Key> {
        let mut all = Vec::new();
        for (label, key) in keys.locals(state) {
            let is_there =
                self.inside(&format!("{label}?"), |this| Ok(this.one_of(&[true, false])));
            all.extend(
                (is_there == Ok(true))
                    .then(|| Key::Local(key, format!("{}.{label}", keys.layout.name))),
            );
        }
        all
    }

    fn local<'de, S: DeserializeSeed<'de>>(
        &mut self,
        local: String,
        seed: S,
    ) -> Result<S::Value, Error> {
        let examples = self.examples.get(&local).filter(|all| !all.is_empty());
        let outer = std::mem::replace(&mut self.local, local);
        let value = self.inside("=", |this| match examples {
            None => seed.deserialize(this),
            Some(all) => {
                // The seed may borrow from it for any length of time.
                let example =
                    Tree::from_bytes(all[this.choose(all.len(), all.len(), true)].bytes(true));
                Box::leak(Box::new(example))
                    .decoder()
                    .seeded(seed)
                    .map_err(Error::custom)
            }
        });
        self.local = outer;
        value
    }
}

/// What leads to a part of a list or a map.
enum Key {
    Position(usize),
    Field(&'static str),
    /// It is made up as well.
    Any,
    State(&'static Keys, usize),
    /// Its key, and `function.label`.
    Local(&'static str, String),
}

struct Parts<'t, 'a> {
    tracer: &'t mut Tracer<'a>,
    keys: std::vec::IntoIter<Key>,
    next: Option<Key>,
}

impl<'de> SeqAccess<'de> for Parts<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next = self.keys.next();
        self.next
            .is_some()
            .then(|| self.next_value_seed(seed))
            .transpose()
    }
}

impl<'de> MapAccess<'de> for Parts<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next = self.keys.next();
        let key = match &self.next {
            None => return Ok(None),
            Some(Key::Field(key) | Key::Local(key, _)) => key,
            Some(Key::State(keys, state)) => keys.states[*state],
            Some(_) => {
                return self
                    .tracer
                    .inside("key", |this| seed.deserialize(this))
                    .map(Some);
            }
        };
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let tracer = &mut *self.tracer;
        match self.next.take() {
            Some(Key::Position(at)) => {
                tracer.inside(&at.to_string(), |this| seed.deserialize(this))
            }
            Some(Key::Field(name)) => tracer.inside(name, |this| seed.deserialize(this)),
            Some(Key::Local(key, local)) => {
                tracer.inside(&key.replace('/', "."), |this| this.local(local, seed))
            }
            Some(Key::State(keys, state)) => {
                tracer.inside(keys.layout.states[state].name, |this| {
                    let locals = this.locals(keys, state);
                    seed.deserialize(serde::de::value::MapAccessDeserializer::new(
                        this.parts(locals),
                    ))
                })
            }
            Some(Key::Any) | None => tracer.inside("0", |this| seed.deserialize(this)),
        }
    }
}

macro_rules! scalars {
    ($($method:ident $visit:ident $values:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.one_of(&$values))
        }
    )*};
}

macro_rules! like {
    ($($method:ident($($type:ty),*) => $other:ident;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value, Error> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Tracer<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom(
            "its type does not say what it takes, as with serde's `tag`, `untagged` and `flatten`",
        ))
    }

    scalars! {
        deserialize_bool visit_bool [false, true];
        deserialize_char visit_char ['a', '€'];
        deserialize_f32 visit_f32 [0.5, 0.0, -1.0];
        deserialize_f64 visit_f64 [0.5, 0.0, -1.0];
        deserialize_u8 visit_u8 [1, 0, u8::MAX];
        deserialize_u16 visit_u16 [1, 0, u16::MAX];
        deserialize_u32 visit_u32 [1, 0, u32::MAX];
        deserialize_u64 visit_u64 [1, 0, u64::MAX];
        deserialize_u128 visit_u128 [1, 0, u128::MAX];
        deserialize_i8 visit_i8 [1, 0, i8::MIN, i8::MAX];
        deserialize_i16 visit_i16 [1, 0, i16::MIN, i16::MAX];
        deserialize_i32 visit_i32 [1, 0, i32::MIN, i32::MAX];
        deserialize_i64 visit_i64 [1, 0, i64::MIN, i64::MAX];
        deserialize_i128 visit_i128 [1, 0, i128::MIN, i128::MAX];
        deserialize_bytes visit_bytes [&[1_u8][..], &[], &[1; 16]];
    }

    like! {
        deserialize_string() => deserialize_str;
        deserialize_byte_buf() => deserialize_bytes;
        deserialize_identifier() => deserialize_any;
        deserialize_ignored_any() => deserialize_unit;
        deserialize_unit_struct(&'static str) => deserialize_unit;
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(TEXTS[self.choose(TEXTS.len(), 2, false)])
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.choose(2, 2, true) {
            0 => visitor.visit_none(),
            _ => self.inside("0", |this| visitor.visit_some(this)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.enter(name)?;
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let length = self.choose(2, 2, true);
        visitor.visit_seq(self.numbered(length))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(self.numbered(length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.enter(name)?;
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Some(keys) = tracing::take_machine() {
            return self.machine(keys, visitor);
        }
        let entries = (0..self.choose(2, 2, true)).map(|_| Key::Any).collect();
        visitor.visit_map(self.parts(entries))
    }

    /// As a list if the type allows it, since the names include aliases, and those would count as given twice.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.enter(name)?;
        let fields = fields.iter().map(|&field| Key::Field(field)).collect();
        match self.choose(2, 0, false) {
            0 => visitor.visit_seq(self.parts(fields)),
            _ => visitor.visit_map(self.parts(fields)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.enter(name)?;
        let variant = variants.get(self.choose(variants.len(), variants.len(), true));
        let variant =
            variant.ok_or_else(|| Error::custom(format_args!("`{name}` has no values")))?;
        self.inside(variant, |this| visitor.visit_enum(Variant(this, variant)))
    }
}

struct Variant<'t, 'a>(&'t mut Tracer<'a>, &'static str);

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::new(self.1))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let fields = fields.iter().map(|&field| Key::Field(field)).collect();
        visitor.visit_seq(self.0.parts(fields))
    }
}
