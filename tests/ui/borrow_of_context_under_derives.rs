use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Clone, Debug))]
pub fn sell(#[context] stock: &mut std::collections::HashMap<u32, u32>) {
    match stock.get_mut(&1) {
        Some(left) if *left > 0 => {
            yield_!(*left);
            *left -= 1;
        }
        _ => {}
    }
}

fn main() {}
