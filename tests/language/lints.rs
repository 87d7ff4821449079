//! A body that sets off no lint as a plain function sets off none as a coroutine, and needs no `allow`.

#![forbid(unreachable_code, unused)]
#![deny(forbidden_lint_groups)]

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo};

fn fail() -> ! {
    panic!("failed")
}

#[co::coroutine(yields = u32)]
fn busy(mut rounds: u32, items: Vec<u32>) -> u32 {
    use std::cmp::max;

    let (mut total, late);
    total = Noisy(rounds).id();
    for item in &items {
        total += 2 * *item;
        yield_!(total);
    }
    while rounds > 0 {
        rounds -= 1;
        if rounds > 9 {
            fail();
        } else if let 1 = Noisy(rounds).id() {
            yield_!(max(total, 1));
        }
    }
    if total > 0 {
        late = { yield_from!(echo(total)) } + 1;
    } else {
        return 0;
    }
    match late {
        0 => fail(),
        1 => panic!("one"),
        _ => yield_!(late),
    }
    total
}

#[co::coroutine(yields = u32, name = Named)]
fn named(mut count: u32) {
    yield_!(count);
    count += 1;
    yield_!(count);
}

#[test]
fn nothing_is_unused_or_unreachable() {
    assert!(busy(2, vec![1]).eq([4, 4, 4, 5]));
    assert!(named(1).eq([1, 2]));
}
