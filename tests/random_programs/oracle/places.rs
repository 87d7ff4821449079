//! Types that lead to a value: by a field, by a variant, or by a `Deref` or an `Index` that logs.

pub use std::collections::VecDeque;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Noisy, event, flip, make};

pub static LIMIT: u32 = 77;
pub static KEEPER: Noisy = Noisy(900);
pub static DIAL: Handle<u32> = Handle(Inner(5, Noisy(901)));
pub static CHART: Table<u32> = Table(Inner(6, Noisy(902)));

/// A value and the guard that names it in the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Inner<T>(T, Noisy);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handle<T>(Inner<T>);

pub fn handle<T>(value: T) -> Handle<T> {
    Handle(Inner(value, make()))
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        event(format!("deref {}", self.0.1.0));
        &self.0.0
    }
}

impl<T> DerefMut for Handle<T> {
    fn deref_mut(&mut self) -> &mut T {
        event(format!("deref_mut {}", self.0.1.0));
        &mut self.0.0
    }
}

/// Every index leads to the same value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<T>(Inner<T>);

pub fn table<T>(value: T) -> Table<T> {
    Table(Inner(value, make()))
}

impl<T> Index<usize> for Table<T> {
    type Output = T;

    fn index(&self, at: usize) -> &T {
        event(format!("index {} at {at}", self.0.1.0));
        &self.0.0
    }
}

impl<T> IndexMut<usize> for Table<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        event(format!("index_mut {} at {at}", self.0.1.0));
        &mut self.0.0
    }
}

/// Has no destructor of its own, so its fields can be moved out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bag {
    pub text: String,
    pub items: Vec<Noisy>,
    pub guard: Noisy,
    pub spare: Option<Noisy>,
    pub count: u32,
}

/// Has the variants of `Option`, and one more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Own<T> {
    Some(T),
    None,
    All(Noisy),
}

pub fn own<T>(value: T) -> Own<T> {
    match (flip(), flip()) {
        (true, _) => Own::All(make()),
        (false, true) => Own::Some(value),
        (false, false) => Own::None,
    }
}

/// A queue that wraps round the end of its buffer.
pub fn ring(first: Noisy, second: Noisy) -> VecDeque<Noisy> {
    let mut ring = VecDeque::from([second]);
    ring.push_back(Noisy(first.0 + 500));
    ring.push_front(first);
    ring
}
