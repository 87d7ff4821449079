use coroutine_core::prelude::*;

struct Player(u32);

impl Player {
    #[co::coroutine(yields = u32)]
    fn one(&mut self) {
        yield_!(self.0);
    }

    #[co::coroutine(yields = u32)]
    fn two(&mut self) {
        yield_from!(self.one());
        yield_from!(self.one());
    }
}

fn main() {
    let _ = Player(0).two();
}
