//! What borrows across a yield, in a machine that is saved: lent children, tables, maps and blocks.

use std::collections::{BTreeMap, HashMap};

use coroutine_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::resuming::resumes_anywhere;

#[co::coroutine(yields = char, derive(Clone, Serialize, Deserialize))]
fn say(line: &str) {
    for letter in line.chars() {
        yield_!(letter);
    }
}

#[co::coroutine(yields = char, derive(Serialize, Deserialize))]
fn count(total: &mut u8, step: &u8) {
    yield_!('+');
    *total += step;
}

#[derive(Clone, Copy)]
struct Line {
    speaker: &'static str,
    words: &'static [&'static str],
}

const GREETINGS: [&str; 2] = ["a", "bc"];
static SCRIPT: &[Line] = &[Line {
    speaker: "d",
    words: &["e", "f"],
}];

fn letters(text: &str) -> Vec<char> {
    text.chars().collect()
}

#[test]
fn references_are_lent_without_the_mark() {
    #[co::coroutine(yields = char, derive(Serialize, Deserialize))]
    fn talk(name: String, mut totals: Vec<u8>) {
        yield_from!(say("a"));
        yield_from!(
            say(if name.is_empty() { "" } else { "b" }),
            state = Choosing
        );
        yield_from!(say(&name));
        let last = totals.len() - 1;
        yield_from!(count(&mut totals[last], &2), state = Counting);
        yield_from!(say(&format!("{}!", totals[last])));
        yield_from!(say(GREETINGS[last]));
    }
    resumes_anywhere(talk("cd".into(), vec![0, 1]), &letters("abcd+3!bc"));
}

#[test]
fn a_lent_text_is_no_part_of_the_save() {
    #[co::coroutine(yields = char, derive(Serialize, Deserialize))]
    fn halt() {
        yield_from!(say("Halt!"));
    }
    let mut machine = halt();
    machine.next();
    assert!(!serde_json::to_string(&machine).unwrap().contains("alt!"));
}

#[test]
fn a_method_is_lent_self() {
    #[derive(Serialize, Deserialize)]
    struct Bard(Vec<String>);
    #[co::coroutines]
    impl Bard {
        #[coroutine(yields = char, derive(Serialize, Deserialize))]
        fn sing(&mut self) {
            for verse in &self.0 {
                yield_from!(say(verse));
            }
            self.0.reverse();
        }
    }
    #[co::coroutine(yields = char, derive(Serialize, Deserialize))]
    fn concert(mut bard: Bard) {
        yield_from!(bard.sing());
        yield_from!(bard.sing());
    }
    resumes_anywhere(
        concert(Bard(vec!["a".into(), "bc".into()])),
        &letters("abcbca"),
    );
}

#[test]
fn a_loop_over_a_table_is_a_position() {
    #[co::coroutine(yields = char, derive(Serialize, Deserialize))]
    fn tables() {
        for line in GREETINGS {
            yield_from!(say(line));
        }
        for (number, &line) in GREETINGS.iter().enumerate().rev() {
            yield_!(char::from(b'0' + number as u8));
            yield_from!(say(line));
        }
        for line in ["x", "yz"] {
            for letter in line.chars() {
                yield_!(letter);
            }
        }
        for line in SCRIPT {
            let speaker = line.speaker;
            for word in line.words {
                yield_from!(say(speaker));
                yield_from!(say(word));
            }
        }
        let farewell = "g";
        for letter in &['-'] {
            yield_!(*letter);
        }
        yield_from!(say(farewell));
    }
    resumes_anywhere(tables(), &letters("abc1bc0axyzdedf-g"));
}

#[test]
fn a_patch_to_a_table_takes_effect() {
    macro_rules! release {
        ($name:ident, $table:expr) => {
            mod $name {
                use coroutine_core::prelude::*;
                const DELAYS: [u32; 3] = $table;
                #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
                pub fn delays() {
                    for delay in &DELAYS {
                        yield_!(*delay);
                    }
                }
            }
        };
    }
    release!(first, [1, 2, 3]);
    release!(second, [1, 20, 30]);
    let (mut old, mut new) = (first::delays(), second::delays());
    old.next();
    new.load(serde_json::to_value(&old).unwrap()).unwrap();
    assert!(new.eq([20, 30]));
}

#[test]
fn loops_over_maps_and_strings_resume() {
    #[co::coroutine(yields = u32, derive(Serialize, Deserialize))]
    fn stock(mut prices: HashMap<String, u32>, waves: BTreeMap<u32, Vec<String>>, list: String) {
        for price in prices.values_mut() {
            yield_!(*price, state = Raising);
            *price += 1;
        }
        for name in list.split(',') {
            if let Some(price) = prices.get(name) {
                yield_!(0);
                yield_!(*price);
            }
        }
        let length = |name: String| name.len() as u32 + waves.len() as u32;
        for (number, names) in waves.iter().rev() {
            for name in names.iter().cloned() {
                yield_!(*number);
                yield_!(length(name));
            }
        }
    }
    let prices: HashMap<_, _> = (0..20).map(|n| (n.to_string(), n)).collect();
    let mut expected: Vec<_> = prices.values().copied().collect();
    expected.extend([0, 8, 0, 4, 2, 4, 1, 3]);
    let waves = [(1, vec!["a".into()]), (2, vec!["bc".into()])].into();
    // A map that is loaded before its loop has begun has an order of its own.
    let mut machine = stock(prices, waves, "7,x,3".into());
    machine.next();
    resumes_anywhere(machine, &expected[1..]);
}

#[test]
fn a_block_is_saved_with_its_parent() {
    #[co::coroutine(yields = u32, derive(Clone, Debug, Serialize, Deserialize))]
    fn parent<T: Clone + std::fmt::Debug + Into<u32> + Serialize + serde::de::DeserializeOwned>(
        limit: T,
    ) {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        struct Count(u32);
        for round in 0..2 {
            use std::cmp::max;
            let limit = limit.clone();
            let counts = yield_from!(co::block! {
                let mut counts = Vec::new();
                for n in 0..max(limit.into(), round) {
                    counts.push(Count(n));
                    yield_from!(co::block! { yield_!(n + round, state = Inner); });
                }
                counts
            });
            yield_!(counts.len() as u32 * 10);
        }
    }
    resumes_anywhere(parent(2_u8), &[0, 1, 20, 1, 2, 20]);
}
