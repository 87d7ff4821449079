use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
fn quest(gold: u32) {
    #[saved(alias = extra)]
    let bonus = gold / 5;
    yield_!(0, state = Away);
    yield_!(bonus);
}

fn main() {}
