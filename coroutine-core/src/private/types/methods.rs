//! Tells whether a method call consumes its receiver.
//!
//! A *probe* is a method of the same name, declared in code that never runs. Method lookup goes from
//! `self` to `&self` to `&mut self`, so whether it finds the probe or the real method tells how that
//! takes its receiver.
//!
//! rustc will not choose between a probe and a trait's method that takes `self`, and it needs types
//! for the arguments of whichever real method it finds. So the standard methods are known by their
//! names, together with a question about the type that confirms each.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, collections::btree_map};
use core::ops::Deref;

use super::{No, Pointer, Type, Yes};

question! {
    /// Can a method move a receiver of this type? A `Copy` one is copied, and a `&mut` reborrowed.
    is_movable:
    IsCopy => No { [T: Copy] &&&Type<T>; }
    IsReborrowed => No { [T: ?Sized] &&Type<&mut T>; }
    IsSized => Yes { [T] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

/// A type of this crate whose methods take `self` if the compiler lists their names for builders.
pub trait Builder {}

classes! {
    is_iterator { [T: Iterator] &Type<T>; }
    is_iterable { [T: IntoIterator] &Type<T>; }
    is_ordered { [T: Ord] &Type<T>; }
    is_option { [T] &Type<Option<T>>; }
    is_result { [T, E] &Type<Result<T, E>>; }
    /// Any other standard type that has a `map`.
    is_mappable {
        [T, const N: usize] &Type<[T; N]>;
        [T] &Type<core::ops::Bound<T>>;
        [T] &Type<core::task::Poll<T>>;
    }
    is_entry {
        #[cfg(feature = "alloc")] [K, V] &Type<btree_map::Entry<'_, K, V>>;
        #[cfg(feature = "std")] [K, V] &Type<std::collections::hash_map::Entry<'_, K, V>>;
    }
    is_builder { [T: Builder] &Type<T>; }
    is_box { #[cfg(feature = "alloc")] [T: ?Sized] &Type<Box<T>>; }
    is_reader { #[cfg(feature = "std")] [T: std::io::Read] &Type<T>; }
    is_line_reader { #[cfg(feature = "std")] [T: std::io::BufRead] &Type<T>; }
}

question! {
    /// Is this a standard pointer that nothing can be moved out of?
    is_lending:
    IsOwning => No {
        #[cfg(feature = "alloc")] [T: ?Sized] &&Type<Box<T>>;
        #[cfg(feature = "alloc")] [T: ?Sized + alloc::borrow::ToOwned] &&Type<alloc::borrow::Cow<'_, T>>;
    }
    IsPointer => Yes { [T: Pointer] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

question! {
    /// Can a call on this type end at a value that it points to, and cannot move out of?
    is_wrapper:
    IsBox => No { #[cfg(feature = "alloc")] [T: ?Sized] &&Type<Box<T>>; }
    IsDeref => Yes { [T: Deref<Target: Sized>] &Type<T>; }
    Otherwise => No { [T: ?Sized] Type<T>; }
}

conversion! {
    /// What a method may move out of a box.
    unboxed:
    #[cfg(feature = "alloc")] [T] Box<T> => T;
}

/// What a probe returns.
pub struct Probed;

question! {
    /// Did lookup find a real method, given the type of the call?
    is_found:
    IsProbe => No { [] &Type<Probed>; }
    Otherwise => Yes { [T: ?Sized] Type<T>; }
}

question! {
    /// Are the two types of the pair the same?
    are_same:
    IsSame => Yes { [T] &Type<(Type<T>, Type<T>)>; }
    Otherwise => No { [T] Type<T>; }
}

/// Has the methods of `Read` and `BufRead` twice. Theirs take `self`, so they win if they are in scope.
pub struct Reader;

impl Reader {
    pub fn bytes(&self) -> Probed {
        Probed
    }

    pub fn lines(&self) -> Probed {
        Probed
    }
}

#[cfg(feature = "std")]
impl std::io::Read for Reader {
    fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
        Ok(0)
    }
}

#[cfg(feature = "std")]
impl std::io::BufRead for Reader {
    fn fill_buf(&mut self) -> std::io::Result<&[u8]> {
        Ok(&[])
    }

    fn consume(&mut self, _: usize) {}
}

/// The type of a call on a value of `$type` if `$asks`, and else [`Probed`].
///
/// `$call` is what follows the name of the method. The stand-in has the method as its own, so that no
/// blanket trait competes with it.
#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    ($asks:expr, $type:expr, ($name:ident [$($generic:ident)*] [$($parameter:ty),*] $($call:tt)*)) => {{
        struct NotAsked;
        impl NotAsked {
            fn $name<$($generic: ?$crate::__private::Sized),*>(self $(, _: $parameter)*) -> $crate::__private::Probed {
                $crate::__private::Probed
            }
        }
        let receiver = $crate::__private::select($asks, $type, $crate::__private::Type::<NotAsked>::NEW);
        $crate::__private::Type::of(&receiver.value().$name $($call)*)
    }};
}

/// Whether the method takes a receiver of `$type` as `self`. If it borrows, lookup never gets to it.
#[doc(hidden)]
#[macro_export]
macro_rules! __takes_self {
    ($asks:expr, $type:expr, ($name:ident [$($generic:ident)*] [$($parameter:ty),*] $($call:tt)*)) => {{
        // An error about a trait's method shows this name.
        trait PutBracesRoundTheReceiverToShowThatItMoves: $crate::__private::Sized {
            fn $name<$($generic: ?$crate::__private::Sized),*>(self $(, _: $parameter)*) -> $crate::__private::Probed {
                $crate::__private::Probed
            }
        }
        impl<T> PutBracesRoundTheReceiverToShowThatItMoves for T {}
        let call = $crate::__call!($asks, $type, ($name [$($generic)*] [$($parameter),*] $($call)*));
        $crate::__ask!(is_found, call)
    }};
}

/// Declares the probe for a call on a reference. It comes after the methods that take just that.
#[doc(hidden)]
#[macro_export]
macro_rules! __not_borrowed {
    ($name:ident [$($generic:ident)*] [$($parameter:ty),*]) => {
        trait IsNotBorrowed {
            fn $name<$($generic: ?$crate::__private::Sized),*>(&mut self $(, _: $parameter)*) -> $crate::__private::Probed {
                $crate::__private::Probed
            }
        }
        impl<T: ?$crate::__private::Sized> IsNotBorrowed for &T {}
        impl<T: ?$crate::__private::Sized> IsNotBorrowed for &mut T {}
    };
}

/// Whether the method takes a receiver of `$type` as `&self` or `&mut self`. If it takes `self`, lookup
/// never gets to it, so this works for a trait's method too.
///
/// A trait that takes `self` may be implemented for references as well. A blanket impl gives itself
/// away by covering a reference to a reference, and another by what it returns.
#[doc(hidden)]
#[macro_export]
macro_rules! __takes_reference {
    ($asks:expr, $type:expr, ($name:ident [$($generic:ident)*] [$($parameter:ty),*] $($call:tt)*)) => {
        $crate::__takes_reference!(@with $asks, $type, $name [$($generic)*] [$($parameter),*],
            ($name [$($generic)*] [$($parameter),*] $($call)*))
    };
    (@with $asks:expr, $type:expr, $name:ident [$($generic:ident)*] [$($parameter:ty),*], $method:tt) => {{
        use $crate::__private::{Type, and, not, or, select};
        $crate::__not_borrowed!($name [$($generic)*] [$($parameter),*]);
        let (asks, owned) = ($asks, $type);
        let (shared, unique) = (Type::of(&&*owned.borrowed()), Type::of(&owned.borrowed()));
        let by_shared = $crate::__call!(asks, shared, $method);
        let is_shared = $crate::__ask!(is_found, by_shared);
        let call = select(is_shared, by_shared, $crate::__call!(and(asks, not(is_shared)), unique, $method));
        let is_found = $crate::__ask!(is_found, call);
        let twice = select(is_shared, Type::of(&&shared.value()), Type::of(&unique.borrowed()));
        let is_blanket = $crate::__ask!(is_found, $crate::__call!(is_found, twice, $method));
        let is_other = not($crate::__ask!(are_same, Type::of(&(call, $crate::__call!(is_found, owned, $method)))));
        and(is_found, not(or(is_blanket, is_other)))
    }};
}

/// Whether a call consumes a receiver of `$type`. `$is_known` says that it is a standard method which
/// does. Unless `$matters`, no probe is tried, so that none can fail.
#[doc(hidden)]
#[macro_export]
macro_rules! __consumes {
    ($type:expr, $is_known:expr, $matters:expr, $method:tt) => {{
        use $crate::__private::{and, not, or};
        let (receiver, is_known) = ($type, $is_known);
        let is_movable = $crate::__ask!(is_movable, receiver);
        let asks = and(is_movable, and($matters, not(is_known)));
        and(
            is_movable,
            or(is_known, $crate::__takes_self!(asks, receiver, $method)),
        )
    }};
}

/// The same for a method named like `into_inner`, which is often a trait's: it consumes unless it is
/// shown to borrow.
#[doc(hidden)]
#[macro_export]
macro_rules! __consumes_unless_borrowed {
    ($type:expr, $is_known:expr, $matters:expr, $method:tt) => {{
        use $crate::__private::{and, not, or};
        let receiver = $type;
        let is_movable = and(
            $crate::__ask!(is_movable, receiver),
            not($crate::__ask!(is_lending, receiver)),
        );
        let asks = and(is_movable, and($matters, not($is_known)));
        let is_wrapper = and(asks, $crate::__ask!(is_wrapper, receiver));
        let goes_through = and(
            is_wrapper,
            not($crate::__takes_self!(is_wrapper, receiver, $method)),
        );
        let unboxed = $crate::__ask!(unboxed, receiver);
        let borrows = $crate::__takes_reference!(and(asks, not(is_wrapper)), unboxed, $method);
        and(is_movable, not(or(goes_through, borrows)))
    }};
}

/// Whether such a method has its own copy of the receiver before the arguments are evaluated.
#[doc(hidden)]
#[macro_export]
macro_rules! __takes_early {
    ($type:expr, $is_known:expr, $matters:expr, $method:tt) => {{
        use $crate::__private::{and, not, or};
        let (receiver, is_known) = ($type, $is_known);
        let is_copy = $crate::__ask!(is_copy, receiver);
        let asks = and(
            is_copy,
            not(or(is_known, $crate::__ask!(is_shared, receiver))),
        );
        let is_changed = $crate::__takes_unique!(asks, receiver, $method);
        or(
            and(is_copy, not(is_changed)),
            $crate::__consumes_unless_borrowed!(receiver, is_known, $matters, $method),
        )
    }};
}

/// Whether the method takes a receiver of `$type` as `&mut self`.
#[doc(hidden)]
#[macro_export]
macro_rules! __takes_unique {
    ($asks:expr, $type:expr, ($name:ident [$($generic:ident)*] [$($parameter:ty),*] $($call:tt)*)) => {{
        $crate::__not_borrowed!($name [$($generic)*] [$($parameter),*]);
        let unique = $crate::__private::Type::of(&$type.borrowed());
        $crate::__ask!(is_found, $crate::__call!($asks, unique, ($name [$($generic)*] [$($parameter),*] $($call)*)))
    }};
}

/// Whether the type has the method itself, so that a call does not go on through its `Deref`.
#[doc(hidden)]
#[macro_export]
macro_rules! __has_own_method {
    ($type:expr, $is_known:expr, $matters:expr, $method:tt) => {{
        let (receiver, asks) = ($type, $matters);
        $crate::__private::or(
            $crate::__takes_self!(asks, receiver, $method),
            $crate::__takes_reference!(asks, receiver, $method),
        )
    }};
}

pub use {
    __consumes as consumes, __consumes_unless_borrowed as consumes_unless_borrowed,
    __has_own_method as has_own_method, __takes_early as takes_early,
};
