//! Yields in the position of an expression.

use crate::support::{Noisy, echo, note, same};

#[derive(Debug, Default)]
struct Triple {
    a: u32,
    b: u32,
    c: u32,
}

fn three(a: Noisy, b: u32, c: Noisy) -> u32 {
    a.id() + b + c.id()
}

fn add_to(total: &mut u32, amount: u32) {
    *total += amount;
}

same! {
    fn arguments() -> u32 {
        let first = Noisy(1);
        let _later = Noisy(2);
        three(first, yield_from!(echo(note(2))), note(Noisy(3))) + three(note(Noisy(4)), yield_from!(echo(5)), Noisy(6))
    }

    fn operands() -> u32 {
        note(1) + yield_from!(echo(note(2))) * note(3) - yield_from!(echo(4)) / note(2)
    }

    fn a_local_is_read_before_it_changes() -> (u32, bool, u32) {
        let mut n: u32 = 1;
        let sum = n + { n = 10; yield_!(n); n };
        let same = n == { n += 1; yield_!(n); 10 };
        (sum, same, n.max({ n = 50; yield_!(n); 0 }))
    }

    fn a_field_is_compared_before_it_changes() -> (bool, u32) {
        let mut triple = Triple::default();
        (triple.a == { triple.a = 1; yield_!(0); 0 }, triple.a)
    }

    fn a_macro_changes_a_local_that_was_compared() -> bool {
        let mut n = 1;
        macro_rules! bump { () => { n += 1 }; }
        n == { bump!(); yield_!(n); 1 }
    }

    fn short_circuits() {
        for n in 0..4 {
            note(note(n > 0) && yield_from!(echo(n)) > 1 || yield_from!(echo(9)) == n);
            if yield_from!(echo(n)) == 0 || note(n == 3) { note("taken"); }
        }
    }

    fn literals() -> String {
        let a = 7;
        let triple = Triple { c: note(1), a, b: yield_from!(echo(2)) };
        let updated = Triple { b: yield_from!(echo(3)), ..triple };
        let array = [Noisy(1), Noisy(yield_from!(echo(2))), Noisy(3)];
        let tuple = (note(Noisy(4)), yield_!(5), [yield_from!(echo(6)); 2], note(1)..yield_from!(echo(8)));
        format!("{} {} {} {array:?} {tuple:?}", updated.a, updated.b, updated.c)
    }

    fn receivers_and_places() -> Vec<u32> {
        let mut items = vec![1, 2];
        items.push(yield_from!(echo(items.len() as u32)));
        items[note(0)] = yield_from!(echo(7));
        items[yield_from!(echo(1)) as usize] = note(8);
        items[note(2)] += yield_from!(echo(9));
        let last = &mut items[yield_from!(echo(2)) as usize];
        *last += 1;
        note(Noisy(1).into_id().pow(yield_from!(echo(2))));
        items
    }

    fn references_as_arguments() -> u32 {
        fn check(total: u32) -> u32 { note(total) }
        let mut total = 0;
        add_to(&mut total, yield_from!(echo(1)));
        check(total)
    }

    fn reborrowed_argument(total: &mut u32) -> u32 where (Box::leak(Box::new(1))) {
        add_to(total, yield_from!(echo(1)));
        add_to(total, yield_from!(echo(2)));
        *total
    }

    fn closure_before_a_yield() -> u32 {
        fn apply(f: impl Fn(u32) -> u32, n: u32) -> u32 { f(n) }
        apply(|n| n.pow(2), yield_from!(echo(3)))
    }

    fn yield_in_a_yield() -> u32 {
        yield_!(yield_from!(echo(yield_from!(echo(1)) + 1)) + 1);
        match yield_from!(echo(4)) {
            4 => return yield_from!(echo(5)),
            _ => note(()),
        }
        0
    }

    fn bounds_are_checked_before_the_arguments() -> usize {
        let mut rows = [Vec::new()];
        rows[note(0)].push(yield_from!(echo(1)));
        rows[0].len()
    }
}

/// Logs each way in, and grows when it is indexed for a change.
struct Table(Vec<Vec<u32>>);

impl std::ops::Index<usize> for Table {
    type Output = Vec<u32>;

    fn index(&self, row: usize) -> &Vec<u32> {
        &self.0[note(row)]
    }
}

impl std::ops::IndexMut<usize> for Table {
    fn index_mut(&mut self, row: usize) -> &mut Vec<u32> {
        self.0.resize(self.0.len().max(row + 1), Vec::new());
        &mut self.0[row]
    }
}

same! {
    fn a_number_behind_a_reference_is_read_first() -> u32 {
        let number = Box::leak(Box::new(1_u32));
        number.wrapping_add({
            *number = 50;
            yield_from!(echo(1))
        })
    }

    fn a_number_behind_an_index_is_read_first() -> u32 {
        let table = Table(vec![vec![3]]);
        table[0][0].max(yield_from!(echo(note(2))))
    }
}
