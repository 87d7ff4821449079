use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn body() -> Result<(), std::num::ParseIntError> {
    yield_!("1".parse()?);
    Ok(())
}

fn main() {
    let _: Vec<_> = body().collect();
}
