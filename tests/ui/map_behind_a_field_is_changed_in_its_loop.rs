use coroutine_core::prelude::*;

pub struct Shop<'a> {
    stock: &'a mut std::collections::BTreeSet<u32>,
}

#[co::coroutine(yields = u32)]
pub fn sell(shop: Shop<'_>) {
    for item in shop.stock.iter().copied() {
        yield_!(item);
        shop.stock.remove(&item);
    }
}

fn main() {}
