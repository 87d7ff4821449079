//! A broad range of coroutines, which each of the crates beside this file compiles in its own way.
//!
//! Nothing of the standard prelude is imported under its own name, so that generated code cannot
//! lean on it.

#![allow(clippy::must_use_candidate)] // Plain functions with these signatures would get it too.

use ::core::cell::Cell;
use ::core::option::Option as Maybe;
use ::core::result::Result as Outcome;
use ::coroutine_core::prelude::co;

/// Counts its drops.
#[derive(Debug)]
pub struct Guard<'a>(pub &'a Cell<u32>);

impl ::core::ops::Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}

#[co::coroutine(yields = u8, answers = &[u8], derive(Clone, Debug))]
pub fn first_byte() -> u8 {
    yield_!(0)[0]
}

#[co::coroutine(yields = u8, answers = &[u8], name = Flag)]
pub fn flag(#[context] is_set: &mut bool) {
    *is_set = yield_!(1).is_empty();
}

#[co::coroutine(yields = u8, answers = &[u8])]
pub fn header(#[context] is_set: &mut bool, offset: &u8) -> u8 {
    yield_!(2);
    yield_from!(flag());
    yield_from!(first_byte()) + *offset
}

macro_rules! trace {
    ($value:expr) => {
        #[cfg(false)]
        {
            $value
        }
    };
}

#[co::coroutine(yields = u32, derive(Clone))]
pub fn traces(count: u32) {
    trace!(count);
    yield_!(count);
}

#[co::coroutine(yields = u64)]
pub fn with_capitals(#[allow(non_snake_case)] N: u64) {
    #[allow(non_snake_case)]
    let mut M = [1, 2];
    for n in 0..N {
        M[0] += n;
        yield_!(M[0] + M[1] + N);
    }
}

#[co::coroutine(yields = u64, derive(Clone, Debug, Send))]
pub fn fibonacci() {
    let (mut a, mut b) = (1, 1);
    loop {
        yield_!(a);
        (a, b) = (b, a + b);
    }
}

#[co::coroutine(yields = u32, name = Echo, derive(Clone, Debug))]
pub fn echo(value: u32) -> u32 {
    yield_!(value, state = Said);
    value
}

/// Yields in the position of an operand.
#[co::coroutine(yields = u32)]
pub fn operands(mut totals: [u32; 2]) -> (u32, bool) {
    let mut last = totals[0] + yield_from!(echo(1));
    totals[1] += yield_from!(echo(2));
    let is_same = totals[0] == {
        totals[0] = yield_from!(echo(3));
        last
    };
    if is_same || yield_from!(echo(4)) > last {
        last = u32::wrapping_add(totals[1], yield_from!(echo(5)));
    }
    (last + totals[0], is_same)
}

/// Has a drop flag, a held guard, a shadowed local and a deferred one.
#[co::coroutine(yields = u32, derive(Debug))]
pub fn guarded(drops: &Cell<u32>, is_early: bool) {
    let _held = Guard(drops);
    let flagged = Guard(drops);
    if is_early {
        ::core::mem::drop(flagged);
    }
    let count = drops.get();
    {
        let count = count + 10;
        yield_!(count);
    }
    let later;
    if count == 0 {
        yield_!(0);
        later = Guard(drops);
        later.0.set(0);
    }
    yield_!(count);
}

/// # Errors
///
/// Returns the first byte that is no digit.
#[co::coroutine(yields = u32)]
pub fn digits(text: &[u8]) -> Outcome<u32, u8> {
    let mut sum = 0;
    'bytes: for &byte in text {
        let digit = match byte {
            b' ' => continue,
            b'.' => break 'bytes,
            _ => (byte as char).to_digit(10).ok_or(byte)?,
        };
        yield_!(digit);
        sum += digit;
    }
    Outcome::Ok(sum)
}

/// Keeps a large local in place while it loops.
#[co::coroutine(yields = u8)]
pub fn histogram<const N: usize>(mut counts: [u8; N]) -> Maybe<u8> {
    let mut index = 0;
    while index < N {
        counts[index] += 1;
        yield_!(counts[index]);
        index += 1;
    }
    let Maybe::Some(&first) = counts.first() else {
        yield_!(0);
        return Maybe::None;
    };
    Maybe::Some(first)
}

#[co::coroutine(name = Door, derive(Clone, Debug, Send))]
pub fn door(#[context] is_pushed: &mut bool, frames: u32) -> u32 {
    wait_until!(*is_pushed, state = Closed);
    for _ in 0..frames {
        yield_!((), state = Opening);
    }
    wait_while!(*is_pushed);
    frames
}

#[co::coroutine]
pub fn corridor(#[context] is_pushed: &mut bool) -> u32 {
    let first = yield_from!(door(1));
    *is_pushed = true;
    yield_!();
    first + yield_from!(door(0))
}

#[cfg(feature = "serde")]
#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn saved(last: u32) {
    for number in 0..=last {
        yield_!(number);
    }
}

#[derive(Debug)]
pub struct Ring<T>(pub [T; 2]);

#[co::coroutines]
impl<T: ::core::marker::Copy> Ring<T> {
    #[coroutine(yields = &T)]
    pub fn each(&self) {
        for item in &self.0 {
            yield_!(item);
        }
    }

    #[coroutine(yields = T, name = Turn)]
    pub fn turn(&mut self, times: usize) {
        for _ in 0..times {
            self.0.swap(0, 1);
            yield_!(self.0[0]);
        }
    }

    #[coroutine(yields = T)]
    pub fn into_mapped(self, map: impl ::core::ops::Fn(T) -> T) {
        let [first, second] = self.0;
        yield_!(map(first));
        yield_!(map(second));
    }
}

pub trait Script {
    #[co::coroutine(yields = u32)]
    fn play(&self) {
        yield_from!(echo(7));
    }
}

impl Script for () {}

#[cfg(test)]
mod tests {
    use ::core::iter::Iterator as _;
    use ::core::{assert, assert_eq, cell::Cell, matches};
    use ::coroutine_core::{Instruction as _, Step};

    use super::{Door, Maybe, Outcome, Ring, Script as _};

    #[test]
    fn generators() {
        assert!(super::fibonacci().take(5).eq([1, 1, 2, 3, 5]));
        assert!(().play().eq([7]));

        let mut operands = super::operands([1, 5]);
        assert!(operands.by_ref().take(5).eq([1, 2, 3, 4, 5]));
        assert_eq!(operands.step(&mut ()), Step::Done((15, false)));

        let mut histogram = super::histogram([1, 2]);
        assert!(histogram.by_ref().take(2).eq([2, 3]));
        assert_eq!(histogram.step(&mut ()), Step::Done(Maybe::Some(2)));
    }

    #[test]
    fn guards() {
        let drops = Cell::new(0);
        assert!(super::guarded(&drops, true).eq([11, 1]));
        assert_eq!(drops.replace(0), 2);
        assert!(super::guarded(&drops, false).eq([10, 0, 0]));
        assert_eq!(drops.get(), 3);
    }

    #[test]
    fn errors() {
        assert!(::coroutine_core::GeneratorExt::keep_output(super::digits(b"1 2.3")).eq([1, 2]));
        let step = super::digits(b"x").step(&mut ());
        assert_eq!(step, Step::Done(Outcome::Err(b'x')));
    }

    #[test]
    fn contexts() {
        let mut door = super::door(1);
        door.step(&mut false);
        assert!(matches!(door, Door::Closed { .. }));

        let mut corridor = super::corridor();
        for mut is_pushed in [true, false, true] {
            assert!(matches!(corridor.step(&mut is_pushed), Step::Yielded(_)));
        }
        assert_eq!(corridor.step(&mut false), Step::Done(1));
    }

    #[test]
    fn answers() {
        use ::coroutine_core::Answer as _;

        let (mut machine, mut is_set) = (super::header(&1), false);
        assert_eq!(machine.step(&mut is_set), Step::Yielded(2));
        assert_eq!(machine.answer(b"x", &mut is_set), Step::Yielded(1));
        assert_eq!(machine.answer(b"", &mut is_set), Step::Yielded(0));
        assert_eq!(
            (machine.answer(&[4], &mut is_set), is_set),
            (Step::Done(5), true)
        );
    }

    #[test]
    fn methods() {
        let mut ring = Ring([1, 2]);
        assert!(ring.each().eq(&[1, 2]));
        assert!(ring.turn(3).eq([2, 1, 2]));
        assert!(ring.into_mapped(|item| item * 10).eq([20, 10]));
    }
}
