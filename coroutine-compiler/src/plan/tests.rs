use super::{Machine, NameList};
use crate::prelude::*;
use crate::tests::stages::{names, planned};

fn variants(machine: &Machine<'_>) -> String {
    let names: Vec<_> = machine
        .variants
        .iter()
        .map(|variant| variant.name.to_string())
        .collect();
    names.join(" ")
}

fn assert_variants(body: &str, expected: &str) {
    planned("", &format!("fn f() {{ {body} }}"), |_, _, machine| {
        assert_eq!(variants(&machine), expected, "{body}")
    });
}

fn assert_slots(options: &str, body: &str, expected: &str) {
    planned(
        options,
        &format!("fn f() {{ {body} }}"),
        |lowered, _, machine| {
            let group =
                |group: &super::Group| names(&lowered.tables, group.members.iter().copied());
            let groups: Vec<_> = machine.slots.groups.values().iter().map(group).collect();
            assert_eq!(groups.join(" | "), expected, "{body}");
        },
    );
}

#[test]
fn short_heads_and_join_points_are_copied() {
    assert_variants(
        "for a in 0..3 { for b in 0..3 { if a < b { yield_!(); } } } g();",
        "Start Yield1",
    );
}

#[test]
fn what_has_an_identity_is_not_copied() {
    assert_variants("loop { g(|| 1); yield_!(); }", "Start Head1 Yield1");
    assert_variants("loop { count!(); yield_!(); }", "Start Head1 Yield1");
}

#[test]
fn what_may_need_a_later_branch_for_its_types_is_not_copied() {
    assert_variants(
        "let mut v = g(); if c { yield_!(); v.push(1_u8); } v[0].pow(2);",
        "Start Yield1 Join1",
    );
    assert_variants(
        "let n = if c { 1 } else { yield_!(); 2_u8 }; g(n);",
        "Start Yield1 Join1",
    );
}

#[test]
fn a_local_that_a_step_passes_on_has_a_slot() {
    let body = "let mut a: [u8; 9] = g(); let n: u8 = 1; yield_!(); a[0] = n; yield_!(); h(a, n);";
    assert_slots("", body, "a");
    assert_slots("name = Named", body, "");
    assert_slots("", "let a = g(); yield_!(); h(a);", "");
}

#[test]
fn what_must_drop_after_a_slot_has_one_too() {
    assert_slots(
        "",
        "let mut a = g(); let b = g(); loop { a = h(a, &b); yield_!(); }",
        "a b",
    );
}

#[test]
fn a_variable_between_two_slots_parts_their_groups() {
    assert_slots(
        "",
        "let (a, mut b, c) = g(); loop { yield_!(); b = h(&a, b, &c); }",
        "a b | c",
    );
}

#[test]
fn long_lists_of_names_are_shared() {
    let body: String = (0..20)
        .map(|n| format!("let s{n} = g(); yield_!();"))
        .collect();
    planned("", &format!("fn f() {{ {body} }}"), |_, _, machine| {
        assert_eq!(machine.names.shared.len(), 1);
        assert!(
            matches!(&machine.names.states[12][1], NameList::Part(0, part) if *part == (0..12))
        );
    });
}

#[test]
fn an_item_does_not_take_its_iterator_out_of_the_slot() {
    let function = "fn f() { for i in 0..9_u8 { yield_!(); g(i); yield_!(); } }";
    let expansion = crate::coroutine(Default::default(), function.parse().unwrap());
    let code = expansion.tokens.to_string().replace(' ', "");
    assert!(code.contains("slots.0.get_mut()"), "{code}");
    assert!(!code.contains("slots.0.take()"), "{code}");
}
