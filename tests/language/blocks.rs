//! `co::block!`: a child that is written in place.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::{all_many, timeout};

use crate::support::{Noisy, moved_and_cloned, note, take_log};

#[test]
fn it_takes_the_locals_that_it_names() {
    #[co::coroutine(yields = u32)]
    fn parent(taken: Noisy, left: Noisy, mut count: u32) {
        let child = co::block! {
            let left = 7;
            count += left;
            yield_!(taken.id() + count);
        };
        yield_!(count);
        yield_from!(child);
        note("after");
        yield_!(left.0);
    }
    assert!(parent(Noisy(1), Noisy(2), 0).eq([0, 8, 2]));
    assert_eq!(take_log(), ["drop 1", "\"after\"", "drop 2"]);
}

#[test]
fn it_has_an_output_and_its_own_returns() {
    #[co::coroutine(yields = u32, derive(Clone, Debug, Send))]
    fn parent(text: &'static str) {
        let name = yield_from!(co::block! {
            yield_!(0);
            if text.is_empty() {
                return String::new();
            }
            text.to_uppercase()
        });
        yield_!(name.len() as u32);
        let parsed = yield_from!(co::block! {
            yield_!(name.parse::<u32>()?);
            Ok::<_, std::num::ParseIntError>(1)
        });
        yield_!(parsed.unwrap_or(2));
        yield_from!(co::block! {
            loop {
                yield_from!(co::block! { yield_!(text.len() as u32) });
                if !text.is_empty() || text.is_ascii() {
                    return;
                }
            }
        });
    }
    assert_eq!(moved_and_cloned(parent("42")), [0, 2, 42, 1, 2]);
    assert_eq!(moved_and_cloned(parent("")), [0, 0, 2, 0]);
}

#[test]
fn it_sees_self_generics_and_answers() {
    struct Deck<T>(Vec<T>);
    impl<T: Clone> Deck<T> {
        #[co::coroutine(yields = T, answers = usize)]
        fn pick(&self) -> Option<T> {
            yield_from!(co::block! {
                let index = yield_!(self.0[0].clone());
                self.0.get(index).cloned()
            })
        }
    }
    let deck = Deck(vec!['a', 'b']);
    let mut machine = deck.pick();
    assert_eq!(machine.step(&mut ()), Step::Yielded('a'));
    assert_eq!(machine.answer(1, &mut ()), Step::Done(Some('b')));
}

#[test]
fn it_runs_in_a_combinator_and_shows_where_it_is() {
    #[co::coroutine]
    fn wait(#[context] cx: &mut Frame<'_, Vec<u32>>) {
        let ready = yield_from!(timeout(
            5,
            co::block! { wait_until!(!cx.world.is_empty(), state = Empty) }
        ));
        cx.world.push(u32::from(ready.is_some()));
        yield_from!(all_many((2..4).map(|number| co::block! {
            yield_!();
            cx.world.push(number);
        })));
    }
    let (mut scheduler, mut world) = (Scheduler::new(), Vec::new());
    let run = scheduler.start(&mut world, wait());
    let tracked = scheduler.runs()[0].to_string();
    assert!(tracked.contains("wait_block::Empty"), "{tracked}");
    world.push(0);
    for _ in 0..2 {
        scheduler.tick(&mut world, Duration::from_secs(1));
    }
    assert_eq!(
        (world, scheduler.is_executing(run)),
        (vec![0, 1, 2, 3], false)
    );
}

#[test]
fn another_crates_macro_of_that_name_is_left_alone() {
    mod nb {
        macro_rules! block {
            ($value:expr) => {
                $value + 1
            };
        }
        pub(super) use block;
    }
    #[co::coroutine(yields = u32)]
    fn parent() {
        let value = nb::block!(1);
        yield_!(value);
    }
    assert!(parent().eq([2]));
}
