//! Turns a missing trait into one error, on the local that lacks it.
//!
//! Left alone, rustc would report the function's return type and spell out the whole machine. So a
//! [`Present`] passes through one `require` for each local and trait. When a check fails, the type of
//! its result is unknown. Then so is the machine's, and that silences the later error.

use super::{No, Type, Yes};

#[derive(Clone, Copy)]
pub struct Present;

pub trait Proven {
    type Same<M>;

    fn pass<M>(outcome: Type<Self>, machine: M) -> Self::Same<M>;
}

impl Proven for Present {
    type Same<M> = M;

    #[inline]
    fn pass<M>(_: Type<Self>, machine: M) -> M {
        machine
    }
}

/// The proof, once the checks before it have passed. So one mistake gives one error.
pub fn after<C: Proven, P>(_: &C, _: P) -> C::Same<P> {
    crate::private::never()
}

/// Leaves `Outcome` unknown for `Yes`, as a failed check does.
pub trait Refusal<Outcome> {}

impl Refusal<Present> for No {}
impl Refusal<Yes> for Yes {}
impl Refusal<No> for Yes {}

/// What the checks start from, given whether the macro has refused the body in its own words.
pub fn unless_refused<Outcome>(_: impl Refusal<Outcome>) -> Outcome {
    crate::private::never()
}

macro_rules! check {
    ($module:ident, $message:literal, $($bound:tt)*) => {
        pub mod $module {
            use super::*;

            pub trait Has {
                #[inline]
                fn answer(&self) -> Present {
                    Present
                }
            }

            impl<T: $($bound)*> Has for &Type<T> {}

            pub trait Lacks {
                fn answer(&self) -> No {
                    No
                }
            }

            impl<T> Lacks for Type<T> {}

            #[diagnostic::on_unimplemented(
                message = $message,
                label = "this has the type `{T}`",
                note = "implement the trait, or end it before the yield: `drop` a local, and bind what you need of a temporary with a `let`"
            )]
            pub trait Proof<T, Before, After> {}

            impl<T, Same> Proof<T, Same, Same> for Present {}

            pub fn require<T, B, A>(_: B, _: Type<T>, _: impl Proof<T, B, A>) -> A {
                crate::private::never()
            }
        }
    };
}

check!(
    is_clone,
    "this is saved across a yield, but `{T}` is not `Clone` as `derive` requires",
    Clone
);
check!(
    is_debug,
    "this is saved across a yield, but `{T}` is not `Debug` as `derive` requires",
    core::fmt::Debug
);
check!(
    is_send,
    "this is saved across a yield, but `{T}` is not `Send` as `derive` requires",
    Send
);

#[cfg(feature = "serde")]
check!(
    is_serialize,
    "this is saved across a yield, but `{T}` is not `Serialize` as `derive` requires",
    serde::Serialize
);
#[cfg(feature = "serde")]
check!(
    is_deserialize,
    "this is saved across a yield, but `{T}` is not `DeserializeOwned` as `derive` requires",
    serde::de::DeserializeOwned
);

/// Refuses a `RangeInclusive` that may be iterated.
#[cfg(feature = "serde")]
pub mod is_faithful {
    use super::{No, Present, Type};

    pub trait Lossy {
        fn answer(&self) -> No {
            No
        }
    }

    impl<T> Lossy for &Type<core::ops::RangeInclusive<T>> {}

    pub trait Faithful {
        #[inline]
        fn answer(&self) -> Present {
            Present
        }
    }

    impl<T> Faithful for Type<T> {}

    #[diagnostic::on_unimplemented(
        message = "serde would forget that this `{T}` is exhausted, and repeat its last item",
        label = "this is saved across a yield",
        note = "iterate it with `for`, or use a half-open range"
    )]
    pub trait Proof<T> {}

    impl<T> Proof<T> for Present {}

    #[inline]
    pub fn require<T, M>(machine: M, _: Type<T>, _: impl Proof<T>) -> M {
        machine
    }
}
