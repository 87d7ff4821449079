use crate::prelude::*;
use crate::tests::stages::resolved;
use crate::tree::{Expr, Operator};

/// The number of the local that each name in the body stands for, in source order.
fn uses(source: &str) -> Vec<usize> {
    let mut uses = Vec::new();
    resolved(source)
        .unwrap()
        .body
        .each(&mut |expr| match (expr, expr.operator()) {
            (Expr::Local(usage), _) => uses.push(usage.local.0),
            (Expr::Macro(opaque), _) => uses.extend(opaque.mentions.iter().map(|local| local.0)),
            (_, Some(Operator::Macro(known))) => {
                uses.extend(known.mentions.iter().map(|local| local.0))
            }
            _ => {}
        });
    uses
}

#[test]
fn a_name_is_the_innermost_local_declared_before_it() {
    assert_eq!(
        uses("fn f(x: u8) { let x = x; { let x = x; x; } x; }"),
        [0, 1, 2, 1]
    );
    assert_eq!(
        uses("fn f(x: u8) { if let Some(x) = x { x } else { x }; |x| x; }"),
        [0, 1, 0, 2]
    );
}

#[test]
fn an_item_hides_an_outer_local_in_all_of_its_block() {
    assert_eq!(uses("fn f(g: u8) { { g(); fn g() {} } g; }"), [0]);
}

#[test]
fn macros_name_locals_in_their_tokens_and_format_strings() {
    assert_eq!(
        uses(r#"fn f(a: u8, b: u8) { unknown!(c.a, b); println!("{a} {b}", b = 1); }"#),
        [1, 0]
    );
    assert_eq!(
        uses("fn f(a: u8) { macro_rules! m { () => { a } } let a = 1; m!(); }"),
        [0]
    );
    assert_eq!(uses("fn f(a: u8) { stringify!(a); line!(a); }"), [0]);
}

#[test]
fn a_jump_is_bound_to_its_loop() {
    let targets = resolved("fn f() { 'a: loop { while c { break 'a 1; } loop { continue; } } }")
        .unwrap()
        .tables
        .targets;
    let facts: Vec<_> = targets
        .values()
        .iter()
        .map(|it| (it.has_break, it.has_value, it.is_escaped))
        .collect();
    assert_eq!(
        facts,
        [
            (true, true, false),
            (false, false, true),
            (false, false, false)
        ]
    );
}

#[test]
fn only_the_body_itself_can_hide_a_return() {
    let hides = |source| resolved(source).unwrap().notes.hides_returns;
    assert!(hides("fn f() { g()?; }") && hides("fn f() { unknown!(); }"));
    assert!(!hides("fn f() { || g()?; }"));
}

#[test]
fn a_jump_cannot_leave_a_closure() {
    let error = resolved("fn f() { loop { || break; } }").err().unwrap();
    assert!(error.to_string().starts_with("there is no enclosing loop"));
}
