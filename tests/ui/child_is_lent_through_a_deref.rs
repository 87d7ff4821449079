use coroutine_core::prelude::*;

pub struct Name(String);

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[co::coroutine(yields = usize)]
fn measure(#[lent] text: &str) {
    yield_!(text.len());
}

#[co::coroutine(yields = usize)]
pub fn parent(name: Name) {
    yield_from!(measure(&name));
}

fn main() {}
