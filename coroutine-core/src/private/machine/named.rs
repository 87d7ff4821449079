//! The inherent methods of an enum made with `name =`.

use super::States;
use crate::inspect::Location;

#[inline]
pub fn location<S: States>(state: &S) -> Location {
    Location {
        layout: S::LAYOUT,
        index: state.index(),
        branches: 0,
        first_of: 0,
    }
}

#[cfg(feature = "alloc")]
pub fn locations<Cx: ?Sized, S: States + super::Parent<Cx>>(
    state: &S,
) -> alloc::vec::Vec<Location> {
    let mut locations = alloc::vec::Vec::new();
    super::inspect(state, &mut |location| locations.push(location));
    locations
}

/// What `Generator` and `Coroutine` offer, for an enum made with `name =`.
#[doc(hidden)]
#[macro_export]
macro_rules! __named_methods {
    ($context:ty) => {
        /// The states of this coroutine and the transitions between them.
        pub fn layout(&self) -> &'static $crate::inspect::Layout {
            <Self as $crate::__private::States>::LAYOUT
        }

        /// The current state.
        pub fn location(&self) -> $crate::__private::Option<$crate::inspect::Location> {
            $crate::__private::Some($crate::__private::location(self))
        }

        $crate::__named_heap_methods!($context);
    };
}
pub use __named_methods as named_methods;

#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! __named_heap_methods {
    ($context:ty) => {
        /// The current state and those of its `yield_from!` children, outermost first.
        pub fn locations(&self) -> $crate::__private::Vec<$crate::inspect::Location> {
            $crate::__private::locations::<$context, _>(self)
        }

        /// Moves the machine to the heap, so that a coroutine can run itself with `yield_from!`.
        pub fn boxed(self) -> $crate::__private::Box<Self> {
            $crate::__private::Box::new(self)
        }
    };
}

#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __named_heap_methods {
    ($context:ty) => {};
}
