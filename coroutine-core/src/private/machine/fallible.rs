//! Keeps a machine that ends with a `Result` from being an `Iterator`, which would lose the error.

use core::marker::PhantomData;

use crate::private::No;

/// The end of a machine, which may be an error if it `FAILS`.
pub struct Ends<const FAILS: bool>;

#[diagnostic::on_unimplemented(
    message = "this coroutine returns a `Result`, and iterating it would lose the error",
    label = "call `results()` on this",
    note = "`results()` gives each value as `Ok` and then the error; `keep_output()` keeps any other `Result`"
)]
#[allow(non_camel_case_types)] // An error about a method of `Iterator` shows only this name.
pub trait is_iterable_without_results {}

#[diagnostic::do_not_recommend]
impl is_iterable_without_results for &Ends<false> {}

/// The inherent constant comes before that of the trait, where there is one.
pub struct Output<T>(PhantomData<T>);

impl<T, E> Output<Result<T, E>> {
    pub const FAILS: bool = true;
}

pub trait Succeeds {
    const FAILS: bool = false;
}

impl<T> Succeeds for Output<T> {}

#[doc(hidden)]
#[macro_export]
macro_rules! __fails {
    ($output:ty) => {{
        use $crate::__private::Succeeds as _;
        <$crate::__private::Output<$output>>::FAILS
    }};
}

pub use __fails as fails;

#[diagnostic::on_unimplemented(
    message = "with `name =`, a coroutine cannot return a `Result` under a generic alias",
    label = "write this type as `Result<..>`"
)]
pub trait IsNoResult {}

#[diagnostic::do_not_recommend]
impl IsNoResult for No {}

pub fn is_no_result(_: impl IsNoResult) {}
