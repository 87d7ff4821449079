//! A start steps the new run at once, so starts can nest without end. Each is therefore noted with its
//! depth, and one that is too deep is refused.
//!
//! The height of the stack cannot tell: a long chain of handlers is deep and finite, and one that is
//! put off until there is room can be shallow and endless.

use alloc::vec::Vec;
use core::fmt;

/// How deep starts may nest: a coroutine that starts one before its first yield, and so on.
pub(crate) const MAX_DEPTH: u32 = 128;

/// How often the runs that stem from one start may hit [`MAX_DEPTH`] before they may start nothing.
/// A run that starts itself twice would otherwise hit it 2^128 times.
const MAX_OVERFLOWS: u8 = 8;

/// The runs started since the outermost call into a run began, in start order.
#[derive(Default)]
pub(crate) struct Nesting(Vec<Start>);

#[derive(Clone, Copy)]
struct Start {
    /// The position of its earliest ancestor here.
    root: u32,
    depth: u8,
    /// Counted in the root.
    overflows: u8,
}

/// Why a start is refused. Displays as the rest of a sentence about that start.
pub(crate) enum NestingError {
    TooDeep,
    Endless,
}

impl Nesting {
    /// Notes a start by the run that is `age` starts old, where 1 is the latest, or by the host.
    /// While the stack is shallow, no depth is too great.
    #[inline]
    pub(crate) fn add(&mut self, age: Option<u32>, is_deep: bool) -> Result<(), NestingError> {
        let mut start = Start {
            root: self.0.len() as u32,
            depth: 1,
            overflows: 0,
        };
        if let Some(position) = age.and_then(|age| self.0.len().checked_sub(age as usize)) {
            let starter = self.0[position];
            let overflows = &mut self.0[starter.root as usize].overflows;
            if *overflows >= MAX_OVERFLOWS {
                return Err(NestingError::Endless);
            }
            if is_deep && u32::from(starter.depth) >= MAX_DEPTH {
                *overflows += 1;
                return Err(NestingError::TooDeep);
            }
            (start.root, start.depth) = (starter.root, starter.depth.saturating_add(1));
        }
        self.0.push(start);
        Ok(())
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl fmt::Display for NestingError {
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
