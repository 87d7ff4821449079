//! The machine of a coroutine that has a compile error. It has every trait and never runs.

use core::marker::PhantomData;

use super::{Generated, Machine, forward_generated};

use crate::private::never;
use crate::{Instruction, Step};

pub struct Stub<Y, R>(PhantomData<fn() -> (Y, R)>);

impl<Y, R> Stub<Y, R> {
    #[allow(clippy::new_without_default)] // Generated code needs an inherent function.
    pub fn new() -> Self {
        never()
    }

    /// What an editor sees of a `co::block!`.
    pub fn ending_as(_: impl FnOnce() -> R) -> Self {
        never()
    }
}

impl<Cx: ?Sized, Y, R> Instruction<Cx> for Stub<Y, R> {
    type Yield = Y;
    type Output = R;

    fn step(&mut self, _: &mut Cx) -> Step<Y, R> {
        never()
    }
}

impl<Y, R> Generated for Stub<Y, R> {
    forward_generated!(|_this| crate::private::any::<&dyn Generated>());
}

impl<Y, R, K> Machine<K> for Stub<Y, R> {}

impl<Y, R> Clone for Stub<Y, R> {
    fn clone(&self) -> Self {
        never()
    }
}

impl<Y, R> core::fmt::Debug for Stub<Y, R> {
    fn fmt(&self, _: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        never()
    }
}

#[cfg(feature = "serde")]
impl<Y, R> serde::Serialize for Stub<Y, R> {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        never()
    }
}

#[cfg(feature = "serde")]
impl<'de, Y, R> serde::Deserialize<'de> for Stub<Y, R> {
    fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        never()
    }
}
