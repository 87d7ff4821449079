//! Notices a saved local whose clones share something that can change, such as an `Rc<Cell<_>>`.
//!
//! A snapshot of it would see what happens after it was taken. Generated code asks [`shares`] of each saved
//! local, and the `Clone` of the machine leaves a note that a snapshot looks for.

use core::any::type_name;
use core::marker::PhantomData;
use core::panic::UnwindSafe;

use super::Inferred;
use crate::private::{Gate, No, Type, Yes};

/// A list of types that may share, as a type.
pub trait Sharers {
    fn note();

    #[inline]
    fn note_in(&self) {
        Self::note();
    }
}

/// The empty list.
pub struct Unshared;

impl Sharers for Unshared {
    #[inline]
    fn note() {}
}

impl<Others: Sharers, T: ?Sized, J: Judge> Sharers for (Others, Type<T>, J) {
    fn note() {
        Others::note();
        // A trait object is not known to be `UnwindSafe`, and the library's own types see to their copies.
        let name = type_name::<T>();
        let is_excused = ["dyn ", "coroutine_core::", "&mut "]
            .iter()
            .any(|it| name.contains(it));
        if shown_sharing(name, |_| true).is_some() || (!is_excused && J::knows_traits_of(name)) {
            #[cfg(feature = "std")]
            NOTE.set(Some(name));
        }
    }
}

/// Says whether a type that was not found to have a trait really lacks it.
pub trait Judge {
    fn knows_traits_of(name: &str) -> bool;
}

/// In a coroutine that is not generic, all is known.
impl Judge for () {
    fn knows_traits_of(_: &str) -> bool {
        true
    }
}

/// In a generic one, `G` is the answer to [`is_unpin`]. That is no for a type parameter and for most types that
/// hold one. The rest hold it behind a pointer, which takes brackets or a sigil to name.
impl<G: Gate> Judge for (G,) {
    fn knows_traits_of(name: &str) -> bool {
        G::IS_OPEN && !name.contains(['<', '&', '*'])
    }
}

classes! {
    is_unpin { [T: Unpin + ?Sized] &Type<T>; }
}

#[cfg(feature = "std")]
std::thread_local!(static NOTE: core::cell::Cell<Option<&'static str>> = const { core::cell::Cell::new(None) });

/// The type that shares, in a machine that has been cloned since the last call. Without `std` there is none.
#[cfg(feature = "scheduler")]
#[inline]
pub(crate) fn take_shared() -> Option<&'static str> {
    #[cfg(feature = "std")]
    return NOTE.get().and_then(|_| NOTE.take());
    #[cfg(not(feature = "std"))]
    None
}

/// The first part of a type's name that is an `Rc` or an `Arc` with a cell or a lock inside, and `counts`.
pub(crate) fn shown_sharing(ty: &str, counts: impl Fn(&str) -> bool) -> Option<&str> {
    let pointers = [
        "alloc::rc::Rc<",
        "alloc::rc::Weak<",
        "alloc::sync::Arc<",
        "alloc::sync::Weak<",
    ];
    let starts = pointers.into_iter().flat_map(|it| ty.match_indices(it));
    let mut wholes = starts.filter_map(|(start, _)| {
        let (rest, mut open) = (&ty[start..], 0);
        let (end, _) = rest.char_indices().find(|&(at, letter)| {
            let closes = letter == '>' && !rest[..at].ends_with('-');
            open += i32::from(letter == '<') - i32::from(closes);
            closes && open == 0
        })?;
        Some(&rest[..=end])
    });
    let cells = [
        "cell::Cell<",
        "::RefCell<",
        "::Mutex<",
        "::RwLock<",
        "::atomic::Atomic",
    ];
    wholes.find(|whole| counts(whole) && cells.iter().any(|cell| whole.contains(cell)))
}

/// An `Rc` with a cell anywhere inside makes a type neither `UnwindSafe` nor `Send`.
pub mod shares {
    use super::{PhantomData, Type, UnwindSafe};

    pub struct Never;
    pub struct Perhaps<T: ?Sized>(pub(super) PhantomData<T>);

    impl Never {
        #[inline]
        pub fn after<Others, J>(self, others: Others, _: J) -> Others {
            others
        }
    }

    impl<T: ?Sized> Perhaps<T> {
        #[inline]
        pub fn after<Others, J>(self, others: Others, judge: J) -> (Others, Type<T>, J) {
            (others, Type::NEW, judge)
        }
    }

    pub trait IsUnwindSafe {
        #[inline]
        fn answer(&self) -> Never {
            Never
        }
    }

    pub trait IsSend {
        #[inline]
        fn answer(&self) -> Never {
            Never
        }
    }

    pub trait Otherwise<T: ?Sized> {
        #[inline]
        fn answer(&self) -> Perhaps<T> {
            Perhaps(PhantomData)
        }
    }

    impl<T: UnwindSafe + ?Sized> IsUnwindSafe for &&Type<T> {}
    impl<T: Send + ?Sized> IsSend for &Type<T> {}
    impl<T: ?Sized> Otherwise<T> for Type<T> {}
}

/// The same question for the field of a named enum, which the name of that enum's type does not show. So it
/// also knows an `Arc` with a lock, which has both traits.
pub mod shares_as_written {
    #[cfg(feature = "std")]
    use std::sync::{Arc, Mutex, RwLock};

    pub use super::shares::*;

    pub trait IsLocked<T: ?Sized> {
        fn answer(&self) -> Perhaps<T> {
            Perhaps(super::PhantomData)
        }
    }

    #[cfg(feature = "std")]
    impl<T: ?Sized> IsLocked<Arc<Mutex<T>>> for &&&super::Type<Arc<Mutex<T>>> {}
    #[cfg(feature = "std")]
    impl<T: ?Sized> IsLocked<Arc<RwLock<T>>> for &&&super::Type<Arc<RwLock<T>>> {}
}

/// The part of an inferred machine whose `Clone` leaves the note for the list `L`.
pub struct Sharing<L>(PhantomData<fn() -> L>);

impl<L: Sharers> Clone for Sharing<L> {
    #[inline]
    fn clone(&self) -> Self {
        L::note();
        Self(PhantomData)
    }
}

impl<S, V, F, R> Inferred<S, V, F, R> {
    #[inline]
    pub fn sharing<L>(self, _: Type<L>) -> Inferred<S, V, F, R, Sharing<L>> {
        Inferred {
            state: self.state,
            slots: self.slots,
            transition: self.transition,
            loader: Sharing(PhantomData),
            output: PhantomData,
        }
    }
}
