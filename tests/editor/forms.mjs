// The ways in which a body can be a coroutine's. In each it sees `cx`, `hero` and `gold`.

export const WORLD = `
pub use coroutine_core::prelude::*;

pub struct World { pub score: u32, pub heroes: Vec<Hero> }
#[derive(Clone)]
pub struct Hero { pub health: u32, pub is_alive: bool, pub mood: Mood, pub bag: Vec<u32> }
#[derive(Clone, Copy)]
pub enum Mood { Calm, Angry }

impl Hero {
    pub fn rest(&self) -> Wait { Wait::seconds(self.health) }
}

#[co::coroutine]
pub fn recruit(#[context] cx: &mut Frame<'_, World>) -> Hero {
    yield_!();
    cx.world.heroes[0].clone()
}

#[co::coroutine]
pub fn train(#[lent] pupil: &mut Hero) -> Hero {
    yield_!();
    pupil.clone()
}
`;

const CX = "cx: &mut Frame<'_, World>";

/** An ordinary function, with ordinary macros of the same names. */
export const plain = (body) => `${WORLD}
fn output<'a, I: Instruction<Frame<'a, World>>>(_: I) -> I::Output { loop {} }
macro_rules! yield_ { ($($value:tt)*) => { drop(($($value)*)) } }
macro_rules! wait_until { ($($test:tt)*) => { while !($($test)*) {} } }
macro_rules! yield_from { ($($child:tt)*) => { output($($child)*) } }
pub fn script(${CX}, hero: &mut Hero, gold: u32) {
${body}
}`;

export const FORMS = {
    function: (body) => `${WORLD}
#[co::coroutine]
pub fn script(#[context] ${CX}, hero: &mut Hero, gold: u32) {
${body}
}`,
    lent: (body) => `${WORLD}
#[co::coroutine(derive(Clone))]
pub fn script(#[context] ${CX}, #[lent] hero: &mut Hero, gold: u32) {
${body}
}`,
    block: (body) => `${WORLD}
#[co::coroutine]
pub fn script(#[context] ${CX}, hero: &mut Hero, gold: u32) {
yield_from!(co::timeout(5, co::block! {
${body}
}));
}`,
    named: (body) => `${WORLD}
#[co::coroutine(name = Script)]
pub fn script(#[context] ${CX}, hero: &mut Hero, gold: u32) {
${body}
}`,
    method: (body) => `${WORLD}
pub struct Level;
#[co::coroutines]
impl Level {
#[coroutine]
pub fn script(#[context] ${CX}, hero: &mut Hero, gold: u32) {
${body}
}
}`,
    module: (body) => `${WORLD}
#[co::coroutines]
pub mod level {
use super::*;
#[coroutine]
pub fn script(#[context] ${CX}, hero: &mut Hero, gold: u32) {
${body}
}
}`,
};
