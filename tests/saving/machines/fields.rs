//! Methods that consume a field. Formats 1 and 2 have the whole local, where the state now saves the field.

use coroutine_core::prelude::*;
use serde::{Deserialize, Serialize};

/// It has no empty value, which could stand where it has been moved from. An `Option` has one.
#[derive(Serialize, Deserialize)]
struct Crate(u32);

impl Crate {
    fn send(self, postage: u32) -> u32 {
        self.0 * 10 + postage
    }
}

fn weight(parcel: Crate) -> u32 {
    parcel.0
}

#[derive(Serialize, Deserialize)]
struct Order {
    parcel: Option<Crate>,
    gift: Option<Crate>,
    id: u32,
}

#[derive(Serialize, Deserialize)]
struct Delivery {
    order: Order,
}

fn order(id: u32) -> Order {
    Order {
        parcel: Some(Crate(id)),
        gift: None,
        id,
    }
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
fn echo(value: u32) -> u32 {
    yield_!(value, state = Echoed);
    value
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn field() {
    let first = order(1);
    yield_!(
        first
            .parcel
            .map_or(yield_from!(echo(2), state = First), weight)
    );
    let second = order(3);
    yield_!(second.gift.map_or(yield_from!(echo(4)), weight));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn nested_field() {
    let delivery = Delivery { order: order(1) };
    yield_!(delivery.order.parcel.map_or(yield_from!(echo(2)), weight));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn boxed_field() {
    let boxed = Box::new(order(1));
    yield_!(boxed.parcel.map_or(yield_from!(echo(2)), weight));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn used_later() {
    let mut order = order(5);
    let sent = order.parcel.map_or(yield_from!(echo(2)) + order.id, weight);
    order.parcel = Some(Crate(sent));
    yield_!(order.id);
    yield_!(order.parcel.map_or(0, weight));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn tuple_field() {
    let pair = (Crate(1), 7);
    yield_!(0);
    yield_!(0);
    yield_!(pair.0.send(yield_from!(echo(2)) + yield_from!(echo(3))));
    let nested = (7, (Crate(4),));
    yield_!(nested.1.0.send(yield_from!(echo(5), state = Nested)));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn two_fields() {
    let pair = (Crate(1), Crate(2));
    yield_!(pair.0.send(pair.1.send(yield_from!(echo(3)))));
    let (first, second) = (order(4), (Crate(5), 0));
    let sent = first
        .parcel
        .map_or(second.0.send(yield_from!(echo(6))), weight);
    yield_!(sent);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn shadowing() {
    let order = order(1);
    {
        let order = self::order(2);
        yield_!(
            order
                .parcel
                .map_or(yield_from!(echo(3), state = First), weight)
        );
    }
    yield_!(order.id);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn in_a_loop() {
    for order in [order(1), order(2)] {
        yield_!(order.parcel.map_or(yield_from!(echo(3)), weight));
    }
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn of_a_temporary() {
    let sent = order(1)
        .parcel
        .map_or(yield_from!(echo(2), state = First), weight);
    yield_!(sent);
    let sent = (Crate(3), 0).0.send(yield_from!(echo(4)));
    yield_!(sent);
}

#[derive(Serialize, Deserialize)]
struct Freight {
    load: Crate,
    id: u32,
}

impl co::NoDrop for Freight {}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn of_a_struct() {
    let freight = Freight {
        load: Crate(1),
        id: 2,
    };
    yield_!(freight.load.send(yield_from!(echo(3))));
}
