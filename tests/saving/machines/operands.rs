//! Operands and temporaries that format 2 has under other keys, in wrappers, or not at all.

use coroutine_core::prelude::*;

#[derive(serde::Serialize, serde::Deserialize)]
struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

impl Guard {
    fn id(&self) -> u32 {
        self.0
    }

    fn with(&self, more: u32) -> u32 {
        self.0 + more
    }

    fn eat(self, more: u32) -> u32 {
        self.0 + more
    }
}

fn guard(id: u32) -> Guard {
    Guard(id)
}

fn join(high: u32, low: u32) -> u32 {
    high * 100 + low
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
fn echo(value: u32) -> u32 {
    yield_!(value, state = Echoed);
    value
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn consumed() {
    let x = guard(1);
    yield_!(x.eat(yield_from!(echo(2), state = First)));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn numbers() {
    let mut n = 5u32;
    n += 1;
    yield_!(n.max(yield_from!(echo(2))));
    yield_!(n.pow(yield_from!(echo(2), state = First)));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn after_a_temporary() {
    yield_!(join(guard(1).id(), yield_from!(echo(2), state = First)));
    yield_!(join(guard(3).id(), yield_from!(echo(2))));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn on_a_temporary() {
    yield_!(guard(1).with(yield_from!(echo(2), state = First)));
    yield_!(guard(3).with(yield_from!(echo(2))));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn compared() {
    let mut a = 1;
    let r = a == {
        a = 2;
        yield_from!(echo(1), state = First)
    };
    yield_!(r as u32);
    let mut s = String::new();
    let q = s == {
        yield_!(0);
        s.clone()
    };
    yield_!(q as u32);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn ignored() {
    if let (n, _) = (1, guard(2)) {
        yield_!(n, state = First);
        yield_!(n);
    }
    for (n, _) in vec![(1, guard(2)), (2, guard(3))] {
        yield_!(n);
    }
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn extended() {
    let s = &String::from("ab");
    yield_!(1, state = First);
    yield_!(s.len() as u32);
    let t = &mut vec![1, 2];
    yield_!(1);
    t.push(3);
    yield_!(t[2]);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn chained() {
    if let Some(a) = Some(guard(1))
        && join(a.id(), yield_from!(echo(2))) > join(guard(2).id(), yield_from!(echo(3)))
    {
        yield_!(1);
    }
    yield_!(2);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn indexed() {
    let mut m = vec![vec![1, 2]];
    m[0][yield_from!(echo(1), state = First) as usize] = 7;
    m[guard(0).id() as usize].push(yield_from!(echo(4), state = Second));
    yield_!(m[0][1] + m[0][2]);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn formatted() {
    let t = format!("{}{}", guard(1).id(), yield_from!(echo(2), state = First));
    yield_!(t.len() as u32);
    let n = 1;
    let t = format!("{}{}", n, yield_from!(echo(2)));
    yield_!(t.len() as u32);
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn paired() {
    yield_!(guard(1).id().max(yield_from!(echo(2))));
    yield_!(guard(1).id().max(yield_from!(echo(2), state = First)));
}

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
pub fn paired_in_tests() {
    yield_!(join(
        guard(1).id(),
        join(guard(2).id(), yield_from!(echo(2), state = First))
    ));
    if guard(1).id() == yield_from!(echo(1)) {
        yield_!(5);
    }
    match guard(1).id().min(yield_from!(echo(1))) {
        n => yield_!(n),
    }
}
