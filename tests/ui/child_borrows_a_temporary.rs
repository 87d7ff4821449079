use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn say(text: &str) {
    yield_!(text.len() as u32);
}

#[co::coroutine(yields = u32)]
fn body(count: u32) {
    yield_from!(say(count.to_string().as_str()));
}

fn main() {
    let _ = body(1);
}
