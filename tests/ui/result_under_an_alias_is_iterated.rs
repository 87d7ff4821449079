use coroutine_core::prelude::*;

type Parsed<T> = Result<T, std::num::ParseIntError>;

#[co::coroutine(yields = u32)]
fn body() -> Parsed<()> {
    yield_!("1".parse()?);
    Ok(())
}

fn main() {
    for _ in body() {}
}
