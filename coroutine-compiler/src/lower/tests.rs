use super::{Flow, Statement};
use crate::prelude::*;
use crate::tests::stages::{lowered, names};
use crate::tree::{Stmt, Tables};

/// The skeleton, with `_` for code that does not suspend.
fn outline(flow: &Flow, tables: &Tables) -> String {
    let of = |flow| outline(flow, tables);
    let bound = |head: &crate::tree::LetHead| names(tables, head.pattern.bindings.iter().copied());
    let statement = |statement: &Statement| match statement {
        Statement::Plain(Stmt::Let(node)) => format!("{} = _", bound(&node.head)),
        Statement::Plain(_) => "_".to_owned(),
        Statement::Let { node, .. } => format!(
            "{} = {}",
            bound(&node.head),
            outline(node.value.as_ref().unwrap(), tables)
        ),
        Statement::Flow { flow, .. } => outline(flow, tables),
    };
    match flow {
        Flow::Plain(expr) => {
            assert!(!expr.suspends());
            "_".to_owned()
        }
        Flow::Suspend { .. } => "yield".to_owned(),
        Flow::Scope(scope) => format!(
            "{{{}}}",
            scope
                .statements
                .iter()
                .map(statement)
                .collect::<Vec<_>>()
                .join("; ")
        ),
        Flow::Labelled(node) => format!("label {}", of(&node.body.body)),
        Flow::If(node) => format!(
            "if {} else {}",
            of(&node.then.body),
            of(&node.otherwise.body)
        ),
        Flow::Match(node) => format!(
            "match {}",
            node.arms
                .iter()
                .map(|arm| of(&arm.branch.body))
                .collect::<Vec<_>>()
                .join(" | ")
        ),
        Flow::Loop(node) => format!("loop {}", of(&node.body.body)),
    }
}

fn lower(body: &str) -> String {
    let lowered = lowered(&format!("fn f(list: Vec<u8>, total: &mut u8) {{ {body} }}"));
    outline(&lowered.body, &lowered.tables)
}

#[test]
fn only_operands_before_the_last_suspension_are_saved() {
    assert_eq!(
        lower("g(a(), yield_from!(b), c());"),
        "{operand1 = _; operand2 = yield; _}"
    );
}

#[test]
fn only_a_receiver_may_be_taken_early_among_places_literals_and_reborrows() {
    assert_eq!(
        lower("list.insert(1, total, yield_from!(b));"),
        "{operand1 = _; _; operand2 = yield; _}"
    );
}

#[test]
fn each_statement_numbers_its_temporaries_anew() {
    assert_eq!(
        lower("g(yield_from!(a)); g(yield_from!(b));"),
        "{operand1 = yield; _; operand1 = yield; _}"
    );
}

#[test]
fn while_for_and_lazy_operators_become_loops_and_branches() {
    assert_eq!(
        lower("while c { yield_!(); }"),
        "{loop {if {yield} else _}}"
    );
    assert_eq!(
        lower("for x in list { yield_!(); }"),
        "{{x_iter = _; loop {match _ | {yield}}}}"
    );
    assert_eq!(lower("a || yield_from!(b);"), "{if _ else {yield}}");
}

#[test]
fn control_flow_whose_head_alone_suspends_is_left_whole() {
    assert_eq!(
        lower("for x in yield_from!(a) { g(x); }"),
        "{operand1 = yield; _}"
    );
}

#[test]
fn an_extended_temporary_gets_a_name_only_before_a_yield() {
    assert_eq!(
        lower("let a = &g(); yield_!(); let b = &g();"),
        "{a_temporary = _; a = _; yield; b = _}"
    );
}
