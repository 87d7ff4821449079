//! Answers questions about a type that the macro cannot see.
//!
//! Each question is a method that several traits define, on [`Type`] behind different numbers of
//! references. Method lookup takes the one with the most references whose bounds hold.

use super::{No, Type, Yes};

macro_rules! question {
    ($(#[$doc:meta])* $module:ident: $($name:ident $(<$marker:ident>)? => $answer:ident $impls:tt)*) => {
        $(#[$doc])*
        pub mod $module {$(
            pub trait $name $(<$marker>)? {
                #[inline]
                fn answer(&self) -> super::$answer {
                    super::$answer
                }
            }
        )*}
        $(question!(@impls $module::$name $(<$marker>)?, $impls);)*
    };
    (@impls $trait:path, { $($(#[$cfg:meta])* [$($generics:tt)*] $type:ty;)* }) => {
        $($(#[$cfg])* impl<$($generics)*> $trait for $type {})*
    };
}

/// Questions whose answer is yes for the listed types.
macro_rules! classes {
    ($($(#[$doc:meta])* $module:ident $impls:tt)*) => {$(question! {
        $(#[$doc])*
        $module:
        IsOne => Yes $impls
        Otherwise => No { [T: ?Sized] Type<T>; }
    })*};
}

/// A question whose answer is another type. It leaves any type that is not listed as it is.
macro_rules! conversion {
    ($(#[$doc:meta])* $module:ident: $($(#[$cfg:meta])* [$($generics:tt)*] $from:ty => $to:ty;)*) => {
        $(#[$doc])*
        pub mod $module {
            use super::Type;

            pub trait Converts {
                type To: ?Sized;

                fn answer(&self) -> Type<Self::To> {
                    Type::NEW
                }
            }

            pub trait Stays<T: ?Sized> {
                fn answer(&self) -> Type<T> {
                    Type::NEW
                }
            }

            impl<T: ?Sized> Stays<T> for Type<T> {}
        }
        $($(#[$cfg])* impl<$($generics)*> $module::Converts for &Type<$from> { type To = $to; })*
    };
}

question! {
    /// May a method take a receiver of this type by copy?
    is_copy:
    IsCopy => Yes { [T: Copy] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

question! {
    /// Does using a place of this type as a value move out of it?
    is_moved:
    IsCopy => No { [T: Copy] &&Type<T>; }
    IsReborrowed => No { [T: ?Sized] &Type<&mut T>; }
    Otherwise => Yes { [T: ?Sized] Type<T>; }
}

question! {
    /// Are the two types of the pair the same?
    are_same:
    IsSame => Yes { [T: ?Sized] &Type<(Type<T>, Type<T>)>; }
    Otherwise => No { [T] Type<T>; }
}

/// Asks a question: `ask!(may_drop, type)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ask {
    ($question:ident, $type:expr) => {{
        // The type may be the answer to another question, which must not see this one's traits.
        let subject = $type;
        {
            use $crate::__private::$question::*;
            (&&&&subject).answer()
        }
    }};
}

pub use __ask as ask;
