use coroutine_core::prelude::*;

type Parsed<T> = Result<T, std::num::ParseIntError>;

#[co::coroutine(yields = u32, name = Body)]
fn body() -> Parsed<()> {
    yield_!("1".parse()?);
    Ok(())
}

fn main() {
    for _ in body() {}
}
