use coroutine_core::prelude::*;

fn pick(items: &[u32]) -> &u32 {
    &items[0]
}

struct Bag(Vec<u32>);

impl Bag {
    #[co::coroutine(yields = u32)]
    fn body(self) {
        let first = pick(&self.0);
        yield_!(0);
        yield_!(*first);
    }
}

fn main() {
    let _ = Bag(vec![1]).body();
}
