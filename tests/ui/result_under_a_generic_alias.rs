use coroutine_core::prelude::*;

type Parsed<T> = Result<T, std::num::ParseIntError>;

#[co::coroutine(yields = u32, name = Body)]
fn body<T>(value: T) -> Parsed<T> {
    yield_!("1".parse()?);
    Ok(value)
}

fn main() {
    let _ = body(1);
}
