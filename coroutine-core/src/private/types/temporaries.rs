//! Has rustc refuse a temporary that the macro cannot see, and so cannot keep.

use super::Type;

/// The first of two values, as an argument: nothing in it is extended, and the second is evaluated after it.
#[inline]
pub fn first<T>(value: T, (): ()) -> T {
    value
}

/// Refuses a macro call of the type `$type` that leaves a temporary behind. `$exit` has the type that a
/// `return` in it gives.
///
/// Two futures differ only in whether they suspend before the end of its statement, and so in size if it does.
#[doc(hidden)]
#[macro_export]
macro_rules! __leaves_nothing {
    ($type:expr, $call:expr, $exit:expr) => {{
        use $crate::__private::{Differs as _, Expected, Type};
        let sizes = Type::NEW;
        $crate::__types_only! {
            let within = async {
                // It fills the padding after the state.
                let filler = [0_u8; 7];
                match Expected($type, $call).__discard() {
                    () => ::core::future::pending::<()>().await,
                }
                let _ = &filler;
                $exit
            };
            let after = async {
                let filler = [0_u8; 7];
                Expected($type, $call).__discard();
                ::core::future::pending::<()>().await;
                let _ = &filler;
                $exit
            };
            sizes.is(&(within, after));
        }
        $crate::__private::same_size(sizes)
    }};
}

/// A value, which takes the type `T` if it can. One with a closure in it has a type of its own each time.
pub struct Expected<T, V>(pub Type<T>, pub V);

impl<T> Expected<T, T> {
    pub fn __discard(self) {}
}

pub trait Differs: Sized {
    fn __discard(self) {}
}

impl<T, V> Differs for Expected<T, V> {}

#[inline]
pub fn same_size<A, B>(_: Type<(A, B)>) {
    const {
        assert!(
            size_of::<A>() == size_of::<B>(),
            "a macro leaves a temporary that plain Rust keeps through a yield in the same statement; \
             bind the macro's value with a `let` first"
        );
    }
}

/// Unless `$is_excused`, refuses a constant with a destructor, which makes a temporary as a static does not.
#[doc(hidden)]
#[macro_export]
macro_rules! __require_static {
    ($is_excused:expr, $reference:expr) => {{
        let route = $crate::__private::Route::NEW;
        route.is($is_excused);
        let _ = || {
            $crate::__either!(route, (), {
                let _: &'static _ = $reference;
            })
        };
        $crate::__private::Yes
    }};
}

/// The edition decides when some temporaries drop. `gen` can name a type only before 2024.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_edition {
    ($name:ty, $is_2024:tt) => { $crate::__confirm_edition!(@same false $is_2024) };
    ($keyword:tt, $is_2024:tt) => { $crate::__confirm_edition!(@same true $is_2024) };
    (@same true true) => {};
    (@same false false) => {};
    (@same $($differ:tt)*) => {
        compile_error!("cannot tell the edition of this coroutine; bind its temporaries with `let`")
    };
}

pub use {
    __confirm_edition as confirm_edition, __leaves_nothing as leaves_nothing,
    __require_static as require_static,
};
