//! Looking inside a machine.

use coroutine_core::prelude::*;

use crate::support::Noisy;

const FIRST_LINE: u32 = line!();
#[co::coroutine(yields = (), derive(Debug))]
fn patrol(laps: u32) {
    let _torch = Noisy(1);
    for lap in 0..laps {
        yield_from!(walk(lap), state = Walking);
        let lap = lap + 1;
        if lap > 1 {
            yield_!();
        }
    }
}

#[co::coroutine(yields = (), derive(Debug))]
fn walk(steps: u32) -> u32 {
    let steps = [steps];
    yield_!((), state = Stepping);
    steps[0]
}

#[test]
fn locations_go_down_through_children() {
    let mut machine = patrol(1);
    let places = |locations: Vec<co::inspect::Location>| -> Vec<_> {
        locations
            .iter()
            .map(|at| (at.coroutine(), at.state(), at.line() - FIRST_LINE))
            .collect()
    };
    assert_eq!(places(machine.locations()), [("patrol", "Start", 2)]);
    machine.next();
    assert_eq!(
        places(machine.locations()),
        [("patrol", "Walking", 5), ("walk", "Stepping", 16)]
    );
    let shown = machine.location().unwrap().to_string();
    assert_eq!(
        shown,
        format!("patrol::Walking at {}:{}", file!(), FIRST_LINE + 5)
    );
    machine.next();
    assert_eq!(places(machine.locations()), [("patrol", "Done", 11)]);
}

#[test]
fn debug_shows_locals_under_their_own_names() {
    let mut machine = patrol(2);
    machine.next();
    assert_eq!(
        format!("{machine:?}"),
        "Walking { _torch: Noisy(1), lap_iter: 1..2, lap: 0, child: Stepping { steps: [0] } }"
    );
}

#[test]
fn debug_numbers_shadowed_locals_and_ignores_layout() {
    #[co::coroutine(yields = (), derive(Debug))]
    fn body() {
        let mut log = vec![1];
        loop {
            log.push(2);
            let log = Noisy(3);
            yield_!();
            drop(log);
        }
    }

    let mut machine = body();
    machine.next();
    assert_eq!(
        format!("{machine:?}"),
        "Yield1 { log_2: [1, 2], log: Noisy(3) }"
    );
}

#[test]
fn the_layout_lists_states_locals_and_transitions() {
    let layout = patrol(0).layout();
    let states: Vec<_> = layout
        .states()
        .iter()
        .map(|state| (state.name(), state.locals(), state.held()))
        .collect();
    assert_eq!(
        states,
        [
            ("Start", &["laps"][..], &[][..]),
            ("Walking", &["lap_iter", "lap"], &["_torch"]),
            ("Yield2", &["lap_iter"], &["_torch"]),
            ("Done", &[], &[]),
            ("Panicked", &[], &[]),
        ]
    );
    let transitions: Vec<_> = layout
        .transitions()
        .map(|(from, to)| format!("{}>{}", from.name(), to.name()))
        .collect();
    assert_eq!(
        transitions.join(" "),
        "Start>Walking Start>Done Walking>Walking Walking>Yield2 Walking>Done Yield2>Walking Yield2>Done"
    );
}

#[test]
fn the_layout_renders_as_mermaid_and_dot() {
    let (layout, start, stepping, end) = (
        walk(0).layout(),
        FIRST_LINE + 14,
        FIRST_LINE + 16,
        FIRST_LINE + 18,
    );
    assert_eq!(
        layout.mermaid().to_string(),
        format!(
            "stateDiagram-v2\n    s0: Start (line {start})<br>steps\n    s1: Stepping (line {stepping})<br>steps\n    \
             s2: Done (line {end})\n    [*] --> s0\n    s0 --> s1\n    s1 --> s2\n"
        )
    );
    assert_eq!(
        layout.dot().to_string(),
        format!(
            "digraph \"walk\" {{\n    node [shape=box, style=rounded];\n    s0 [label=\"Start (line {start})\\nsteps\"];\n    \
             s1 [label=\"Stepping (line {stepping})\\nsteps\"];\n    s2 [label=\"Done (line {end})\"];\n    s0 -> s1;\n    s1 -> s2;\n}}\n"
        )
    );
}

/// The lines of a diagram that have `text`.
fn lines_with(diagram: impl ToString, text: &str) -> Vec<String> {
    let diagram = diagram.to_string();
    let lines = diagram.lines().filter(|line| line.contains(text));
    lines.map(|line| line.trim().to_owned()).collect()
}

fn conditions(layout: &co::inspect::Layout) -> Vec<String> {
    let shown = layout.conditions().map(|(from, to, label)| {
        format!("{}>{}: {}", from.name(), to.name(), label.unwrap_or("-"))
    });
    shown.collect()
}

#[test]
fn diagrams_mark_the_locals_that_are_only_held() {
    let (layout, line) = (patrol(0).layout(), FIRST_LINE + 8);
    assert_eq!(
        lines_with(layout.mermaid(), "Yield2"),
        [format!(
            r"s2: Yield2 (line {line})<br>lap_iter<br>\_torch (only if it has a destructor)"
        )]
    );
    assert_eq!(
        lines_with(layout.dot(), "Yield2"),
        [format!(
            r#"s2 [label="Yield2 (line {line})\nlap_iter\n_torch (only if it has a destructor)"];"#
        )]
    );
}

#[test]
fn every_kind_of_machine_lists_what_it_holds() {
    macro_rules! check {
        ($($options:tt)*) => {{
            #[co::coroutine(yields = (), derive(Debug), $($options)*)]
            fn body(early: bool) {
                // Passed on by a step, so it has a slot unless the machine is named.
                let carried: Noisy = Noisy(1);
                let flagged: Noisy = Noisy(2);
                yield_!();
                carried.id();
                yield_!();
                carried.id();
                let _plain: Noisy = Noisy(3);
                if early {
                    drop(flagged);
                }
                yield_!((), state = Last);
            }

            let mut machine = body(false);
            machine.nth(2);
            let layout = machine.layout();
            assert_eq!(layout.states()[3].held(), ["carried", "flagged", "_plain"]);
            let held = r")<br>carried, flagged, \_plain (each only if it has a destructor)";
            assert!(lines_with(layout.mermaid(), "Last")[0].ends_with(held));
            let shown = format!("{machine:?}");
            assert!(["carried", "flagged", "_plain"].iter().all(|name| shown.contains(name)), "{shown}");
        }};
    }
    check!();
    check!(name = Holder);
}

#[test]
fn transitions_are_labelled_with_their_conditions() {
    assert_eq!(
        conditions(patrol(0).layout()),
        [
            "Start>Walking: next lap in 0..laps",
            "Start>Done: no more lap in 0..laps",
            "Walking>Walking: child running; or child done, !(lap > 1), next lap in 0..laps",
            "Walking>Yield2: child done, lap > 1",
            "Walking>Done: child done, !(lap > 1), no more lap in 0..laps",
            "Yield2>Walking: next lap in 0..laps",
            "Yield2>Done: no more lap in 0..laps",
        ]
    );
    assert_eq!(
        conditions(walk(0).layout()),
        ["Start>Stepping: -", "Stepping>Done: -"]
    );
}

#[test]
fn a_label_shows_self_and_fragments_as_written() {
    struct Door(u32);

    macro_rules! door {
        ($limit:expr) => {
            #[co::coroutines]
            impl Door {
                #[coroutine(yields = ())]
                fn open(self) {
                    if self.0 > 2 * $limit && matches!(self.0, 1 | 9) {
                        yield_!();
                    }
                }
            }
        };
    }
    door!(1 + 2);

    assert_eq!(
        conditions(Door(0).open().layout())[0],
        "Start>Yield1: self.0 > 2 * (1 + 2) && matches!(self.0, 1 | 9)"
    );
}

#[test]
fn a_label_is_never_read_as_diagram_syntax() {
    #[co::coroutine(yields = ())]
    fn body(text: &'static str) {
        if text == "\\n;:#<&>{%%}*_ direction LR" {
            yield_!();
        }
    }

    let layout = body("").layout();
    assert_eq!(
        lines_with(layout.mermaid(), "s0 --> s1"),
        [
            r"s0 --> s1: text == #34;#92;#92;n#59;#58;#35;#60;#38;#62;#123;#37;#37;#125;#42;\_ direction#32;LR#34;"
        ]
    );
    assert_eq!(
        lines_with(layout.dot(), "s0 -> s1"),
        [r#"s0 -> s1 [label="text == \"\\\\n;:#<&amp;>{%%}*_ direction LR\""];"#]
    );
}

#[test]
fn a_state_with_too_many_successors_does_not_look_unconditional() {
    macro_rules! body {
        ($($n:literal)*) => {
            #[co::coroutine(yields = ())]
            fn body(n: u32) {
                $(if n == $n { yield_!(); })*
            }
        };
    }
    body!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

    let labels = conditions(body(0).layout());
    assert!(labels[..33].iter().all(|label| label.ends_with(": …")));
    assert_eq!(labels[33], "Yield1>Yield2: n == 1");
}
