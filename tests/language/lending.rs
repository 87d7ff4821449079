//! Children that borrow their parent's locals.

use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::rc::Rc;

use coroutine_core::prelude::*;

use crate::support::{Noisy, moved_and_cloned, note, take_log};

#[co::coroutine(yields = u32, derive(Clone, Debug, Send))]
fn add(#[lent] total: &mut u32, points: u32) -> u32 {
    yield_!(points);
    *total += points;
    *total
}

#[co::coroutine(yields = u32, derive(Clone, Debug))]
fn each(#[lent] items: &[u32]) {
    for item in items {
        yield_!(*item);
    }
}

#[co::coroutine(yields = char, derive(Clone, Debug))]
fn say(#[lent] line: &str) {
    for letter in line.chars() {
        yield_!(letter);
    }
}

#[test]
fn a_child_changes_a_local() {
    #[co::coroutine(yields = u32, derive(Clone, Debug, Send))]
    fn score() {
        let mut total = 0;
        yield_from!(add(&mut total, 2));
        yield_!(total);
        let last = yield_from!(add(&mut total, 3));
        yield_!(last);
    }
    assert_eq!(moved_and_cloned(score()), [2, 2, 3, 5]);
}

#[test]
fn called_directly_it_is_an_iterator() {
    let mut total = 1;
    assert!(add(&mut total, 2).eq([2]));
    assert_eq!(total, 3);
    let text = String::from("ab");
    assert_eq!(moved_and_cloned(say(&text)), ['a', 'b']);
    assert!(say(&text).boxed().eq(['a', 'b']));
    assert_eq!(say("a").layout().name(), "say");
}

#[test]
fn arguments_are_coerced() {
    #[co::coroutine(yields = char, derive(Clone))]
    fn show(#[lent] value: &dyn Display) {
        yield_from!(say(&value.to_string()));
    }
    #[co::coroutine(yields = char, derive(Clone))]
    fn texts(mut name: String, shared: Rc<str>, outer: &str) {
        yield_from!(say(&name));
        yield_from!(say(name.as_str()));
        name.push('b');
        yield_from!(say(&name[1..]));
        yield_from!(say(&shared));
        yield_from!(say(outer));
        yield_from!(say("e"));
        yield_from!(say(if name.is_empty() { "" } else { "f" }));
        yield_from!(say(&format!("{}", name.len())));
        yield_from!(show(&name));
    }
    let said = moved_and_cloned(texts("a".into(), "c".into(), "d"));
    assert_eq!(String::from_iter(said), "aabcdef2ab");

    #[co::coroutine(yields = u32, derive(Clone))]
    #[allow(clippy::unnecessary_mut_passed)] // That coercion is tested too.
    fn lists(mut list: Vec<u32>, boxed: Box<[u32]>) {
        let array = [1, 2];
        yield_from!(each(&array));
        yield_from!(each(&mut list));
        yield_from!(each(&boxed));
        yield_from!(each(&[list[0] + 2, 6]));
        yield_from!(each(&[7]));
    }
    let all = moved_and_cloned(lists(vec![3], [4].into()));
    assert_eq!(all, [1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn an_index_is_evaluated_once() {
    #[co::coroutine(yields = u32)]
    fn bump(mut cells: [u32; 3], calls: &Cell<usize>) -> [u32; 3] {
        yield_from!(add(&mut cells[calls.replace(calls.get() + 1)], note(5)));
        cells
    }
    let calls = Cell::new(1);
    let mut machine = bump([0; 3], &calls).keep_output();
    assert!(machine.by_ref().eq([5]));
    assert_eq!((machine.into_output(), calls.get()), (Some([0, 5, 0]), 2));
    assert_eq!(take_log(), ["5"]);
}

#[derive(Clone, Debug, Default)]
struct Hero {
    steps: u32,
    bag: Vec<u32>,
}

impl Hero {
    #[co::coroutine(yields = u32, derive(Clone, Debug))]
    fn walk(#[lent] &mut self, steps: u32) {
        for _ in 0..steps {
            yield_from!(add(&mut self.steps, 1));
        }
    }

    #[co::coroutine(yields = u32, derive(Clone, Debug))]
    fn report(#[lent] &self) {
        yield_!(self.steps);
        yield_from!(each(&self.bag));
    }

    #[co::coroutine(yields = u32)]
    fn patrol(&mut self) {
        yield_from!(self.walk(1));
        self.bag.push(9);
        yield_from!(self.report());
    }
}

#[test]
fn a_method_is_lent_self() {
    let mut hero = Hero::default();
    assert!(hero.patrol().eq([1, 1, 9]));

    #[co::coroutine(yields = u32, derive(Clone, Debug))]
    fn party(mut heroes: Vec<Hero>, shared: Rc<Hero>) {
        for hero in &mut heroes {
            yield_from!(hero.walk(2));
        }
        let last = heroes.len() - 1;
        yield_from!(heroes[last].walk(1));
        let first = &heroes[last - 1];
        yield_from!(first.report());
        yield_from!(Hero::report(&heroes[last]));
        yield_from!(shared.report());
        yield_from!(Hero::default().walk(1));
    }
    let all = moved_and_cloned(party(vec![Hero::default(); 2], Rc::new(hero)));
    assert_eq!(all, [1, 1, 1, 1, 1, 2, 3, 1, 9, 1]);
}

#[test]
fn each_argument_is_lent_or_kept_by_itself() {
    #[co::coroutine(yields = u32)]
    fn trade(#[lent] from: &mut u32, #[lent] to: &mut u32, #[lent] price: &u32, log: &Cell<u32>) {
        yield_!(*price);
        *from -= price;
        *to += price;
        log.set(*to);
    }
    fn price() -> &'static u32 {
        &3
    }
    #[co::coroutine(yields = u32)]
    fn market(mut purses: (u32, u32), bank: &mut u32, log: &Cell<u32>) {
        let both = &mut purses;
        yield_from!(trade(&mut both.0, &mut both.1, price(), log));
        yield_from!(trade(bank, &mut purses.0, &purses.1, log));
        yield_from!(trade(bank, &mut purses.1, &1, log));
    }
    let (mut bank, log) = (10, Cell::new(0));
    assert!(market((5, 0), &mut bank, &log).eq([3, 3, 1]));
    assert_eq!((bank, log.get()), (6, 4));
}

#[test]
fn a_lent_value_drops_when_rust_would_drop_it() {
    #[co::coroutine(yields = u32)]
    fn look(#[lent] at: &Noisy) {
        let _own = Noisy(at.0 + 10);
        yield_!(at.0);
    }
    #[co::coroutine(yields = u32)]
    fn parent() {
        let first = Noisy(1);
        yield_from!(look(&Noisy(2)));
        note("between");
        yield_from!(look(&first));
    }
    assert!(parent().eq([2, 1]));
    let whole = ["drop 12", "drop 2", "\"between\"", "drop 11", "drop 1"];
    assert_eq!(take_log(), whole);
    parent().next();
    assert_eq!(take_log(), ["drop 12", "drop 2", "drop 1"]);
}

#[test]
fn recursion_lends_a_part() {
    #[co::coroutine(yields = usize, derive(Clone))]
    fn sort<T: Ord>(#[lent] items: &mut [T]) {
        if items.len() > 1 {
            let mid = items.len() / 2;
            items.select_nth_unstable(mid);
            yield_!(mid);
            yield_from!(sort(&mut items[..mid]).boxed());
            yield_from!(sort(&mut items[mid..]).boxed());
        }
    }
    let (b, mut words) = (String::from("b"), vec!["d", "c", "a"]);
    words.push(&b);
    assert!(sort(&mut words).eq([2, 1, 1]));
    assert_eq!(words, ["a", "b", "c", "d"]);

    #[derive(Clone, Debug)]
    struct Tree(u32, Vec<Tree>);
    impl Tree {
        #[co::coroutine(yields = u32, derive(Clone, Debug))]
        fn walk(#[lent] &self) {
            yield_!(self.0);
            for child in &self.1 {
                yield_from!(child.walk().boxed());
            }
        }
    }
    #[co::coroutine(yields = u32, derive(Clone, Debug))]
    fn sum(#[lent] tree: &mut Tree) -> u32 {
        for child in &mut tree.1 {
            tree.0 += yield_from!(sum(child).boxed());
        }
        tree.0
    }
    #[co::coroutine(yields = u32, derive(Clone, Debug))]
    fn both(mut tree: Tree) {
        yield_from!(sum(&mut tree));
        yield_from!(tree.walk());
    }
    let tree = Tree(1, vec![Tree(2, vec![Tree(3, vec![])]), Tree(4, vec![])]);
    assert_eq!(moved_and_cloned(both(tree)), [10, 5, 3, 4]);
}

#[test]
fn generics_and_traits_can_be_lent_to() {
    struct Stack<'a, T>(Vec<&'a T>);
    #[co::coroutines]
    impl<'a, T> Stack<'a, T> {
        #[coroutine(yields = &'a T)]
        fn drain(#[lent] &mut self, mut stop: impl FnMut(&T) -> bool) {
            while let Some(top) = self.0.pop().filter(|top| !stop(top)) {
                yield_!(top);
            }
        }
    }
    #[co::coroutines]
    trait Tell<Y: Debug> {
        fn fact(&self) -> Y;

        #[coroutine(yields = Y)]
        fn tell(#[lent] &self) {
            yield_!(self.fact());
        }

        #[coroutine(yields = Y)]
        fn count(#[lent] &mut self);
    }
    impl Tell<u32> for u32 {
        fn fact(&self) -> u32 {
            *self
        }

        #[co::coroutine(yields = u32)]
        fn count(#[lent] &mut self) {
            *self += 1;
            yield_from!(self.tell());
        }
    }
    #[co::coroutine(yields = &'a u32)]
    fn drained<'a>(items: &'a [u32]) {
        let mut stack = Stack(items.iter().collect());
        yield_from!(stack.drain(|top| *top == 1));
    }
    #[co::coroutine(yields = u32)]
    fn counted<T: Tell<u32>>(mut teller: T) {
        yield_from!(teller.count());
        yield_from!(teller.tell());
    }
    assert!(drained(&[1, 2, 3]).eq([&3, &2]));
    assert!(counted(1).eq([2, 2]));
}

#[test]
fn answers_and_a_context_reach_a_child_that_is_lent() {
    #[co::coroutine(yields = u32, answers = u32)]
    fn ask(#[context] asked: &mut u32, #[lent] list: &mut Vec<u32>) {
        *asked += 1;
        let answer = yield_!(*asked);
        list.push(answer);
    }
    #[co::coroutine(yields = u32, answers = u32)]
    fn form(#[context] _asked: &mut u32) -> Vec<u32> {
        let mut list = Vec::new();
        yield_from!(ask(&mut list));
        yield_from!(add(&mut list[0], 1));
        list
    }
    let (mut machine, mut asked) = (form(), 0);
    assert_eq!(machine.step(&mut asked), Step::Yielded(1));
    assert_eq!(machine.answer(7, &mut asked), Step::Yielded(1));
    assert_eq!(machine.answer(0, &mut asked), Step::Done(vec![8]));
}

#[test]
fn a_function_that_is_lent_nothing_costs_its_parent_no_room() {
    #[co::coroutine(yields = u32)]
    fn once(value: u32) {
        yield_!(value);
    }
    fn first(items: &[u32; 64]) -> impl Instruction<Yield = u32, Output = ()> + use<> {
        once(items[0])
    }
    #[co::coroutine(yields = u32)]
    fn parent() {
        let items = [4; 64];
        yield_from!(first(&items));
    }
    assert!(parent().eq([4]));
    assert!(size_of_val(&parent()) < 64);
}

#[test]
fn lending_allocates_nothing() {
    #[co::coroutine(yields = u32)]
    fn parent(mut totals: [u32; 2]) {
        for total in &mut totals {
            yield_from!(add(total, 1));
        }
        yield_from!(each(&totals));
    }
    let counted = allocation_counter::measure(|| assert!(parent([1, 2]).eq([1, 1, 2, 3])));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn self_is_the_object_and_not_its_box() {
    use std::any::Any;

    trait Unit: Any {}
    impl<T: Any> Unit for T {}

    #[co::coroutines]
    impl dyn Unit {
        #[coroutine(yields = bool)]
        fn is_number(#[lent] &self) {
            yield_!((self as &dyn Any).is::<u32>());
        }
    }

    #[co::coroutine(yields = bool)]
    fn ask(units: Vec<Box<dyn Unit>>) {
        yield_from!(units[0].is_number());
        for unit in &units {
            yield_from!(unit.is_number());
        }
    }

    assert!(ask(vec![Box::new(1_u32), Box::new('a')]).eq([true, true, false]));
}
