use coroutine_core::prelude::*;

struct Grid(Vec<u32>);

impl std::ops::Index<usize> for Grid {
    type Output = Vec<u32>;

    fn index(&self, _: usize) -> &Vec<u32> {
        &self.0
    }
}

impl std::ops::IndexMut<usize> for Grid {
    fn index_mut(&mut self, _: usize) -> &mut Vec<u32> {
        &mut self.0
    }
}

#[co::coroutine(yields = u32)]
fn one() -> u32 {
    1
}

#[co::coroutine(yields = u32)]
fn body(mut grid: Grid) {
    grid[0].push(yield_from!(one()));
}

fn main() {
    let _ = body(Grid(Vec::new()));
}
