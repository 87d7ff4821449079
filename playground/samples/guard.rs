use coroutine_core::prelude::*;

pub struct Castle {
    pub guard: i32,
    pub alarm: bool,
}

#[co::coroutine(derive(Clone, Debug))]
pub fn patrol(#[context] cx: &mut Frame<'_, Castle>, mut post: i32) {
    while !cx.world.alarm {
        yield_from!(walk_to(post), state = Walking);
        yield_!(Wait::seconds(1.5), state = Looking);
        post = -post;
    }
    yield_from!(walk_to(0), state = Returning);
}

#[co::coroutine(derive(Clone, Debug))]
fn walk_to(#[context] cx: &mut Frame<'_, Castle>, goal: i32) {
    while cx.world.guard != goal {
        cx.world.guard += (goal - cx.world.guard).signum();
        yield_!((), state = Stepping);
    }
}
