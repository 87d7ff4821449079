use coroutine_core::prelude::*;

pub struct Hero(u32);

impl Hero {
    #[co::coroutine(yields = u32)]
    fn walk(&mut self) {
        yield_!(self.0);
    }
}

#[co::coroutine(yields = u32)]
pub fn patrol(mut hero: Hero) {
    yield_from!(hero.walk());
}

fn main() {}
