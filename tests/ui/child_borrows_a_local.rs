use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
fn say(text: &str) {
    yield_!(text.len() as u32);
}

#[co::coroutine(yields = u32)]
fn body(name: String) {
    yield_from!(say(&name));
}

fn main() {
    let _ = body(String::new());
}
