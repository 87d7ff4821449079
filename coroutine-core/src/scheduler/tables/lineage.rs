//! Which start led to which, so that starts without end can be refused.
//!
//! The height of the stack cannot tell: a long chain of handlers is deep and finite, and one that
//! is put off until there is room can be shallow and endless.

use alloc::vec::Vec;
use core::fmt;

/// How deep starts may nest: a coroutine that starts one before its first yield, and so on.
pub const MAX_DEPTH: u32 = 128;

/// How often the runs that stem from one start may hit [`MAX_DEPTH`] before they may start nothing.
/// A run that starts itself twice would otherwise hit it 2^128 times.
const MAX_OVERFLOWS: u8 = 8;

/// The runs started since the outermost call into a run began, in start order.
#[derive(Default)]
pub(crate) struct Lineage(Vec<Birth>);

#[derive(Clone, Copy)]
struct Birth {
    /// The position of its earliest ancestor here.
    root: u32,
    generation: u8,
    /// Counted in the root.
    overflows: u8,
}

/// Why a start is refused. Displays as the rest of a sentence about that start.
pub(crate) enum Runaway {
    TooDeep,
    Endless,
}

impl Lineage {
    /// Notes a start by the run that is `age` starts old, where 1 is the latest, or by the host.
    /// While the stack is shallow, no number of generations is too many.
    #[inline]
    pub(crate) fn add(&mut self, age: Option<u32>, is_deep: bool) -> Result<(), Runaway> {
        let mut birth = Birth {
            root: self.0.len() as u32,
            generation: 1,
            overflows: 0,
        };
        if let Some(position) = age.and_then(|age| self.0.len().checked_sub(age as usize)) {
            let starter = self.0[position];
            let overflows = &mut self.0[starter.root as usize].overflows;
            if *overflows >= MAX_OVERFLOWS {
                return Err(Runaway::Endless);
            }
            if is_deep && u32::from(starter.generation) >= MAX_DEPTH {
                *overflows += 1;
                return Err(Runaway::TooDeep);
            }
            (birth.root, birth.generation) = (starter.root, starter.generation.saturating_add(1));
        }
        self.0.push(birth);
        Ok(())
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl fmt::Display for Runaway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooDeep => write!(f, "is nested more than {MAX_DEPTH} deep"),
            Self::Endless => write!(
                f,
                "is among starts that keep nesting more than {MAX_DEPTH} deep, as if without end"
            ),
        }
    }
}
