//! What stands for a saved child that no longer fits its yield, until the next step.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use crate::instruction::Kind;
use crate::{Instruction, NoDrop, Step};

/// It ends at once, and takes the scopes that were open in that child with it.
pub struct Abandoned<Y> {
    pub(in crate::private) scopes: u16,
    pub(in crate::private) yields: PhantomData<fn() -> Y>,
}

/// The output of an [`Abandoned`], which tells its scopes that they have not run to their end.
pub struct Restarted;

pub fn abandoned<Y>() -> Abandoned<Y> {
    let (scopes, yields) = (0, PhantomData);
    Abandoned { scopes, yields }
}

impl<Cx: ?Sized, Y> Instruction<Cx> for Abandoned<Y> {
    type Yield = Y;
    type Output = Restarted;

    fn step(&mut self, _: &mut Cx) -> Step<Y, Restarted> {
        Step::Done(Restarted)
    }

    fn __kind(&self) -> Kind {
        if self.scopes > 0 {
            Kind::Custom
        } else {
            Kind::Wait
        }
    }

    fn __depth(&self) -> i32 {
        self.scopes.saturating_sub(1).into()
    }
}

impl<Y> NoDrop for Abandoned<Y> {}

impl<Y> Clone for Abandoned<Y> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<Y> Debug for Abandoned<Y> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("Abandoned")
    }
}
