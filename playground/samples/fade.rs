use coroutine_core::prelude::*;

pub struct Ghost {
    pub alpha: f32,
}

#[co::coroutine]
pub fn fade(#[context] cx: &mut Frame<'_, Ghost>, steps: u8) {
    yield_!(Wait::seconds(1), state = Lingering);
    for left in (0..steps).rev() {
        cx.world.alpha = f32::from(left) / f32::from(steps);
        yield_!((), state = Fading);
    }
}
