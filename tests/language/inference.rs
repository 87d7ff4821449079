//! Types and lifetimes that plain Rust infers, and that a coroutine must not ask for.

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

same! {
    fn a_type_from_after_a_yield_reaches_the_else() {
        let mut last = None;
        for n in 0..3 {
            if n == 0 {
                yield_!(n);
                last = Some(Noisy(note(7)));
            } else {
                yield_!(last.as_ref().map_or(0, Noisy::id));
                note(last.as_ref().unwrap().0);
            }
        }
    }

    fn a_type_from_a_child_reaches_a_later_arm() {
        let mut level = None;
        for n in 0..2 {
            match &level {
                None => {
                    let id = yield_from!(echo(n));
                    level = Some(Noisy(id));
                }
                Some(level) => drop(note(level.0.to_string())),
            }
        }
    }

    fn a_type_reaches_a_later_arm_from_one_without_braces() {
        let mut size = None;
        for n in 2..4 {
            match size {
                None => size = Some(yield_from!(echo(n))),
                Some(size) => yield_!(size.pow(2)),
            }
        }
    }

    fn a_type_reaches_what_follows_a_jump() {
        let mut items = Vec::new();
        for n in 0..4 {
            if n < 2 {
                yield_!(n);
                items.push(Noisy(n));
                continue;
            }
            note(items.pop().unwrap().0);
        }
    }

    fn a_type_reaches_what_a_let_else_binds() {
        let mut previous = None;
        for n in 2..4_u32 {
            let Some(base) = previous else {
                yield_!(0);
                previous = Some(n);
                continue;
            };
            yield_!(base.pow(n));
        }
    }

    fn a_closure_that_completes_a_type_is_not_copied() {
        let mut action = None;
        for n in 0..2 {
            if n == 0 {
                yield_!(n);
                action = Some(|| note(1));
            } else {
                note(action.is_some());
            }
        }
    }
}

/// Plain Rust would ask for the type here.
#[test]
fn a_later_branch_may_still_give_the_type() {
    #[co::coroutine(yields = u32)]
    fn squares() {
        let mut last = None;
        for _ in 0..3 {
            match last {
                Some(n) => {
                    yield_!(n);
                    last = Some(n.pow(2));
                }
                None => last = Some(2_u32),
            }
        }
    }

    assert!(squares().eq([2, 4]));
}

#[test]
fn borrows_from_two_parameters_meet_in_one_value() {
    #[co::coroutine(yields = u32)]
    fn shorter_first(a: &[u32], b: &[u32]) {
        let (x, y) = if a.len() < b.len() { (a, b) } else { (b, a) };
        yield_!(x[0]);
        yield_!(y[0]);
    }

    #[co::coroutine(yields = T)]
    fn both<T: Copy>(a: &[T], b: &[T]) {
        for item in a.iter().chain(b).copied() {
            yield_!(item);
        }
    }

    #[co::coroutine(yields = ())]
    fn clear(a: &mut String, b: &mut String) {
        for text in [a, b] {
            text.clear();
            yield_!();
        }
    }

    assert!(shorter_first(&[1, 2], &[3]).eq([3, 1]));
    assert!(both(&[1], &[2]).eq([1, 2]));
    assert_eq!(clear(&mut "a".into(), &mut "b".into()).count(), 2);
}

#[test]
fn parameters_keep_their_own_lifetimes_unless_such_a_value_is_saved() {
    #[co::coroutine(yields = u32)]
    fn apart(a: &[u32], b: &[u32]) {
        let longer = if a.len() < b.len() { b } else { a };
        yield_!(longer[0]);
        for item in a.iter().copied().chain(b.iter().copied()) {
            yield_!(item);
        }
    }

    // With one lifetime for both, this would be E0700.
    fn kept(a: &[u32], b: &[u32]) -> impl Iterator<Item = u32> {
        apart(a, b)
    }

    assert!(kept(&[1], &[2, 3]).eq([2, 1, 2, 3]));
}

#[cfg(feature = "serde")]
#[test]
fn a_machine_that_loads_takes_lifetimes_as_static() {
    use std::borrow::Cow;

    #[co::coroutine(yields = usize, derive(Serialize, Deserialize))]
    fn lengths<'a>(first: Cow<'a, str>, second: Cow<'_, str>) -> Cow<'a, str> {
        yield_!(first.len());
        yield_!(second.len());
        first
    }

    let save = serde_json::to_value(lengths("a".into(), "bc".into())).unwrap();
    let mut machine = lengths("".into(), "".into());
    machine.load(save).unwrap();
    assert!(machine.eq([1, 2]));
}
