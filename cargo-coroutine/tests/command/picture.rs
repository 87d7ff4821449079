//! What `graph --format svg` draws.

use std::collections::BTreeSet;

use roxmltree::{Document, Node};
use serde_json::Value;

use crate::support::{coroutine, printed};

struct Picture {
    width: f64,
    /// The class and the lines of each state.
    cards: Vec<(String, Vec<String>)>,
    arrows: Vec<(usize, usize)>,
    labels: Vec<String>,
}

impl Picture {
    /// That of the first coroutine.
    fn of(file: &str) -> Self {
        Self::all(file).remove(0)
    }

    fn all(file: &str) -> Vec<Self> {
        let svg = printed("graph a.rs --format svg", file);
        let document = Document::parse(&svg).unwrap();
        let root = document.root_element();
        let width = root.attribute("width").unwrap().parse().unwrap();
        let drawings = root.children().filter(|it| it.has_tag_name("g"));
        drawings.map(|drawing| Self::read(drawing, width)).collect()
    }

    fn read(drawing: Node<'_, '_>, width: f64) -> Self {
        let class = |node: Node<'_, '_>| node.attribute("class").unwrap_or("").to_owned();
        let all = |kind| (drawing.descendants()).filter(move |&it| class(it).starts_with(kind));
        let lines = |node: Node<'_, '_>| {
            let lines = node.children().filter_map(|it| it.text());
            lines.map(str::to_owned).collect::<Vec<_>>()
        };
        let end = |node: Node<'_, '_>, name| node.attribute(name).unwrap().parse().unwrap();
        Self {
            width,
            cards: all("state").map(|it| (class(it), lines(it))).collect(),
            arrows: all("transition")
                .map(|it| (end(it, "data-from"), end(it, "data-to")))
                .collect(),
            labels: all("label").map(|it| lines(it).concat()).collect(),
        }
    }

    /// The states that a step can end in, to a reader who follows the arrows.
    fn successors(&self, state: usize) -> BTreeSet<usize> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![state]);
        while let Some(node) = pending.pop() {
            for &(_, to) in self.arrows.iter().filter(|(from, _)| *from == node) {
                let is_passed = self.cards.get(to).is_none_or(|it| it.0 == "state wait");
                if seen.insert(to) && is_passed {
                    pending.push(to);
                }
            }
        }
        seen.retain(|&node| node < self.cards.len());
        seen
    }
}

#[test]
fn the_door_is_a_ring_with_one_test_on_each_arrow() {
    let door = Picture::of(include_str!("../../../playground/samples/door.rs"));
    let between: Vec<_> = door.arrows.iter().filter(|(from, to)| from != to).collect();
    assert_eq!(between, [&(0, 1), &(1, 2), &(2, 3), &(3, 4), &(4, 1)]);
    assert_eq!(door.labels, ["*is_pushed", "!(angle < 90)", "!*is_pushed"]);
    assert!(door.cards[2].1.contains(&"↻ angle < 90".to_owned()));
}

#[test]
fn a_long_script_is_as_narrow_as_a_short_one() {
    for line in [
        "wait_until!(is_ready(n));",
        "if n > 0 { yield_!(n); }",
        "for i in 0..n { yield_from!(walk(i)); } wait_while!(busy());",
    ] {
        let [short, long] = [10, 100].map(|count| Picture::of(&coroutine(&line.repeat(count))));
        assert!(long.arrows.len() <= 10 * short.arrows.len(), "{line}");
        assert!(long.width < 560.0, "{line}: {}", long.width);
    }
}

#[test]
fn a_match_with_many_arms_has_a_label_for_each() {
    let arms: Vec<_> = (0..40).map(|arm| format!("{arm} => yield_!(n),")).collect();
    let body = format!(
        "loop {{ match next() {{ {} _ => panic!() }} }}",
        arms.concat()
    );
    let picture = Picture::of(&coroutine(&body));
    assert_eq!((picture.arrows.len(), picture.labels.len()), (81, 40));
}

#[test]
fn code_that_cannot_run_has_no_arrows() {
    for body in [
        "loop { yield_!(1); } yield_!(2);",
        "yield_!(1); return; wait_until!(a);",
    ] {
        let picture = Picture::of(&coroutine(body));
        assert!(
            picture
                .arrows
                .iter()
                .all(|&(from, to)| from != 2 && to != 2),
            "{body}"
        );
        assert!(picture.cards[2].1.contains(&"never reached".to_owned()));
    }
}

#[test]
fn the_arrows_give_exactly_the_transitions() {
    const PARTS: [&str; 14] = [
        "yield_!(1); @",
        "@ wait_until!(a);",
        "yield_from!(child()); @",
        "if a { @ }",
        "if a { @ } else { yield_!(2); }",
        "while a { @ }",
        "for x in xs { if x { continue; } @ }",
        "loop { @ if a { break; } }",
        "loop { @ }",
        "'out: { if a { break 'out; } @ }",
        "match m { A => { @ } B if b => return, _ => {} }",
        "let Some(x) = g() else { return }; @",
        "a && yield_from!(child()); @",
        "if a { panic!(); } while b { if c { return; } } @",
    ];
    for outer in PARTS {
        let nested = PARTS.iter().flat_map(|middle| {
            ["yield_!(3);", "wait_while!(b); return;", "g();"]
                .map(|inner| outer.replace('@', &middle.replace('@', inner)))
        });
        let files: Vec<_> = nested
            .map(|body| coroutine(&format!("{body} yield_!(4);")))
            .collect();
        let json = printed("graph a.rs --format json", &files.concat());
        let json: Value = serde_json::from_str(&json).unwrap();
        let pictures = Picture::all(&files.concat());
        for (index, file) in files.iter().enumerate() {
            for from in 0..pictures[index].cards.len() {
                let next = json[index]["states"][from]["next"]
                    .as_array()
                    .unwrap()
                    .iter();
                let next = next.map(|it| usize::try_from(it["to"].as_u64().unwrap()).unwrap());
                assert_eq!(
                    pictures[index].successors(from),
                    next.collect(),
                    "{from} in {file}"
                );
            }
        }
    }
}
