use coroutine_core::prelude::*;

/// With `answers =`, a yield evaluates to what the player replies.
#[co::coroutine(yields = String, answers = bool, derive(Clone))]
pub fn haggle(mut price: u32) -> Option<u32> {
    if !yield_!("Need a sword?".into(), state = Greeting) {
        return None;
    }
    while price >= 20 {
        if yield_!(format!("{price} gold?"), state = Offering) {
            yield_!("A fine choice.".into(), state = Thanking);
            return Some(price);
        }
        price -= 10;
    }
    yield_!("Out of my shop!".into(), state = Insulted);
    None
}
