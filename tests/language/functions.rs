//! Every kind of function can be a coroutine.

use std::fmt::Display;

use coroutine_core::prelude::*;

#[derive(Debug)]
struct Stack<T>(Vec<T>);

impl<T: Clone + std::fmt::Debug> Stack<T> {
    const LIMIT: usize = 2;

    #[co::coroutine(yields = &T)]
    fn peek(&self) {
        for item in self.0.iter().take(Self::LIMIT) {
            yield_!(item);
        }
    }

    #[co::coroutine(yields = T)]
    fn drain(&mut self) -> usize {
        while let Some(item) = self.0.pop() {
            yield_!(item);
        }
        self.0.len()
    }

    #[co::coroutine(yields = String, derive(Debug))]
    fn describe(mut self) {
        yield_!(format!("{self:?}"));
        self.0.clear();
        assert!(self.0.is_empty());
        yield_!(format!("{:?}", self));
    }

    #[co::coroutine(yields = usize)]
    fn boxed_length(self: Box<Self>) {
        assert!(self.0.len() < Self::LIMIT);
        yield_!(self.0.len());
    }
}

#[test]
fn methods_take_self_in_every_way() {
    let mut stack = Stack(vec![1, 2, 3]);
    assert!(stack.peek().eq(&[1, 2]));
    assert!(stack.drain().take(2).eq([3, 2]));
    let machine = stack.describe();
    assert_eq!(format!("{machine:?}"), "Start { self: Stack([1]) }");
    assert!(machine.eq(["Stack([1])", "Stack([])"]));
}

#[test]
#[should_panic(expected = "assertion failed: self.0.len() < Self::LIMIT")]
fn an_assertion_in_a_method_says_self() {
    Box::new(Stack(vec![1, 2])).boxed_length().next();
}

trait Script {
    fn numbers(&self) -> impl Iterator<Item = u32>;

    #[co::coroutine(yields = u32)]
    fn required(&self, extra: u32);

    #[co::coroutine(yields = u32)]
    fn provided(&self) {
        yield_from!(self.required(5));
    }
}

#[co::coroutines]
impl Script for u32 {
    #[coroutine(yields = u32)]
    fn numbers(&self) {
        yield_!(*self);
    }

    #[coroutine(yields = u32)]
    fn required(&self, extra: u32) {
        #[cfg(test)]
        yield_!(self + extra);
    }
}

#[test]
fn traits_declare_provide_and_implement_them() {
    assert!(1.numbers().chain(2.provided()).eq([1, 7]));
}

#[test]
fn generics_of_every_kind() {
    #[co::coroutine(yields = String)]
    fn label<T, const N: usize>(
        items: [T; N],
        suffix: impl Display,
        (open, close): (char, char),
        &skip: &usize,
    ) -> impl Display
    where
        T: Display,
    {
        for item in items.into_iter().skip(skip) {
            yield_!(format!("{open}{item}{suffix}{close}"));
        }
        N
    }

    let mut machine = label([1, 2], "px", ('<', '>'), &1);
    assert_eq!(machine.next().unwrap(), "<2px>");
    assert!(matches!(machine.step(&mut ()), Step::Done(count) if count.to_string() == "2"));
}

#[test]
fn an_endless_body_may_say_so() {
    #[co::coroutine(yields = u8)]
    fn ones() -> ! {
        loop {
            yield_!(1);
        }
    }

    assert_eq!(ones().take(3).sum::<u8>(), 3);
}

#[test]
fn a_body_need_not_yield() {
    #[co::coroutine]
    fn answer(#[allow(unused_variables)] ignored: String) -> u32 {
        42
    }

    assert_eq!(answer(String::new()).step(&mut ()), Step::Done(42));
}

#[co::coroutines]
mod scripts {
    /// Attributes carry over: the test would not compile with this deprecation ignored.
    #[deprecated]
    #[coroutine(yields = u8)]
    pub fn old() {
        yield_!(1);
    }

    pub mod nested {
        #[coroutine]
        pub fn new() {
            yield_!();
        }
    }
}

#[test]
#[deny(unfulfilled_lint_expectations)]
#[expect(deprecated)]
fn a_module_enables_the_bare_attribute() {
    assert_eq!(
        (scripts::old().count(), scripts::nested::new().count()),
        (1, 1)
    );
}

#[test]
#[deny(unused_braces)]
#[rustfmt::skip]
fn a_body_on_one_line_keeps_its_braces_without_a_warning() {
    #[co::coroutine(yields = u32)]
    fn from(first: Option<u32>) { if let Some(first) = first { for n in first..3 { yield_!(n) } } }

    #[co::coroutine(yields = u32)]
    fn relay() { yield_from!(from(Some(1))) }

    assert!(relay().eq([1, 2]));
}

crate::support::same! {
    fn two_blocks_declare_items_of_one_name(is_first: bool) -> String where (true) {
        const LIMIT: u32 = 1;
        let mut names = String::new();
        if is_first {
            #[derive(Debug)]
            struct Stage(u32);
            const LIMIT: u32 = 2;
            let stage = Stage(LIMIT);
            yield_!(stage.0);
            names += &format!("{stage:?}");
        }
        {
            #[derive(Debug)]
            enum Stage {
                Last,
            }
            fn limit() -> u32 {
                LIMIT
            }
            let stage = Stage::Last;
            yield_!(limit());
            names += &format!("{stage:?}");
        }
        yield_!(LIMIT);
        names
    }
}
