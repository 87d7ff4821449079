use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
fn quest() {
    #[saved(restart)]
    let gold = 5;
    yield_!(0);
    yield_!(gold);
}

fn main() {}
