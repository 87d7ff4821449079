//! Types and lifetimes that plain Rust infers, and that a coroutine must not ask for.

use std::fmt::Debug;

use coroutine_core::prelude::*;

use crate::support::{Noisy, echo, note, same};

same! {
    fn a_type_from_after_a_yield_reaches_the_else() {
        let mut last = None;
        for n in 0..3 {
            if n == 0 {
                yield_!(n);
                last = Some(Noisy(note(7)));
            } else {
                yield_!(last.as_ref().map_or(0, Noisy::id));
                note(last.as_ref().unwrap().0);
            }
        }
    }

    fn a_type_from_a_child_reaches_a_later_arm() {
        let mut level = None;
        for n in 0..2 {
            match &level {
                None => {
                    let id = yield_from!(echo(n));
                    level = Some(Noisy(id));
                }
                Some(level) => drop(note(level.0.to_string())),
            }
        }
    }

    fn a_type_reaches_a_later_arm_from_one_without_braces() {
        let mut size = None;
        for n in 2..4 {
            match size {
                None => size = Some(yield_from!(echo(n))),
                Some(size) => yield_!(size.pow(2)),
            }
        }
    }

    fn a_type_reaches_what_follows_a_jump() {
        let mut items = Vec::new();
        for n in 0..4 {
            if n < 2 {
                yield_!(n);
                items.push(Noisy(n));
                continue;
            }
            note(items.pop().unwrap().0);
        }
    }

    fn a_type_reaches_what_a_let_else_binds() {
        let mut previous = None;
        for n in 2..4_u32 {
            let Some(base) = previous else {
                yield_!(0);
                previous = Some(n);
                continue;
            };
            yield_!(base.pow(n));
        }
    }

    fn a_closure_that_completes_a_type_is_not_copied() {
        let mut action = None;
        for n in 0..2 {
            if n == 0 {
                yield_!(n);
                action = Some(|| note(1));
            } else {
                note(action.is_some());
            }
        }
    }
}

/// Plain Rust would ask for the type here.
#[test]
fn a_later_branch_may_still_give_the_type() {
    #[co::coroutine(yields = u32)]
    fn squares() {
        let mut last = None;
        for _ in 0..3 {
            match last {
                Some(n) => {
                    yield_!(n);
                    last = Some(n.pow(2));
                }
                None => last = Some(2_u32),
            }
        }
    }

    assert!(squares().eq([2, 4]));
}

struct Tree<T>(T, Vec<Tree<T>>);

fn tree() -> Tree<u32> {
    Tree(1, vec![Tree(2, vec![Tree(3, vec![])]), Tree(4, vec![])])
}

#[test]
fn recursion_over_a_type_that_borrows() {
    #[co::coroutine(yields = T)]
    fn by_loop<T>(mut items: Vec<T>) {
        if let Some(last) = items.pop() {
            yield_!(last);
            for item in by_loop(items).boxed().fuse() {
                yield_!(item);
            }
        }
    }

    #[co::coroutine(yields = T)]
    fn by_child<T>(mut items: Vec<T>) {
        if let Some(last) = items.pop() {
            yield_!(last);
            yield_from!(by_child(items).boxed());
        }
    }

    let (a, b) = (1, 2);
    assert!(by_loop(vec![&a, &b]).eq([&2, &1]));
    assert!(by_child(vec![&a, &b]).eq([&2, &1]));
}

#[test]
fn recursion_with_a_closure_and_two_borrows() {
    #[co::coroutine(yields = u32)]
    fn walk<T>(tree: &Tree<T>, weigh: &impl Fn(&T) -> u32) {
        yield_!(weigh(&tree.0));
        for child in &tree.1 {
            yield_from!(walk(child, weigh).boxed());
        }
    }

    let (tree, factor) = (tree(), 10);
    let weigh = |n: &u32| n * factor;
    let mut machine = walk(&tree, &weigh);
    assert!(machine.by_ref().take(3).eq([10, 20, 30]));
    assert_eq!(machine.locations().len(), 3);
    assert!(machine.eq([40]));
}

impl<T> Tree<T> {
    #[co::coroutine(yields = u32)]
    fn weights(&self, weigh: impl Fn(&T) -> u32 + Copy) {
        yield_!(weigh(&self.0));
        for child in &self.1 {
            yield_from!(Self::weights(child, weigh).boxed());
        }
    }

    #[co::coroutine(yields = usize)]
    fn suffixes(&self, text: &str) {
        if !text.is_empty() {
            yield_!(self.1.len() * text.len());
            yield_from!(self.suffixes(&text[1..]).boxed());
        }
    }
}

#[test]
fn recursion_in_methods() {
    assert!(tree().weights(|n| n + 1).eq([2, 3, 4, 5]));
    assert!(tree().suffixes("ab").eq([4, 2]));
}

#[test]
fn generic_recursion_keeps_the_context_and_the_derived_traits() {
    struct Sink<'a, T>(&'a mut Vec<T>);

    #[co::coroutine(yields = (), derive(Clone, Debug, Send))]
    fn drain<T: Clone + Debug + Send>(#[context] sink: &mut Sink<'_, T>, mut items: Vec<T>) -> u32 {
        let Some(last) = items.pop() else { return 0 };
        sink.0.push(last);
        yield_!();
        1 + yield_from!(drain(items).boxed())
    }

    let (a, b, mut seen) = (1, 2, Vec::new());
    let mut machine = drain(vec![&a, &b]);
    for _ in 0..2 {
        assert_eq!(machine.step(&mut Sink(&mut seen)), Step::Yielded(()));
    }
    assert_eq!(seen, [&2, &1]);
    let mut copy = machine.clone();
    assert_eq!(format!("{copy:?}"), format!("{machine:?}"));
    let last = std::thread::scope(|scope| {
        let thread = scope.spawn(move || copy.step(&mut Sink(&mut Vec::new())));
        thread.join().unwrap()
    });
    assert_eq!(last, Step::Done(2));
}

#[test]
fn generic_recursion_in_a_named_enum() {
    #[co::coroutine(yields = T, name = Drain)]
    fn drain<T>(mut items: Vec<T>) {
        if items.is_empty() {
            return;
        }
        yield_!(items.remove(0));
        yield_from!(drain(items).boxed(), type = Box<Drain<T>>);
    }

    assert!(drain(vec![1, 2]).eq([1, 2]));
}

#[test]
fn recursion_may_pass_its_own_machine() {
    #[co::coroutine(yields = u32)]
    fn then(first: impl Iterator<Item = u32> + 'static, depth: u32) {
        for n in first {
            yield_!(n);
        }
        if depth > 0 {
            yield_from!(then(once(), depth - 1).boxed());
        }
    }

    fn once() -> impl Iterator<Item = u32> {
        then(7..8, 0)
    }

    assert!(then(0..1, 2).eq([0, 7, 7]));
}

#[test]
fn borrows_from_two_parameters_meet_in_one_value() {
    #[co::coroutine(yields = u32)]
    fn shorter_first(a: &[u32], b: &[u32]) {
        let (x, y) = if a.len() < b.len() { (a, b) } else { (b, a) };
        yield_!(x[0]);
        yield_!(y[0]);
    }

    #[co::coroutine(yields = T)]
    fn both<T: Copy>(a: &[T], b: &[T]) {
        for item in a.iter().chain(b).copied() {
            yield_!(item);
        }
    }

    #[co::coroutine(yields = ())]
    fn clear(a: &mut String, b: &mut String) {
        for text in [a, b] {
            text.clear();
            yield_!();
        }
    }

    assert!(shorter_first(&[1, 2], &[3]).eq([3, 1]));
    assert!(both(&[1], &[2]).eq([1, 2]));
    assert_eq!(clear(&mut "a".into(), &mut "b".into()).count(), 2);
}

#[test]
fn parameters_keep_their_own_lifetimes_unless_such_a_value_is_saved() {
    #[co::coroutine(yields = u32)]
    fn apart(a: &[u32], b: &[u32]) {
        let longer = if a.len() < b.len() { b } else { a };
        yield_!(longer[0]);
        for item in a.iter().copied().chain(b.iter().copied()) {
            yield_!(item);
        }
    }

    // With one lifetime for both, this would be E0700.
    fn kept(a: &[u32], b: &[u32]) -> impl Iterator<Item = u32> {
        apart(a, b)
    }

    assert!(kept(&[1], &[2, 3]).eq([2, 1, 2, 3]));
}

#[cfg(feature = "serde")]
#[test]
fn a_machine_that_loads_takes_lifetimes_as_static() {
    use std::borrow::Cow;

    #[co::coroutine(yields = usize, derive(Serialize, Deserialize))]
    fn lengths<'a>(first: Cow<'a, str>, second: Cow<'_, str>) -> Cow<'a, str> {
        yield_!(first.len());
        yield_!(second.len());
        first
    }

    let save = serde_json::to_value(lengths("a".into(), "bc".into())).unwrap();
    let mut machine = lengths("".into(), "".into());
    machine.load(save).unwrap();
    assert!(machine.eq([1, 2]));
}
