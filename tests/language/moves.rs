//! The types decide whether a method or a field access moves, whatever it is called.

use std::io::BufRead;
use std::ops::Deref;

use crate::support::{Noisy, echo, note, same};

struct Builder(Noisy);

#[allow(clippy::wrong_self_convention)] // The names are meant to mislead.
impl Builder {
    fn finish(self) -> u32 {
        note(self.0.id())
    }

    fn header(self, _: &str) -> Self {
        self
    }

    fn len(self) -> usize {
        0
    }

    fn into_id(&self) -> u32 {
        self.0.id()
    }

    fn unwrap_it(&mut self) {}

    fn expect_reply(&mut self, reply: u32) {
        self.0.0 += reply;
    }

    fn name(&self) {}

    fn map(&self, _: impl Fn()) {}
}

trait Lenient {
    fn ok(&self) {}
}

impl Lenient for Option<Noisy> {}

struct Guard(Option<u32>, #[allow(dead_code)] Noisy);

impl Deref for Guard {
    type Target = Option<u32>;

    fn deref(&self) -> &Option<u32> {
        &self.0
    }
}

struct Order {
    first: Noisy,
    name: String,
    items: Vec<Noisy>,
    note: Option<Noisy>,
}

fn order() -> Order {
    Order {
        first: Noisy(1),
        name: "tea".to_owned(),
        items: vec![Noisy(2)],
        note: Some(Noisy(3)),
    }
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Packed {
    tag: u8,
    value: u32,
}

same! {
    fn methods_of_any_name_consume() {
        let (first, second) = (Builder(Noisy(1)), Builder(Noisy(2)));
        let first = first.header("a");
        yield_!(first.finish());
        note(second.len());
        yield_!(0);
    }

    fn a_method_consumes_on_one_path() {
        for turn in 0..2 {
            let builder = Builder(Noisy(turn));
            if turn == 0 {
                builder.finish();
            }
            yield_!(turn);
        }
    }

    fn methods_of_the_standard_library_consume(reader: impl BufRead) where (&b"a\nb"[..]) {
        let thread = std::thread::Builder::new();
        let handle = thread.spawn(|| 7).unwrap();
        yield_!(0);
        yield_!(handle.join().unwrap());
        for line in reader.lines() {
            yield_!(1);
            note(line.unwrap());
        }
    }

    fn methods_of_any_name_borrow() {
        let (a, mut b, c, d) = (Builder(Noisy(1)), Builder(Noisy(2)), Builder(Noisy(3)), Builder(Noisy(4)));
        let option = Some(Noisy(5));
        a.into_id();
        b.unwrap_it();
        c.name();
        d.map(|| ());
        option.ok();
        yield_!(0);
        note(1);
    }

    fn a_receiver_stays_in_place_while_its_argument_yields() -> u32 {
        let mut builder = Builder(Noisy(1));
        builder.expect_reply(yield_from!(echo(5)));
        yield_!(0);
        builder.0.id()
    }

    fn a_receiver_is_dropped_by_an_argument_that_returns() {
        let mut builder = Builder(Noisy(1));
        builder.expect_reply(if note(true) {
            yield_!(0);
            return;
        } else {
            yield_from!(echo(1))
        });
    }

    fn a_receiver_that_was_borrowed_across_an_earlier_yield() -> u32 {
        let mut option = Some(Noisy(1));
        let borrowed = &mut option;
        yield_!(0);
        note(borrowed);
        option.unwrap_or(Noisy(yield_from!(echo(2)))).id()
    }

    fn the_temporaries_of_an_argument_outlive_the_call() {
        let mut builder = Builder(Noisy(1));
        note((builder.expect_reply(Noisy(yield_from!(echo(2))).id()), note(3)));
    }

    fn a_method_copies_through_a_guard() {
        let guard = Guard(Some(1), Noisy(1));
        note(guard.unwrap_or(0));
        yield_!(0);
        note(9);
    }

    fn fields_are_moved_in_turn(order: Order) -> u32 where (order()) {
        note(order.name);
        yield_!(0);
        note(order.note);
        yield_!(1);
        order.first.id()
    }

    fn a_field_is_moved_on_one_path() {
        for turn in 0..2 {
            let order = order();
            if turn == 0 {
                drop(order.items);
            }
            yield_!(turn);
            note(&order.name);
        }
    }

    fn a_field_is_moved_by_a_pattern(order: Order) -> u32 where (order()) {
        if let Some(note) = order.note {
            yield_!(note.id());
        }
        yield_!(0);
        order.first.id()
    }

    fn the_rest_of_a_value_drops_with_its_scope(order: Order) where (order()) {
        let _items = order.items;
        yield_!(0);
        note(1);
    }

    fn the_rest_of_a_value_that_a_consumed_local_went_into(builder: Builder) where (Builder(Noisy(9))) {
        let order = Order { first: Noisy(builder.finish() + { let inner = Noisy(8); inner.id() }), ..order() };
        drop(order.name);
        yield_!(0);
        note(1);
    }

    fn a_field_is_put_back_before_the_yield(mut pair: (Builder, u32)) -> u32 where ((Builder(Noisy(1)), 2)) {
        pair.0 = pair.0.header("a");
        yield_!(0);
        let builder = pair.0;
        if pair.1 == 2 {
            note(0);
        }
        pair.0 = builder;
        yield_!(1);
        pair.0.finish()
    }

    fn a_field_of_a_packed_struct_is_copied(packed: Packed) -> u32 where (Packed { tag: 1, value: 2 }) {
        let value = packed.value;
        yield_!(value);
        packed.value + yield_from!(echo(packed.tag.into()))
    }
}
