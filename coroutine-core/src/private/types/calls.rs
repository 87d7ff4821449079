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
pub struct Call<T: ?Sized, M, C>(PhantomData<(Type<T>, Type<M>, Type<C>)>);

impl<T: ?Sized, M, C> Call<T, M, C> {
    /// A closure of the user's may capture this, and so it must outlive the step.
    #[inline]
    pub fn new<'a>(_: Type<T>) -> &'a Self {
        &Self(PhantomData)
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
    (@moves $answers:ident $receiver:ident $result:ident [$($call:tt)*]) => {
        let mut owned = $receiver.owned();
        $answers.moves_as(|| $crate::__types_only! {
            owned.whole();
            $result.is(&(owned.2) $($call)*);
        });
    };
    (@changes $answers:ident $receiver:ident $result:ident [$($call:tt)*]) => {
        let mut reached = $receiver.reached();
        $answers.changes_as(|| $crate::__types_only!($result.is(&(*reached) $($call)*);));
    };
}

/// What a call gives that has come to a method of ours.
pub struct Unshadowed;

/// The type of a call on an `$owner`, or [`Unshadowed`] if lookup goes on to what that derefs to.
#[doc(hidden)]
#[macro_export]
macro_rules! __unshadowed {
    ($owner:expr, $name:ident $(, $argument:expr)*) => {
        match $owner {
            owner => {
                trait LastBeforeDeref {
                    fn $name(&mut self $(, _: $crate::__unshadowed!(@any $argument))*) -> $crate::__private::Unshadowed {
                        $crate::__private::Unshadowed
                    }
                }
                impl<T> LastBeforeDeref for T {}
                $crate::__private::Type::of(&(*owner.borrowed()).$name($($argument.value()),*))
            }
        }
    };
    (@any $argument:expr) => { impl $crate::__private::Sized };
}

pub use {__probe as probe, __unshadowed as unshadowed};

classes! {
    is_unshadowed { [] &Type<Unshadowed>; }
}

/// The type itself if it has the methods of a slice or of `str` only at one remove.
pub mod owner {
    use super::{Type, Unshadowed};

    pub trait IsOwner<T> {
        fn answer(&self) -> Type<T> {
            Type::NEW
        }
    }

    impl<T, const N: usize> IsOwner<[T; N]> for &Type<[T; N]> {}
    #[cfg(feature = "alloc")]
    impl<T> IsOwner<alloc::vec::Vec<T>> for &Type<alloc::vec::Vec<T>> {}
    #[cfg(feature = "alloc")]
    impl IsOwner<alloc::string::String> for &Type<alloc::string::String> {}

    pub trait Otherwise {
        fn answer(&self) -> Type<Unshadowed> {
            Type::NEW
        }
    }

    impl<T: ?Sized> Otherwise for Type<T> {}
}
