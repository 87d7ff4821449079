//! Tells what a call does to its receiver, whichever method it is.
//!
//! A copy of the call stands in a closure that never runs. rustc works out how that captures the receiver,
//! and the closure's auto traits give it away.

use core::cell::{Cell, UnsafeCell};
use core::marker::{PhantomData, PhantomPinned};
use core::ops::{Deref, DerefMut};
use core::panic::UnwindSafe;

use super::{No, Type, Yes, never};

/// The answers about a call on a part of a local `T`. One that is not asked for is `()`.
pub struct Call<T: ?Sized, M, C, D>(Type<T>, Type<(M, C, D)>);

impl<T: ?Sized, M, C, D> Call<T, M, C, D> {
    /// A closure of the user's may capture this, and so it must outlive the step.
    #[inline]
    pub fn new<'a>(_: Type<T>) -> &'a Self {
        &Self(Type::NEW, Type::NEW)
    }

    pub fn local(&self) -> Type<T> {
        Type::NEW
    }

    pub fn moves(&self) -> M {
        never()
    }

    pub fn changes(&self) -> C {
        never()
    }

    pub fn derefs(&self) -> D {
        never()
    }

    pub fn derefs_as(&self, _: D) {}

    pub fn moves_as(&self, _: impl Moves<M>) {}

    pub fn changes_as(&self, _: impl Changes<C>) {}
}

/// It is `UnwindSafe` and not `Unpin`, and any reference to it is the opposite.
pub struct Owned<T: ?Sized>(PhantomPinned, PhantomData<UnsafeCell<()>>, pub T);

impl<T: ?Sized> UnwindSafe for Owned<T> {}

impl<T: ?Sized> Owned<T> {
    /// Makes a closure capture all of it.
    pub fn whole(&self) {}
}

pub trait Moves<Answer> {}

impl<F: UnwindSafe> Moves<Yes> for F {}
impl<F: Unpin> Moves<No> for F {}

/// A `&mut` to it is `Send` and not `Copy`, and a `&` is the opposite.
pub struct Reached<T: ?Sized>(Type<T>, PhantomData<Cell<()>>);

impl<T: ?Sized> Deref for Reached<T> {
    type Target = T;

    fn deref(&self) -> &T {
        never()
    }
}

impl<T: ?Sized> DerefMut for Reached<T> {
    fn deref_mut(&mut self) -> &mut T {
        never()
    }
}

pub trait Changes<Answer> {}

impl<F: Send> Changes<Yes> for F {}
impl<F: Copy> Changes<No> for F {}

impl<T: ?Sized> Type<T> {
    pub fn reached(self) -> Reached<T> {
        never()
    }
}

impl<T> Type<T> {
    pub fn owned(self) -> Owned<T> {
        never()
    }
}

/// A receiver that has no size cannot move, as one behind a `&mut` cannot.
pub trait OwnsUnsized<T: ?Sized> {
    fn owned<'a>(&self) -> Owned<&'a mut T> {
        never()
    }
}

impl<T: ?Sized> OwnsUnsized<T> for Type<T> {}

/// Asks about `$call` on a receiver of `$type`, and stands for the type of its value.
#[doc(hidden)]
#[macro_export]
macro_rules! __probe {
    ($answers:ident, $type:expr, $call:tt $($question:ident)*) => {{
        let result = $crate::__private::Type::NEW;
        $crate::__types_only! {
            let receiver = $type;
            $($crate::__probe!(@$question $answers receiver result $call);)*
        }
        result
    }};
    (@moves $answers:ident $receiver:ident $result:ident [[$($selector:tt)*] $($argument:ident)*]) => {
        let mut owned = {
            use $crate::__private::OwnsUnsized as _;
            $receiver.owned()
        };
        $answers.moves_as(|| $crate::__types_only! {
            owned.whole();
            $result.is(&(owned.2) $($selector)* ($($argument.value()),*));
        });
    };
    (@changes $answers:ident $receiver:ident $result:ident [[$($selector:tt)*] $($argument:ident)*]) => {
        let mut reached = $receiver.reached();
        $answers.changes_as(|| $crate::__types_only!($result.is(&(*reached) $($selector)* ($($argument.value()),*));));
    };
    (@derefs $answers:ident $receiver:ident $result:ident [[. $name:ident $($generics:tt)*] $($argument:ident)*]) => {
        let behind = $crate::__ask!(pointee, $crate::__ask!(pointee, $receiver));
        let asks = $crate::__private::not($crate::__ask!(is_plain, behind));
        $answers.derefs_as($crate::__ask!(is_unshadowed, $crate::__unshadowed!(asks, behind, $name $(, $argument)*)));
    };
}

/// What a call gives that has come to a method of ours.
pub struct Unshadowed;

/// If it `$asks`, the type of a call on a `$type` that has the method before lookup goes through its `Deref`.
/// Otherwise [`Unshadowed`].
#[doc(hidden)]
#[macro_export]
macro_rules! __unshadowed {
    ($asks:expr, $type:expr, $name:ident $(, $argument:expr)*) => {
        match ($asks, $type) {
            (asks, receiver) => {
                use $crate::__private::{Type, Unshadowed, select};
                // An error about two methods shows this name.
                trait BindTheOperandThatYieldsWithALet {
                    fn $name(&mut self $(, _: $crate::__unshadowed!(@any $argument))*) -> Unshadowed {
                        Unshadowed
                    }
                }
                impl<T: ?$crate::__private::Sized> BindTheOperandThatYieldsWithALet for T {}
                struct NotAsked;
                impl NotAsked {
                    fn $name(self $(, _: $crate::__unshadowed!(@any $argument))*) -> Unshadowed {
                        Unshadowed
                    }
                }
                let receiver = select(asks, receiver, Type::<NotAsked>::NEW);
                Type::of(&(*receiver.borrowed()).$name($($argument.value()),*))
            }
        }
    };
    (@any $argument:expr) => { impl $crate::__private::Sized };
}

pub use {__probe as probe, __unshadowed as unshadowed};

classes! {
    is_unshadowed { [] &Type<Unshadowed>; }
    /// Has it the methods of a slice or of `str` only at one remove?
    is_owner {
        [T, const N: usize] &Type<[T; N]>;
        #[cfg(feature = "alloc")] [T] &Type<alloc::vec::Vec<T>>;
        #[cfg(feature = "alloc")] [] &Type<alloc::string::String>;
    }
}
