use coroutine_core::prelude::*;

pub struct Arena {
    pub enemies: Vec<u32>,
}

/// Each wave lists the strength of its enemies.
#[co::coroutine(derive(Clone))]
pub fn waves(#[context] cx: &mut Frame<'_, Arena>, plan: Vec<Vec<u32>>) {
    for wave in plan {
        yield_!(Wait::seconds(3), state = Warning);
        for strength in wave {
            cx.world.enemies.push(strength);
            yield_!(Wait::seconds(0.5), state = Spawning);
        }
        wait_until!(cx.world.enemies.is_empty(), state = Fighting);
    }
}
