//! What a tool gets from the library.

use crate::prelude::*;
use crate::{Expansion, Reason};

fn expand(options: &str, source: &str) -> Expansion {
    crate::coroutine(options.parse().unwrap(), source.parse().unwrap())
}

#[test]
fn a_machine_is_described_with_what_each_state_saves() {
    let source = "fn raid(loot: Chest) {
        let torch = light();
        if rich() { sell(loot); }
        for room in 0..3 {
            yield_from!(search(room), state = Searching);
        }
    }";
    let machines = expand("", source).machines;
    let [start, searching, done] = &machines[0].states[..] else {
        panic!("{machines:?}")
    };
    assert_eq!(
        [&machines[0].name, &start.name, &searching.name, &done.name],
        ["raid", "Start", "Searching", "Done"]
    );
    let saved: Vec<_> = searching
        .saved
        .iter()
        .map(|saved| (&*saved.name, saved.reason))
        .collect();
    assert_eq!(
        saved,
        [
            ("loot", Reason::DestructorUnlessMoved),
            ("torch", Reason::Destructor),
            ("room_iter", Reason::Used),
            ("child", Reason::Child),
        ]
    );
    assert!(start.successors().eq([1, 2]) && searching.successors().eq([1, 2]));
    assert_eq!(
        (
            searching.span.start().line,
            searching.saved[1].span.start().line,
            done.span.start().line
        ),
        (5, 2, 7)
    );
}

#[test]
fn each_mistake_is_a_diagnostic_at_its_token() {
    let expansion = expand("", "fn f() {\n  let c = || yield_!();\n  yield_from!();\n}");
    let found: Vec<_> = (expansion.diagnostics.iter())
        .map(|error| {
            (
                error.span.start().line,
                error.span.start().column,
                &*error.message,
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            (
                2,
                13,
                "`yield_!` cannot suspend from inside a closure; use a `for` loop here"
            ),
            (3, 2, "`yield_from!` needs an instruction to run"),
        ]
    );
    assert!(expansion.machines.is_empty());
}

#[test]
fn the_methods_of_an_impl_block_are_described() {
    let block = "impl Deck { #[coroutine] fn deal(&mut self) { yield_!(); } #[coroutine] async fn cut() {} }";
    let expansion = crate::coroutines(code!(), block.parse().unwrap());
    assert_eq!(
        (expansion.machines.len(), &*expansion.machines[0].name),
        (1, "deal")
    );
    assert!(expansion.diagnostics[0].message.contains("`async`"));
}

#[test]
fn a_container_refuses_the_options_of_a_function() {
    for options in ["yields = u8", "answers = u8", "crate = co, derive(Clone)"] {
        let expansion = crate::coroutines(options.parse().unwrap(), code!(impl Deck {}));
        assert!(
            expansion.diagnostics[0]
                .message
                .contains("takes only `crate = path`")
        );
    }
}

/// A body of `count` statements, in which `#` stands for the number of each.
fn long(count: usize, statement: &str) -> String {
    let body: String = (0..count)
        .map(|number| statement.replace('#', &number.to_string()))
        .collect();
    format!("fn long() {{ {body} }}")
}

#[test]
fn an_expansion_grows_in_step_with_its_body() {
    for statement in [
        "let line# = text(); say(&line#); yield_!();",
        "let line = text(); yield_!(); say(&line);",
        "let line# = text(); if asked() { yield_!(); say(&line#); }",
    ] {
        let options = "derive(Clone, Debug, Serialize, Deserialize)";
        let length = |count| {
            expand(options, &long(count, statement))
                .tokens
                .to_string()
                .len()
        };
        let (short, long) = (length(40), length(160));
        assert!(
            long < short * 5,
            "`{statement}` takes {short} bytes 40 times, and {long} 160 times"
        );
    }
}

#[test]
fn a_body_whose_cost_would_explode_is_refused_with_advice() {
    for (options, source) in [
        ("", long(1100, "let line# = text(); yield_!();")),
        (
            "name = Long",
            long(300, "let line#: String = text(); yield_!();"),
        ),
    ] {
        let diagnostics = expand(options, &source).diagnostics;
        assert!(
            diagnostics[0].message.ends_with("a coroutine of its own"),
            "{diagnostics:?}"
        );
    }
}
