use crate::describe::Description;
use crate::prelude::*;

fn described(source: &str) -> Description {
    let mut expansion = crate::coroutine(code!(), source.parse().unwrap());
    assert!(
        expansion.diagnostics.is_empty(),
        "{:?}",
        expansion.diagnostics
    );
    expansion.machines.remove(0)
}

/// Each transition that has a label, as `From>To: label`.
fn labels(description: &Description) -> Vec<String> {
    let mut labels = Vec::new();
    for from in &description.states {
        for (to, label) in from.conditions() {
            let to = &description.states[to].name;
            labels.extend(label.map(|label| format!("{}>{to}: {label}", from.name)));
        }
    }
    labels
}

#[track_caller]
fn assert_labels(body: &str, expected: &[&str]) {
    assert_eq!(
        labels(&described(&format!("fn f() {{ {body} }}"))),
        expected
    );
}

/// Checks the labels of both outcomes of `if test`.
#[track_caller]
fn assert_test(test: &str, holds: &str, fails: &str) {
    assert_labels(
        &format!("if {test} {{ yield_!(); }}"),
        &[
            &format!("Start>Yield1: {holds}"),
            &format!("Start>Done: {fails}"),
        ],
    );
}

#[test]
fn a_branch_that_decides_nothing_is_not_mentioned() {
    assert_labels("if a { g(); } loop { if b { continue; } yield_!(); }", &[]);
    assert_labels(
        "if a { g(); } for x in xs { if x { break; } } if b { panic!(); } if c { yield_!(); }",
        &["Start>Yield1: c", "Start>Done: !c"],
    );
}

#[test]
fn tests_are_composed_through_join_points() {
    assert_labels(
        "if a { yield_!(); } g(|| 1); if !b { yield_!(); }",
        &[
            "Start>Yield1: a",
            "Start>Yield2: !a, !b",
            "Start>Done: !a, b",
            "Yield1>Yield2: !b",
            "Yield1>Done: b",
        ],
    );
}

#[test]
fn a_loop_shows_its_last_turn() {
    assert_labels(
        "for x in xs { if x > 3 { yield_!(); if stop { break; } } }",
        &[
            "Start>Yield1: next x in xs, x > 3",
            "Start>Done: no more x in xs",
            "Yield1>Yield1: !stop, next x in xs, x > 3",
            "Yield1>Done: stop; or !stop, no more x in xs",
        ],
    );
}

#[test]
fn a_jump_can_leave_several_loops() {
    assert_labels(
        "'all: loop { yield_!(); while a { if b { break 'all; } if c { continue 'all; } } }",
        &["Yield1>Yield1: !a; or a, !b, c", "Yield1>Done: a, b"],
    );
}

#[test]
fn code_that_cannot_run_has_no_transitions() {
    for (body, expected) in [
        (
            "loop { yield_!(); } yield_!();",
            "Start>Yield1 Yield1>Yield1",
        ),
        ("loop { yield_!(); } g()?;", "Start>Yield1 Yield1>Yield1"),
        (
            "loop { yield_!(); continue; break; } yield_!();",
            "Start>Yield1 Yield1>Yield1",
        ),
        ("return; yield_!(); yield_from!(a);", "Start>Done"),
        ("for x in xs { log!(); } return; yield_!();", "Start>Done"),
        ("yield_!(); panic!(); yield_!();", "Start>Yield1"),
        (
            "if a { return; yield_!(); } yield_!();",
            "Start>Yield2 Start>Done Yield2>Done",
        ),
        // The macro may be a `break`.
        (
            "loop { if a { return; } quit!(); } yield_!();",
            "Start>Yield1 Start>Done Yield1>Done",
        ),
    ] {
        let states = described(&format!("fn f() {{ {body} }}")).states;
        let mut found = Vec::new();
        for from in &states {
            found.extend(
                from.successors()
                    .map(|to| format!("{}>{}", from.name, states[to].name)),
            );
        }
        assert_eq!(found.join(" "), expected, "{body}");
    }
}

#[test]
fn waits_show_their_condition() {
    assert_labels(
        "wait_until!(a); yield_!(); wait_while!(n < 3);",
        &[
            "Start>Yield1: !a",
            "Start>Yield2: a",
            "Yield1>Yield1: !a",
            "Yield1>Yield2: a",
            "Yield2>Yield3: n < 3",
            "Yield2>Done: !(n < 3)",
            "Yield3>Yield3: n < 3",
            "Yield3>Done: !(n < 3)",
        ],
    );
}

#[test]
fn a_child_is_running_or_done() {
    assert_labels(
        "while yield_from!(ask(), state = Asking) == 1 {}",
        &[
            "Asking>Asking: child running; or child done, yield_from!(ask()) == 1",
            "Asking>Done: child done, !(yield_from!(ask()) == 1)",
        ],
    );
    assert_labels(
        "a && yield_from!(b);",
        &[
            "Start>Yield1: a",
            "Start>Done: !a",
            "Yield1>Yield1: child running",
            "Yield1>Done: child done",
        ],
    );
}

#[test]
fn an_arm_names_the_earlier_ones_that_could_have_matched() {
    assert_labels(
        "match m { A | B => yield_!(), C(n) if n > 1 || z => yield_!(), C(_) => yield_!(), _ => {} }",
        &[
            "Start>Yield1: m is A | B",
            "Start>Yield2: m is C(n) && (n > 1 || z)",
            "Start>Yield3: !(m is C(n) && (n > 1 || z)), m is C(_)",
            "Start>Done: m is not A | B, !(m is C(n) && (n > 1 || z)), m is not C(_)",
        ],
    );
}

#[test]
fn a_constant_may_overlap_any_arm() {
    assert_labels(
        "match m { USUAL => {} Some(n) => yield_!(), None => panic!() }",
        &[
            "Start>Yield1: m is not USUAL, m is Some(n)",
            "Start>Done: m is USUAL",
        ],
    );
}

#[test]
fn a_test_that_can_be_left_is_taken_apart() {
    assert_labels(
        "if a && g()? { yield_!(); }",
        &[
            "Start>Yield1: a, g()? succeeds, g()?",
            "Start>Done: otherwise",
        ],
    );
    assert_labels(
        "if let Some(x) = a && yield_from!(x) { yield_!(); }",
        &[
            "Start>Yield1: a is Some(x)",
            "Start>Done: a is not Some(x)",
            "Yield1>Yield1: child running",
            "Yield1>Yield2: child done, yield_from!(x)",
            "Yield1>Done: child done, !yield_from!(x)",
        ],
    );
}

#[test]
fn early_returns_lead_to_done() {
    assert_labels(
        "let Some(x) = g()? else { return }; yield_!();",
        &[
            "Start>Yield1: g()? succeeds, g()? is Some(x)",
            "Start>Done: g()? fails; or g()? succeeds, g()? is not Some(x)",
        ],
    );
    assert_labels(
        "g(|| h()?); if a { bail!(); } yield_!();",
        &["Start>Yield1: !a", "Start>Done: a"],
    );
}

#[test]
fn many_paths_keep_what_they_share() {
    assert_labels(
        "if a { return; } if b { return; } if c { return; } yield_!();",
        &["Start>Yield1: !a, !b, !c", "Start>Done: otherwise"],
    );
    assert_labels(
        "if a { if b { if c { yield_!(); return; } } } if d { yield_!(); }",
        &[
            "Start>Yield1: a, b, c",
            "Start>Yield2: …, d",
            "Start>Done: …, !d",
        ],
    );
}

#[test]
fn a_macro_that_shows_a_jump_leaves_a_gap() {
    let unknown = ["Start>Yield1: …, a", "Start>Done: …"];
    for call in [
        "ensure!(b);",
        "log!(g()?);",
        "macro_rules! quit { () => { if b() { return } } } quit!();",
    ] {
        assert_labels(&format!("{call} if a {{ yield_!(); }}"), &unknown);
    }
    assert_labels(
        "log!(?b); if a { yield_!(); }",
        &["Start>Yield1: a", "Start>Done: !a"],
    );
}

#[test]
fn a_negation_covers_the_whole_test() {
    assert_test("(!(a || b))", "!(a || b)", "a || b");
    assert_test("!a && b", "!a && b", "!(!a && b)");
    assert_test("*a.b[0]", "*a.b[0]", "!*a.b[0]");
    assert_test(
        "let Some(x) = a && x",
        "a is Some(x) && x",
        "!(a is Some(x) && x)",
    );
}

#[test]
fn spacing_and_comments_make_no_difference() {
    for (written, shown) in [
        (
            "a . b :: < Vec<u8> > ( & mut c , /* why */ - 1 )",
            "a.b::<Vec<u8>>(&mut c, -1)",
        ),
        ("a\r\n    .any(|&x|x<1) // why\r\n", "a.any(|&x| x < 1)"),
        (
            "matches!(a,C{d:1..=2,..}|E if*f>=-1)",
            "matches!(a, C { d: 1..=2, .. } | E if *f >= -1)",
        ),
        ("m!(a,\n|x|x.y()<2,\n)", "m!(a, |x| x.y() < 2)"),
        ("g(\"one\r\ntwo\", \"a  b\")", "g(\"…\", \"a  b\")"),
    ] {
        assert_test(written, shown, &format!("!{shown}"));
    }
}

#[test]
fn long_text_is_marked_where_it_is_cut() {
    let (name, cut) = ("é".repeat(60), "é".repeat(48));
    assert_test(
        &format!("{name} || b"),
        &format!("{cut}…"),
        &format!("!({cut}…)"),
    );
    let (a, b) = ("a".repeat(45), "b".repeat(45));
    assert_labels(
        &format!("if {a} {{ if {b} {{ yield_!(); }} }}"),
        &[&format!("Start>Yield1: …, {b}"), "Start>Done: …"],
    );
}

#[test]
fn the_receiver_keeps_its_name() {
    let block = "impl A { #[coroutine] fn f(self) {
        if self.a && m!(self, \"{self}\") { yield_!(); }
    } }";
    let machines = crate::coroutines(code!(), block.parse().unwrap()).machines;
    assert_eq!(
        labels(&machines[0])[0],
        "Start>Yield1: self.a && m!(self, \"{self}\")"
    );
}

#[test]
fn a_state_with_very_many_successors_has_only_gaps() {
    let body = "if a { yield_!(); }".repeat(100);
    let states = described(&format!("fn f() {{ {body} }}")).states;
    assert!(states[0].conditions().all(|(_, label)| label == Some("…")));
    assert!(
        states[99]
            .conditions()
            .eq([(100, Some("a")), (101, Some("!a"))])
    );
}
