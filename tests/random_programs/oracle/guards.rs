//! Guards that a machine may be unable to keep.

use super::{Noisy, event, note};

/// Borrows what it guards.
pub struct Lock<'a> {
    owner: &'a Noisy,
    pub id: u32,
}

impl Noisy {
    pub fn lock(&self) -> Lock<'_> {
        Lock {
            owner: self,
            id: self.id(),
        }
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        event(format!("drop the lock of {}", self.owner.0));
    }
}

/// Can be neither cloned nor saved.
pub struct Bare {
    pub id: u32,
}

pub fn bare(id: u32) -> Bare {
    Bare { id: note(id) }
}

impl Drop for Bare {
    fn drop(&mut self) {
        event(format!("drop bare {}", self.id));
    }
}
