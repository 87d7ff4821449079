use coroutine_core::prelude::*;

/// With `name =`, the enum is yours to store and to match on.
#[co::coroutine(name = Door, derive(Clone, Debug))]
pub fn door(#[context] is_pushed: &mut bool) {
    let mut angle: u32 = 0;
    loop {
        wait_until!(*is_pushed, state = Closed);
        while angle < 90 {
            angle += 15;
            yield_!((), state = Opening);
        }
        wait_while!(*is_pushed, state = Open);
        angle = 0;
        yield_!((), state = Slamming);
    }
}
