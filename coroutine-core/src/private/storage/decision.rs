//! Saves a local that nothing uses again, but only if its type may have a destructor.
//!
//! The choice is a type that is inferred last, when the local's own type is known. The move of the
//! local sits behind a call that returns a value of that type. For a skipped local the type is
//! uninhabited, so the borrow checker never sees the move, and a finished borrow does no harm.
//!
//! Until the choice is made, rustc returns to each open bound after nearly every expression. So these
//! types have as few as they can.

use core::marker::PhantomData;
use core::mem::needs_drop;

use super::{Required, SavePolicy, Skipped, Slot};
use crate::private::{Inert, No, Type, Yes, never};

/// `L` is its [`SavePolicy`] in a save.
pub struct Keep<L = Required>(PhantomData<fn() -> L>);

/// With `CLAIMS_NO_DROP`, it rests on a `NoDrop` impl, which is checked.
pub enum Skip<const CLAIMS_NO_DROP: bool> {}

pub trait Choice: Sized {
    type Opposite: Choice;
    type SavePolicy: SavePolicy;

    const KEEPS: bool;
    const CLAIMS_NO_DROP: bool;

    fn token() -> Self;
}

impl<L: SavePolicy> Choice for Keep<L> {
    type Opposite = Skip<false>;
    type SavePolicy = L;

    const KEEPS: bool = true;
    const CLAIMS_NO_DROP: bool = false;

    #[inline]
    fn token() -> Self {
        Self(PhantomData)
    }
}

impl<const CLAIMS_NO_DROP: bool> Choice for Skip<CLAIMS_NO_DROP> {
    type Opposite = Keep;
    type SavePolicy = Required;

    const KEEPS: bool = false;
    const CLAIMS_NO_DROP: bool = CLAIMS_NO_DROP;

    fn token() -> Self {
        never()
    }
}

/// What follows from the answer to "must it be kept?".
pub trait Verdict {
    type Choice;
    /// What holds a local of the type `T`, with the choice `C` for when it is finished and the traits `H`.
    type Cell<T, C, H>;
}

impl Verdict for Yes {
    type Choice = Keep;
    type Cell<T, C, H> = Slot<T, C, H>;
}

impl<L> Verdict for Type<L> {
    type Choice = Keep<L>;
    type Cell<T, C, H> = Slot<T, Keep<L>, H>;
}

impl Verdict for No {
    type Choice = Skip<false>;
    type Cell<T, C, H> = Skipped;
}

impl Verdict for Inert {
    type Choice = Skip<true>;
    type Cell<T, C, H> = Skipped;
}

/// A cell that has no room drops what it is given, and nothing asks it for that again.
pub trait Holds<T>: Default {
    #[inline]
    fn holding<Token>(_: Token, _: T) -> Self {
        Self::default()
    }

    fn place(&mut self) -> &mut T {
        never()
    }

    fn into_value(self) -> T {
        never()
    }
}

impl<T, C, H> Holds<T> for Slot<T, C, H> {
    #[inline]
    fn holding<Token>(_: Token, value: T) -> Self {
        Self::new(value)
    }

    #[inline]
    fn place(&mut self) -> &mut T {
        self.get_mut()
    }

    #[inline]
    fn into_value(mut self) -> T {
        self.take()
    }
}

impl<T> Holds<T> for Skipped {}

/// Carries the choice `C` for a local of the type `T`, whose cell is an `F`.
///
/// It has fields in place of methods, since each call of a method would add its own open bounds.
pub struct Decision<T, F, C> {
    pub local: Type<T>,
    pub keeps: bool,
    pub token: fn() -> C,
    pub hold: fn(C, T) -> F,
    pub empty: fn() -> F,
}

impl<T, F, C> Clone for Decision<T, F, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, F, C> Copy for Decision<T, F, C> {}

impl<T, F: Holds<T>, C: Choice> Decision<T, F, C> {
    pub const NEW: Self = {
        assert!(
            !(C::CLAIMS_NO_DROP && needs_drop::<T>()),
            "a local that is in scope at a yield has a destructor, but its type is `NoDrop`; \
             `drop` it before the yield, or use it after"
        );

        Self {
            local: Type::NEW,
            keeps: C::KEEPS,
            token: C::token,
            hold: F::holding,
            empty: F::default,
        }
    };

    /// A decision for the same local and cell, with a choice of its own.
    #[inline]
    pub fn fork<D: Choice>(self) -> Decision<T, F, D> {
        Decision::NEW
    }

    /// Cannot return if the choice is to keep.
    #[inline]
    pub fn otherwise(self) -> C::Opposite {
        Choice::token()
    }

    #[inline]
    pub fn take(self, cell: F) -> T {
        cell.into_value()
    }

    #[inline]
    pub fn place(self, cell: &mut F) -> &mut T {
        cell.place()
    }
}

/// A choice between two ways of writing some code. [`Keep`] takes the first, and [`Skip`] the second.
pub type Route<C> = Decision<(), Skipped, C>;

impl<T, F, C> Decision<T, F, C> {
    /// Makes the choice.
    pub fn is(self, _: impl Verdict<Choice = C>) {}

    /// Makes the choice, and gives the cell room only if the local is kept.
    pub fn with_cell<H>(self, _: impl Verdict<Choice = C, Cell<T, Keep, H> = F>, _: H) {}

    /// Gives the cell room or not, whatever the choice.
    pub fn has_room<H>(self, _: impl Verdict<Cell<T, C, H> = F>, _: H) {}
}

impl<T, C> Decision<T, Slot<T, C>, C> {
    /// Makes the cell the slot that held the local while it was in use.
    pub fn is_for(self, _: &Slot<T, C>) {}
}

impl<T, C> Decision<T, Slot<T>, C> {
    /// Makes the choice for a field of a named enum, whose type is fixed.
    pub fn with_field(self, _: impl Verdict<Choice = C>) {}
}

impl<T, C> Decision<T, Skipped, C> {
    /// Makes the choice for a local that a named enum has no field for.
    pub fn without_cell<A: Verdict<Choice = C> + Unsaved<T>>(self, _: A) {}
}

#[diagnostic::on_unimplemented(
    message = "this local may have a destructor, so it is saved, and `name =` needs its type",
    label = "state its type, `{T}`"
)]
pub trait Unsaved<T> {}

impl<T> Unsaved<T> for No {}
impl<T> Unsaved<T> for Inert {}

/// The cell for a local: `keep!(decision, local)`. Or fills one: `keep!(decision, local => cell)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($decision:ident, $local:expr) => {
        if $decision.keeps {
            ($decision.hold)(($decision.token)(), $local)
        } else {
            ($decision.empty)()
        }
    };
    ($decision:ident, $local:expr => $cell:expr) => {
        if $decision.keeps {
            $cell = ($decision.hold)(($decision.token)(), $local);
        }
    };
}
pub use __keep as keep;

/// Two ways, of which the borrow checker sees only the one that is chosen.
#[doc(hidden)]
#[macro_export]
macro_rules! __either {
    ($decision:ident, $yes:expr, $no:expr) => {
        if $decision.keeps {
            ($decision.token)();
            $yes
        } else {
            $decision.otherwise();
            $no
        }
    };
}

pub use __either as either;

/// Implemented by the token of a route. Only on the way that is taken must the two types be one.
pub trait Passes<A, B> {
    fn pass(self, value: A) -> B;
}

impl<T> Passes<T, T> for Keep {
    #[inline]
    fn pass(self, value: T) -> T {
        value
    }
}

impl<A, B, const CLAIMS_NO_DROP: bool> Passes<A, B> for Skip<CLAIMS_NO_DROP> {
    fn pass(self, _: A) -> B {
        never()
    }
}

/// A value on the first way of a route. It has any type if that is not chosen.
#[doc(hidden)]
#[macro_export]
macro_rules! __chosen {
    ($route:ident, $value:expr) => {
        $crate::__private::Passes::pass(($route.token)(), $value)
    };
}

pub use __chosen as chosen;
