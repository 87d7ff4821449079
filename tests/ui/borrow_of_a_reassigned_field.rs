use coroutine_core::prelude::*;

struct Cursor<'a> {
    rest: &'a mut [u32],
}

#[co::coroutine(yields = u32)]
fn body(mut cursor: Cursor<'_>) {
    let (head, tail) = cursor.rest.split_at_mut(2);
    cursor.rest = tail;
    yield_!(0);
    head[0] = cursor.rest[0];
}

fn main() {
    let _ = body(Cursor { rest: &mut [] });
}
