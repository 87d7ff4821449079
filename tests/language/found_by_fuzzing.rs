//! One small case of each kind of fault that `tests/random_programs` has found.

use crate::support::{Noisy, echo, note, same, take_log};

same! {
    fn a_panic_drops_pending_operands_before_temporaries() {
        drop((Noisy(1), note(Noisy(yield_from!(echo(2))).id())));
        let _pair = (Noisy(3), note(Noisy(yield_from!(echo(4))).id()));
    }

    fn an_argument_assigns_to_another_local_of_the_receivers_name() -> ([u32; 1], usize) {
        let (mut items, mut counts) = (Vec::new(), [1]);
        items.push(if let Some(mut items) = note(Some(Noisy(1))) {
            yield_!(items.id());
            items = Noisy(2);
            items
        } else {
            Noisy(3)
        });
        counts.fill({ let mut counts = 2; counts += yield_from!(echo(3)); counts });
        for mut total in [0, 1] {
            total = u32::max(total, match note(5) { mut total @ 5 => { total += yield_from!(echo(1)); total } _ => 0 });
            note(total);
        }
        yield_!(0);
        (counts, items.len())
    }

    #[allow(unreachable_code, unused_variables, clippy::diverging_sub_expression)]
    fn only_dead_code_gives_an_operand_its_type() {
        let value = {
            yield_!(0);
            if note(true) {
                return;
            } else {
                if note(true) { yield_!(1); return; } else { return; }
                Some(Noisy(1))
            }
        };
        note(value.is_some());
    }

    #[allow(unreachable_code, unused_variables, clippy::diverging_sub_expression)]
    fn only_a_dead_branch_before_the_yield_gives_a_value_its_type() {
        let value = match note(1) {
            0 => { return; Some(Noisy(1)) }
            _ => { yield_!(0); return }
        };
        note(value.is_some());
    }

    #[allow(unused_assignments, unused_variables)]
    fn an_old_value_drops_before_the_temporaries_of_the_new_one() {
        let mut value = Noisy(1);
        yield_!(0);
        value = Noisy(Noisy(2).id() + 1);
        yield_!(1);
    }

    fn a_later_link_may_move_a_binding_of_its_chain() {
        for n in 0..3 {
            if let Some(value) = Some(Noisy(n)) && (n == 0 || value.into_id() == 1) {
                yield_!(n);
            } else {
                note("else");
            }
        }
    }

    fn a_chain_moves_a_binding_that_follows_a_flagged_one() {
        for n in 0..2 {
            if let Some(first) = Some(Noisy(1)) && let Some(second) = Some(Noisy(2)) && second.into_id() == 2 {
                if n == 0 { drop(first); }
                yield_!(n);
            }
        }
    }

    fn a_receiver_is_moved_before_its_arguments_jump() {
        for n in 0..2 {
            let value = note(Some(Noisy(n)));
            'block: {
                note(value.unwrap_or(if n == 0 { break 'block } else { Noisy(5) }));
            }
            yield_!(n);
        }
    }

    #[allow(clippy::never_loop)]
    fn an_unlabelled_break_leaves_a_chain_that_moves() {
        for n in 0..3 {
            let value = Noisy(n);
            'turns: loop {
                if n == 0 { break 'turns; }
                if n == 1 && let Some(_taken) = Some(value) { break; }
                break;
            }
            yield_!(n);
        }
    }

    fn the_next_turn_binds_anew_what_this_one_has_in_a_slot() {
        for mut n in 0..3 {
            yield_!(note(n));
            // So many steps pass `n` on that it gets a slot.
            yield_!(1); yield_!(2); yield_!(3); yield_!(4); yield_!(5); yield_!(6); yield_!(7); yield_!(8);
            if note(1) != n {
                yield_!(9);
                n += 1;
                note(n);
            }
        }
    }

    #[allow(clippy::never_loop)]
    fn a_while_ends_a_block_that_sets_drop_flags() {
        for n in 0..3 {
            let value = Noisy(n);
            'block: {
                if n == 0 {
                    drop(value);
                    break 'block;
                }
                while note(n) == 1 {
                    if note(false) {
                        yield_!(n);
                        return;
                    }
                    note(7);
                    break;
                };
            };
            yield_!(n);
        }
    }

    #[allow(clippy::collapsible_else_if)]
    fn a_chain_that_moves_follows_an_else() {
        for n in 0..3 {
            let value = Noisy(n);
            if n == 0 {
                note(0);
            } else if (n == 1 || n == 5) && let Some(_taken) = Some(value) && let Some(_taken) = note(None::<u32>) {
                note(1);
            } else {
                yield_!(n);
            }
            yield_!(n);
        }
    }
}

#[test]
fn a_panic_in_the_drop_of_a_temporary_leaks_nothing() {
    struct Bomb(u32);

    impl Drop for Bomb {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new(()));
        }
    }

    #[coroutine_core::coroutine(yields = u32)]
    fn body() {
        let _value = Noisy(Bomb(yield_from!(echo(1))).0);
    }

    assert!(std::panic::catch_unwind(|| body().count()).is_err());
    assert_eq!(take_log(), ["drop 1"]);
}
