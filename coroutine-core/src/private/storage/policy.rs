//! Decides whether a save needs a finished local: one that nothing uses again, and is kept only to be dropped.
//!
//! It must be saved if it has a destructor of its own, is saved if something inside it may have one, and is
//! left out if dropping it only frees memory.

use core::marker::PhantomData;
use core::mem::needs_drop;

use super::Vacant;
use crate::private::{Bool, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// A save that lacks it is refused.
    Required,
    /// It is saved, since something inside it may have a destructor, but older saves may lack it.
    Optional,
    /// Dropping it only frees memory, so it is not saved. Format 1 has it all the same.
    Freed,
}

pub trait SavePolicy {
    /// What a save has of a local of the type `T`.
    type Stored<T>;

    const NEED: Need;
    /// Whether that is the local itself.
    const IS_STORED: bool = true;

    fn stored<T>(value: &T) -> Option<&Self::Stored<T>>;
    fn restored<T>(stored: Self::Stored<T>) -> Option<T>;
}

/// A save must have it, for instance because it has a destructor of its own.
pub struct Required;

/// Beyond freeing memory, dropping it drops values of the type `X`.
pub struct Drops<X: ?Sized>(PhantomData<X>);

/// The same, for a type that serde cannot write, and that is therefore [`LeftOut`].
pub struct Unwritten<X: ?Sized>(PhantomData<X>);

/// A clone or a save goes without a value, whose drop would drop values of the type `X`.
///
/// That must lose no destructor. No trait sees into the fields of a type, so a constant checks it:
///
/// ```compile_fail,E0080
/// struct Log(std::fs::File);
///
/// #[coroutine_core::coroutine(yields = u32, derive(Serialize))]
/// fn cutscene() {
///     let _log = std::fs::File::open("log").map(Log);
///     yield_!(0);
/// }
///
/// serde_json::to_string(&cutscene());
/// ```
///
/// The same goes for a temporary:
///
/// ```compile_fail,E0080
/// struct Lease(Option<std::fs::File>, u32);
///
/// fn lease() -> Lease {
///     Lease(None, 2)
/// }
///
/// #[coroutine_core::coroutine(yields = u32, derive(Clone))]
/// fn work() {
///     for n in 0..lease().1 {
///         yield_!(n);
///     }
/// }
///
/// work().count();
/// ```
///
/// And for what is left of a local:
///
/// ```compile_fail,E0080
/// struct Job(String, Option<std::fs::File>);
///
/// #[coroutine_core::coroutine(yields = String, derive(Clone))]
/// fn work() {
///     let job = Job(String::new(), None);
///     let name = job.0;
///     yield_!(name);
/// }
///
/// work().count();
/// ```
pub struct LeftOut<X: ?Sized>(PhantomData<X>);

impl<X: ?Sized> LeftOut<X> {
    /// Generated code calls it in a `const` block, so that the error points to the value.
    #[track_caller]
    pub const fn check() -> Type<X> {
        assert!(
            !needs_drop::<X>(),
            "a value that is kept through a yield may run a destructor, so a clone or a save needs it, \
             but it lacks a trait in `derive` or is made with a closure. Implement the trait, or end the \
             value before the yield: bind what you need of a temporary first, as in \
             `let n = lease().size();`, `drop` a local, or give it a block of its own"
        );
        Type::NEW
    }
}

macro_rules! written {
    ($([$($generics:tt)*] $policy:ty => $need:expr;)*) => {$(
        impl<$($generics)*> SavePolicy for $policy {
            type Stored<T> = T;

            const NEED: Need = $need;

            fn stored<T>(value: &T) -> Option<&T> {
                Some(value)
            }

            fn restored<T>(stored: T) -> Option<T> {
                Some(stored)
            }
        }
    )*};
}

written! {
    [] Required => Need::Required;
    [X: ?Sized] Drops<X> => if needs_drop::<X>() { Need::Optional } else { Need::Freed };
}

impl<X: ?Sized> SavePolicy for Unwritten<X> {
    type Stored<T> = ();

    const NEED: Need = {
        let _ = LeftOut::<X>::check();
        Need::Freed
    };
    const IS_STORED: bool = false;

    fn stored<T>(_: &T) -> Option<&()> {
        None
    }

    fn restored<T>((): ()) -> Option<T> {
        None
    }
}

/// A policy for the field of a named enum, which must have a value after loading.
pub trait Refills<T>: SavePolicy {
    fn empty() -> Option<T>;
}

impl<T> Refills<T> for Required {
    fn empty() -> Option<T> {
        None
    }
}

impl<T: Vacant, X: ?Sized> Refills<T> for Drops<X> {
    fn empty() -> Option<T> {
        Some(T::default())
    }
}

impl<T: Vacant, X: ?Sized> Refills<T> for Unwritten<X> {
    fn empty() -> Option<T> {
        Some(T::default())
    }
}

type Unrequired<S, X> = <S as Bool>::Select<Type<Drops<X>>, Type<Unwritten<X>>>;

/// The policy of a local, from whether a save must have it, whether it has serde's traits, and what is
/// dropped with it.
pub fn save_policy<R: Bool, S: Bool, X: ?Sized>(
    is_required: R,
    has_serde: S,
    _: Type<X>,
) -> R::Select<Type<Required>, Unrequired<S, X>> {
    is_required.select(Type::NEW, has_serde.select(Type::NEW, Type::NEW))
}

/// Turns a yes to "must it be kept?" into this policy.
pub fn kept_at<K: Bool, L>(keeps: K, policy: Type<L>) -> K::Select<Type<L>, K> {
    keeps.select(policy, keeps)
}
