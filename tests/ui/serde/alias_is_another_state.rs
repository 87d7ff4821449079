use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
fn quest() {
    #[saved(alias = "Away")]
    yield_!(0, state = Leaving);
    yield_!(1, state = Away);
}

fn main() {}
