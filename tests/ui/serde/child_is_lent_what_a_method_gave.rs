use coroutine_core::prelude::*;

#[co::coroutine(yields = usize, derive(Serialize, Deserialize))]
fn say(text: &str) {
    yield_!(text.len());
}

#[co::coroutine(yields = usize, derive(Serialize, Deserialize))]
pub fn parent(line: String) {
    yield_from!(say(line.trim_matches('"')));
}

fn main() {}
