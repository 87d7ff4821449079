//! The macros that suspend. The attribute consumes them, so these definitions only document them
//! and catch a use outside any coroutine. In an editor it leaves them in place, and they give types.

/// Suspends, and hands a value to the driver.
///
/// `yield_!()` yields `()`, which on a scheduler means the next frame. `yield_!(value, state = Name)`
/// names the state. In a coroutine with `answers =` it evaluates to the [answer](crate::Answer).
#[doc(alias = "yield", alias = "yield return")]
#[macro_export]
macro_rules! yield_ {
    ($($arguments:tt)*) => {
        $crate::__private::in_editor_or!((yield_ $($arguments)*) ::core::compile_error!(
            "`yield_!` works only in a coroutine; put `#[co::coroutine]` on the function"
        ))
    };
}

/// Runs another instruction to its end inside this one, and evaluates to its output.
///
/// What the child yields goes to this coroutine's driver, and the child gets all five hooks. It
/// lives in the state, so nothing is allocated and no step is lost. Takes `state = Name` and, for
/// `name =`, `type = Child`.
///
/// ```
/// use coroutine_core::prelude::*;
///
/// #[co::coroutine(yields = u32)]
/// fn countdown(from: u32) -> u32 {
///     if from == 0 {
///         return 0;
///     }
///     yield_!(from);
///     from + yield_from!(countdown(from - 1).boxed())
/// }
///
/// assert_eq!(countdown(3).collect::<Vec<_>>(), [3, 2, 1]);
/// ```
#[macro_export]
macro_rules! yield_from {
    ($($arguments:tt)*) => {
        $crate::__private::in_editor_or!((yield_from $($arguments)*) ::core::compile_error!(
            "`yield_from!` works only in a coroutine; put `#[co::coroutine]` on the function"
        ))
    };
}

/// Yields a frame at a time until a condition holds, and not at all if it holds already.
///
/// The condition is ordinary code of the body, so it can use locals and the context, and the wait
/// can be saved. Takes `state = Name`.
#[doc(alias = "WaitUntil")]
#[macro_export]
macro_rules! wait_until {
    ($($arguments:tt)*) => {
        $crate::__private::in_editor_or!((wait_until $($arguments)*) ::core::compile_error!(
            "`wait_until!` works only in a coroutine; put `#[co::coroutine]` on the function"
        ))
    };
}

/// Yields a frame at a time while a condition holds. The opposite of [`wait_until!`].
#[doc(alias = "WaitWhile")]
#[macro_export]
macro_rules! wait_while {
    ($($arguments:tt)*) => {
        $crate::__private::in_editor_or!((wait_while $($arguments)*) ::core::compile_error!(
            "`wait_while!` works only in a coroutine; put `#[co::coroutine]` on the function"
        ))
    };
}

/// A child that is written in place: an instruction with this body.
///
/// It sees the context, and has the `yields`, `answers` and derives of its coroutine. It takes the locals that
/// it names as a `move` closure would, and `return` and `?` end the block alone.
///
/// ```
/// use coroutine_core::prelude::*;
///
/// #[co::coroutine(yields = u32)]
/// fn twice(limit: u32) {
///     for _ in 0..2 {
///         let last = yield_from!(co::block! {
///             for n in 0..limit {
///                 yield_!(n);
///             }
///             limit
///         });
///         yield_!(last);
///     }
/// }
///
/// assert!(twice(1).eq([0, 1, 0, 1]));
/// ```
#[macro_export]
macro_rules! block {
    ($($body:tt)*) => {
        $crate::__private::in_editor_or!((block $($body)*) ::core::compile_error!(
            "`co::block!` works only in a coroutine, and outside unknown macros; put `#[co::coroutine]` on the function"
        ))
    };
}

/// Makes an import of one of the macros count as used, although the attribute consumed the macro.
///
/// The import also brings in a trait of the same name, whose method generated code calls. Without
/// the import, the call falls through to an inherent method.
pub struct Imports;

pub struct NotImported;

impl core::ops::Deref for Imports {
    type Target = NotImported;

    #[inline]
    fn deref(&self) -> &NotImported {
        &NotImported
    }
}

macro_rules! markers {
    ($($name:ident $method:ident)*) => {
        pub mod markers {$(
            #[doc(hidden)]
            #[allow(non_camel_case_types)] // It must have the macro's name.
            pub trait $name {
                #[inline]
                fn $method(&self) {}
            }

            impl $name for super::Imports {}
        )*}

        impl NotImported {$(
            #[inline]
            pub fn $method(&self) {}
        )*}
    };
}

markers! {
    block __block
    yield_ __yield_
    yield_from __yield_from
    wait_until __wait_until
    wait_while __wait_while
}
