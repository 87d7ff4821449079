//! What the cases are written with. Every call and every destructor prints an entry of the log.

use std::cell::Cell;
use std::fmt::Debug;
use std::ops::{Add, Deref, DerefMut, Index, IndexMut, Neg, Sub};

use super::driver::{call, note};

thread_local! {
    static PARTS: Cell<u32> = const { Cell::new(0) };
    static TURNS: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn reset() {
    PARTS.set(0);
    TURNS.set(0);
}

pub fn mark() {
    call("mark");
}

pub fn yes() -> bool {
    call("yes");
    true
}

/// True the first two times.
pub fn twice() -> bool {
    call("twice");
    TURNS.replace(TURNS.get() + 1) < 2
}

pub fn see(value: impl Debug) {
    call(format_args!("see({value:?})"));
}

/// Takes the place of `see` for a value that cannot be printed.
pub fn pass<V>(_value: V) {
    call("pass");
}

pub fn weigh<V>(_value: V) -> i64 {
    call("weigh");
    2
}

pub fn pair<A, B>(a: A, b: B) -> ((), B) {
    call("pair");
    (drop(a), b)
}

pub fn adder<V>(value: V) -> impl Fn(i64) -> i64 {
    call("adder");
    move |number| weigh(&value) + number
}

pub trait Anything {}

impl<V> Anything for V {}

#[derive(Clone, Debug)]
pub struct Wrap<A, B>(pub A, pub B);

#[derive(Clone, Debug)]
pub struct Two<A, B> {
    pub a: A,
    pub b: B,
}

#[derive(Clone, Debug)]
pub struct Unit;

impl Drop for Unit {
    fn drop(&mut self) {
        note("~Unit");
    }
}

#[derive(Clone)]
pub struct Part {
    serial: u32,
    pub weight: i64,
}

pub fn part() -> Part {
    call("part");
    Part::default()
}

impl Part {
    const fn numbered(serial: u32) -> Self {
        Self { serial, weight: 2 }
    }

    pub fn made<V: Default>(&self) -> V {
        call("made");
        V::default()
    }
}

/// Never panics, so that a driver can make an answer outside the machine.
impl Default for Part {
    fn default() -> Self {
        PARTS.set(PARTS.get() + 1);
        Self::numbered(PARTS.get())
    }
}

impl Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{}", self.serial)
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        note(format_args!("~{self:?}"));
    }
}

impl Sub<i64> for Part {
    type Output = i64;

    fn sub(self, number: i64) -> i64 {
        call("sub");
        self.weight - number
    }
}

impl PartialEq<i64> for Part {
    fn eq(&self, number: &i64) -> bool {
        call("eq");
        self.weight == *number
    }
}

#[derive(Clone)]
pub struct Lock;

/// Borrows its lock, as the guard of a `Mutex` does.
#[derive(Clone, Debug)]
pub struct Held<'a, V>(V, std::marker::PhantomData<&'a Lock>);

impl Lock {
    pub fn hold<V: Default>(&self) -> Held<'_, V> {
        call("hold");
        Held(V::default(), std::marker::PhantomData)
    }
}

impl<V> Deref for Held<'_, V> {
    type Target = V;

    fn deref(&self) -> &V {
        call("held");
        &self.0
    }
}

impl<V> DerefMut for Held<'_, V> {
    fn deref_mut(&mut self) -> &mut V {
        call("held_mut");
        &mut self.0
    }
}

impl<V> Drop for Held<'_, V> {
    fn drop(&mut self) {
        note("~Held");
    }
}

/// The methods that every value has.
macro_rules! methods {
    ($($visibility:tt)?) => {
        $($visibility)? fn look(&self) -> i64 {
            call("look");
            2
        }

        $($visibility)? fn touch(&mut self) -> i64 {
            call("touch");
            2
        }

        $($visibility)? fn eat(self) -> i64 {
            call("eat");
            2
        }

        $($visibility)? fn view(&self) -> &Self {
            call("view");
            self
        }

        $($visibility)? fn with<V>(&self, _operand: V) {
            call("with");
        }

        $($visibility)? fn into_sum(self, number: i64) {
            call(format_args!("into_sum({number})"));
        }
    };
}

/// Gives the methods to tuples, closures and the like. The types below have them as inherent ones,
/// which the attribute has to tell from those of a trait.
pub trait Methods: Sized {
    methods!();
}

impl<V> Methods for V {}

macro_rules! types {
    ($($(#[$attribute:meta])* $name:ident),*) => {$(
        $(#[$attribute])*
        pub struct $name {
            pub size: i64,
            pub left: Part,
            pub right: Part,
        }

        impl $name {
            pub const CONSTANT: Self = Self {
                size: 2,
                left: Part::numbered(101),
                right: Part::numbered(102),
            };

            methods!(pub);

            pub fn new() -> Self {
                call("new");
                Self::default()
            }

            pub fn next(&self) -> Self {
                Self::new()
            }

            pub fn count(&self) -> i64 {
                self.look()
            }

            pub fn with_mut(&mut self, number: i64) {
                self.size += number;
                see(self);
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { size: 2, left: Part::default(), right: Part::default() }
            }
        }

        impl Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}{:?}{:?}", self.size, self.left, self.right)
            }
        }

        impl Deref for $name {
            type Target = Part;

            fn deref(&self) -> &Part {
                call("deref");
                &self.right
            }
        }

        impl Index<i64> for $name {
            type Output = i64;

            fn index(&self, index: i64) -> &i64 {
                call(format_args!("index({index})"));
                &self.size
            }
        }

        impl IndexMut<i64> for $name {
            fn index_mut(&mut self, index: i64) -> &mut i64 {
                call(format_args!("index_mut({index})"));
                &mut self.size
            }
        }

        impl Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                Self::new()
            }
        }

        impl Add<Part> for $name {
            type Output = Self;

            fn add(self, _part: Part) -> Self {
                Self::new()
            }
        }
    )*};
}

types!(
    #[derive(Clone)]
    Bundle,
    #[derive(Clone)]
    Guard,
    Unique
);

impl Drop for Guard {
    fn drop(&mut self) {
        note(format_args!("~Guard({self:?})"));
    }
}
