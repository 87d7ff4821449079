//! The loader's code for a whole local must compile wherever a method is called on a field.

#![deny(unused_variables)]

use std::fmt::Debug;

use coroutine_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Crate(u32);

impl Crate {
    fn send(self, postage: u32) -> u32 {
        self.0 * 10 + postage
    }

    fn weigh(&self, tare: u32) -> u32 {
        self.0 + tare
    }
}

/// Nothing can be moved out of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sealed {
    load: Crate,
    list: Vec<u32>,
    id: u32,
}

impl Drop for Sealed {
    fn drop(&mut self) {}
}

fn sealed(id: u32) -> Sealed {
    let (load, list) = (Crate(id), Vec::new());
    Sealed { load, list, id }
}

#[co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize))]
fn echo(value: u32) -> u32 {
    yield_!(value);
    value
}

#[co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize))]
fn borrowed(mut first: Sealed) {
    first.list.push(yield_from!(echo(2)));
    yield_!(first.id.max(yield_from!(echo(3))) + first.list[0]);
    let all = [sealed(4)];
    for each in &all {
        yield_!(each.load.weigh(yield_from!(echo(5))));
    }
    yield_!(sealed(6).load.weigh(yield_from!(echo(7))));
}

#[co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize))]
fn consumed<T: Clone + Debug + Serialize + DeserializeOwned>(mut pair: (Option<Crate>, T)) {
    yield_!(pair.0.map_or(yield_from!(echo(2)), |it| it.0));
    pair.0 = None;
    let labelled = (Crate(3), "no save can have this");
    yield_!(labelled.0.send(yield_from!(echo(4))));
    let mut replaced = (Crate(5), 0);
    let sent = replaced.0.send({
        replaced.0 = Crate(6);
        yield_from!(echo(7))
    });
    yield_!(sent + replaced.0.0);
    yield_from!(co::block! {
        let inner = (Crate(8), 0);
        yield_!(inner.0.send(yield_from!(echo(9))));
    });
}

fn saved_at_each_step<M>(mut machine: M) -> Vec<u32>
where
    M: Iterator<Item = u32> + Serialize + DeserializeOwned,
{
    let step = || {
        machine = serde_json::from_value(serde_json::to_value(&machine).unwrap()).unwrap();
        machine.next()
    };
    std::iter::from_fn(step).collect()
}

#[test]
fn a_field_that_is_borrowed_or_copied() {
    assert_eq!(
        saved_at_each_step(borrowed(sealed(1))),
        [2, 3, 5, 5, 9, 7, 13]
    );
}

#[test]
fn a_field_that_is_consumed() {
    assert_eq!(
        saved_at_each_step(consumed((Some(Crate(1)), 0_u8))),
        [2, 1, 4, 34, 7, 63, 9, 89]
    );
}
