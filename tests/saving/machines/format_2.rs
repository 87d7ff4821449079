//! Coroutines with what only format 2 can save. Their text is part of the saves.

use std::collections::BTreeMap;

use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn spelled() {
    let odd = (
        Some(()),
        f32::INFINITY,
        u128::MAX,
        BTreeMap::from([(-300, 'ü')]),
    );
    yield_!(0);
    yield_!(1, state = Named);
    let (unit, range, huge, letters) = odd;
    yield_!(u32::from(unit.is_some() && range > f32::MAX) + huge.count_ones());
    yield_!(letters[&-300].into());
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn adapted() {
    let steps = vec![1, 2, 3, 4, 5, 6];
    for step in &steps[4..] {
        yield_!(*step, state = Borrowing);
    }
    for (index, (a, b)) in steps
        .into_iter()
        .rev()
        .skip(1)
        .zip((0..).step_by(7))
        .enumerate()
        .take(2)
    {
        yield_!(index as u32 + a + b, state = Adapted);
    }
}
