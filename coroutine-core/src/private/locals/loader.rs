//! Loads a machine whose type is inferred, and so can be reached only through its own function.

use core::any::Any;
use core::marker::PhantomData;

use super::{Deserialize, Deserializer, Load, load};
use crate::private::{Code, Inferred, Type};

/// Makes a finished machine, for the sake of its transition: a closure, which has no other source.
pub trait Loader {
    /// `slot` is an `Option` of the machine, whose type the implementation cannot name.
    fn hand_over(slot: &mut dyn Any);
}

pub fn hand_over<M: Any>(value: M, slot: &mut dyn Any) {
    if let Some(slot) = slot.downcast_mut() {
        *slot = Some(value);
    }
}

/// The machine of a `co::block!`, in a parent that `L` loads.
type Block<S, V, F, R, L, D, H> = Inferred<S, V, F, R, Loading<L, D, H>>;

#[inline]
pub fn hand_over_block<S, V, F, R, L, D, H>(
    _: Type<L>,
    block: Block<S, V, F, R, L, D, H>,
    slot: &mut dyn Any,
) where
    Block<S, V, F, R, L, D, H>: Any,
{
    hand_over(block, slot);
}

#[inline]
fn blank<M: Any, L: Loader>() -> M {
    let mut blank: Option<M> = None;
    L::hand_over(&mut blank);
    blank.expect("a loader makes the machine that names it")
}

/// A block at its start. Its code is named in parts, so that rustc knows it for an instruction early on.
#[inline]
#[allow(clippy::type_complexity)] // Nothing names it.
pub fn started<S, V, F, N, E, G, X, R, L: Loader, D, H>(
    _: Type<Block<S, V, Code<F, N, E, G, X>, R, L, D, H>>,
    start: (S, V),
) -> Block<S, V, Code<F, N, E, G, X>, R, L, D, H>
where
    Block<S, V, Code<F, N, E, G, X>, R, L, D, H>: Any,
{
    let mut block: Block<S, V, _, R, L, D, H> = blank::<_, L>();
    (block.state, block.slots) = start;
    block
}

pub fn same_output<S, V, F, R, L, T, W, G, H>(
    _: Type<Inferred<S, V, F, R, L>>,
    _: Inferred<T, W, G, R, H>,
) {
}

#[inline]
pub fn has_no_output<S, V, F, L>(_: Type<Inferred<S, V, F, (), L>>) {}

/// Hands over the value of the `#[saved(default)]` with this number.
pub type Defaults<'a> = &'a dyn Fn(usize, &mut dyn Any);

/// What such a function calls. `ty` is that of the local.
pub fn hand_over_default<T: Any>(_: Type<T>, slot: &mut dyn Any, value: T) {
    hand_over(value, slot);
}

pub fn default_of<T: Any>(defaults: Defaults<'_>, number: usize) -> T {
    let mut value = None;
    defaults(number, &mut value);
    value.expect("a default has the type of its local")
}

pub fn no_defaults(_: usize, _: &mut dyn Any) {}

/// The [`Loader`] `L`, the [`Defaults`], and what the machine had in their place.
pub struct Loading<L, D, X>(PhantomData<fn() -> L>, D, X);

impl<L, D: Copy, X: Clone> Clone for Loading<L, D, X> {
    #[inline]
    fn clone(&self) -> Self {
        Self(PhantomData, self.1, self.2.clone())
    }
}

impl<S, V, F, R, X> Inferred<S, V, F, R, X> {
    #[inline]
    pub fn loaded_by<L, D>(self, defaults: D) -> Inferred<S, V, F, R, Loading<L, D, X>>
    where
        D: Fn(usize, &mut dyn Any),
    {
        Inferred {
            state: self.state,
            slots: self.slots,
            transition: self.transition,
            loader: Loading(PhantomData, defaults, self.loader),
            output: PhantomData,
        }
    }
}

impl<'de, T: Load<V>, V, F, R, L: Loader, D, X> Deserialize<'de>
    for Inferred<T, V, F, R, Loading<L, D, X>>
where
    D: Fn(usize, &mut dyn Any),
    Self: 'static,
{
    fn deserialize<I: Deserializer<'de>>(deserializer: I) -> Result<Self, I::Error> {
        let mut machine: Self = blank::<_, L>();
        machine.state = load(&mut machine.slots, &machine.loader.1, deserializer)?;
        Ok(machine)
    }
}
