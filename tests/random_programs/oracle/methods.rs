//! Methods whose names suggest the wrong way of taking `self`.

use super::{Noisy, make, maybe, note};

/// These consume the guard.
impl Noisy {
    pub fn finish(self) -> Self {
        note(self.0);
        self
    }

    pub fn commit(self) -> u32 {
        note(self.0)
    }

    pub fn len(self) -> u32 {
        note(self.0)
    }

    pub fn first(self) -> u32 {
        note(self.0)
    }

    pub fn get(self, other: u32) -> u32 {
        self.plus(other)
    }
}

/// These only borrow it. Those that borrow it uniquely change it, so that a call on a copy shows.
#[allow(clippy::wrong_self_convention)] // The names are meant to mislead.
impl Noisy {
    pub fn into_x(&self, other: u32) -> u32 {
        self.plus(other)
    }

    pub fn unwrap_x(&self, other: u32) -> u32 {
        self.plus(other)
    }

    pub fn map(&self, other: u32) -> u32 {
        self.plus(other)
    }

    pub fn boxed(&self) -> u32 {
        self.id()
    }

    pub fn count(&self) -> u32 {
        self.id()
    }

    pub fn unwrap(&self) -> u32 {
        self.id()
    }

    pub fn expect_x(&mut self, other: u32) -> u32 {
        self.0 ^= other;
        self.id()
    }

    pub fn into_y(&mut self, other: u32) -> u32 {
        self.expect_x(other)
    }

    pub fn leak(&mut self) -> u32 {
        self.expect_x(64)
    }

    pub fn take(&mut self) -> u32 {
        self.expect_x(128)
    }
}

/// These give a scrutinee or the head of a loop, which does not borrow the guard.
impl Noisy {
    pub fn offer(&self) -> Option<Self> {
        self.id();
        maybe()
    }

    pub fn brood(&self) -> Vec<Self> {
        self.id();
        vec![make(), make()]
    }
}
