//! The inherent methods of an enum made with `name =`.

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
            $crate::InstructionExt::<$context>::location(self)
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
            $crate::InstructionExt::<$context>::locations(self)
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
