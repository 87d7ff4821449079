//! Without an allocator there is no tree, and a format gets each local as its own type. This refuses the
//! values that JSON would not bring back: a float that is not finite, or `Some` of what it writes as `null`.

use core::fmt::{self, Display, Formatter};

use serde::ser::{self, Serialize, Serializer};

pub(super) const NEEDS_ALLOC: &str = "loading it needs the feature `alloc`";

/// A local and its label.
pub(super) struct Checked<'a, T>(pub &'a str, pub &'a T);

impl<T: Serialize> Serialize for Checked<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(label, value) = self;
        if to.is_human_readable() && matches!(value.serialize(Scan::OUTSIDE), Err(Lossy(true))) {
            return Err(ser::Error::custom(format_args!(
                "`{label}` would not load as it is; saving it as text needs the feature `alloc`"
            )));
        }
        value.serialize(to)
    }
}

/// A machine inside a local has nothing to show to the search, since it sees to its own locals.
pub(super) fn is_scan<E>() -> bool {
    typeid::of::<E>() == typeid::of::<Lossy>()
}

#[derive(Clone, Copy)]
struct Scan {
    is_in_some: bool,
}

/// Ends the search. With `false` the value has failed, and will say why when it is written.
#[derive(Debug)]
struct Lossy(bool);

impl Display for Lossy {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the search has ended")
    }
}

impl core::error::Error for Lossy {}

impl ser::Error for Lossy {
    fn custom<T: Display>(_: T) -> Self {
        Self(false)
    }
}

type Found = Result<(), Lossy>;

impl Scan {
    const OUTSIDE: Self = Self { is_in_some: false };

    #[inline]
    fn stop_if(is_lossy: bool) -> Found {
        if is_lossy { Err(Lossy(true)) } else { Ok(()) }
    }
}

macro_rules! methods {
    ($output:ty = $value:expr; $($method:ident($($type:ty),*))*) => {$(
        #[inline]
        fn $method(self, $(_: $type),*) -> Result<$output, Lossy> {
            Ok($value)
        }
    )*};
}

impl Serializer for Scan {
    type Ok = ();
    type Error = Lossy;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    methods! { () = ();
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_unit_variant(&'static str, u32, &'static str)
    }

    methods! { Self = Self::OUTSIDE;
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_map(Option<usize>)
        serialize_tuple_struct(&'static str, usize) serialize_struct(&'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize)
        serialize_struct_variant(&'static str, u32, &'static str, usize)
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Found {
        Self::stop_if(!value.is_finite())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Found {
        Self::stop_if(!value.is_finite())
    }

    #[inline]
    fn serialize_unit(self) -> Found {
        Self::stop_if(self.is_in_some)
    }

    #[inline]
    fn serialize_none(self) -> Found {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Found {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Found {
        value.serialize(Self { is_in_some: true })
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Found {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        value: &T,
    ) -> Found {
        value.serialize(Self::OUTSIDE)
    }

    #[inline]
    fn collect_str<T: Display + ?Sized>(self, _: &T) -> Found {
        Ok(())
    }
}

macro_rules! compounds {
    ($($trait:ident $($method:ident($($key:ty)?))+;)*) => {$(
        impl ser::$trait for Scan {
            type Ok = ();
            type Error = Lossy;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Found {
                value.serialize(*self)
            })+

            #[inline]
            fn end(self) -> Found {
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
    SerializeStruct serialize_field(&'static str);
    SerializeStructVariant serialize_field(&'static str);
}
