//! Temporaries drop by the rules of the user's edition, whichever the macro's own is.

use crate::support::{Noisy, echo, note, same, take_log};

#[test]
fn the_edition_decides() {
    #[coroutine_core::coroutine(yields = ())]
    fn body() -> u32 {
        yield_!();
        if let 0 = Noisy(1).id() {
        } else {
            note("else");
        }
        let _local = Noisy(2);
        yield_!();
        Noisy(3).id()
    }

    assert_eq!(body().count(), 2);
    let expected = match crate::EDITION {
        2021 => ["\"else\"", "drop 1", "drop 2", "drop 3"],
        _ => ["drop 1", "\"else\"", "drop 3", "drop 2"],
    };
    assert_eq!(take_log(), expected);
}

same! {
    fn the_tail_of_an_operand() {
        note({
            yield_!(0);
            Noisy(1).id()
        });
    }

    fn the_tail_of_the_function(_parameter: Noisy) -> u32 where (Noisy(0)) {
        let _local = Noisy(1);
        yield_!(0);
        Noisy(2).id()
    }

    fn the_tail_of_an_inner_block() -> u32 {
        let sum = {
            let _local = Noisy(1);
            yield_!(0);
            Noisy(2).id()
        };
        note(sum)
    }

    fn a_tail_that_yields() -> u32 {
        let _local = Noisy(1);
        Noisy(yield_from!(echo(2))).id()
    }

    #[allow(clippy::needless_return)]
    fn a_tail_that_returns_or_yields() {
        yield_!(0);
        let _local = Noisy(1);
        match Noisy(2).id() {
            0 => yield_!(0),
            _ => return,
        }
    }

    fn the_tail_of_a_labelled_block_that_may_move_a_local() {
        let local = Noisy(1);
        note('block: {
            if note(false) { break 'block local.into_id(); }
            Noisy(2).id()
        });
        yield_!(0);
    }

    fn a_tail_that_breaks_with_a_value() {
        let local = Noisy(1);
        note('block: {
            if note(true) {
                let _inner = Noisy(2);
                break 'block Noisy(3).id()
            }
            local.into_id()
        });
        yield_!(0);
    }

    fn the_tail_of_a_branch() -> u32 {
        let _outer = Noisy(1);
        if note(true) {
            let _inner = Noisy(2);
            yield_!(0);
            Noisy(3).id()
        } else {
            0
        }
    }

    fn an_if_let_whose_other_branch_yields() {
        for id in 0..2 {
            if let 0 = note(id) {
                yield_!(0);
            } else if let 0 = Noisy(id).id() {
                note("then");
            } else {
                note("else");
            }
        }
    }

    fn the_scrutinee_of_an_if_let_that_fails() {
        if let 0 = Noisy(note(1)).id() {
            yield_!(0);
        } else {
            note("else");
        }
        if let (_, Some(id)) = (Noisy(note(2)), None) {
            yield_!(id);
        } else {
            yield_!(1);
            note("else");
        }
        note("after");
    }

    fn borrows_of_locals(mut items: [u32; 2]) -> u32 where ([1, 2]) {
        let mut total = 0;
        let sum = &mut total;
        for item in &mut items {
            yield_!(*item);
            *item += 1;
            *sum += *item;
        }
        total
    }

    fn a_failed_match_of_a_result() {
        if let Err(error) = note(Ok::<_, Noisy>(Noisy(1))) {
            yield_!(error.id());
        } else {
            yield_!(1);
        }
        note("after");
    }

    fn a_tail_whose_scrutinee_outlives_a_yield() {
        let _local = Noisy(1);
        match Noisy(note(2)).id() {
            0 => {}
            _ => yield_!(0),
        }
    }

    fn an_if_let_whose_scrutinee_yields() {
        if let 0 = Noisy(yield_from!(echo(1))).id() {
            note("then");
        } else {
            note("else");
        }
        note("after");
    }
}
