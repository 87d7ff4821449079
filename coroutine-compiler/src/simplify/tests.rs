use super::simplify;
use crate::plan::{Block, Code, Line};
use crate::prelude::*;
use crate::tests::stages::{names, planned};

fn block(block: &Block<'_>) -> String {
    let line = |line: &Line<'_>| match line {
        Line::User(_) => "_".to_owned(),
        Line::Let(_) => "let".to_owned(),
        Line::Code { code: inner, .. } => code(inner),
        Line::Action(_) => "action".to_owned(),
        Line::Exit(exit) => if exit.jumps { "exit" } else { "next" }.to_owned(),
    };
    let lines: Vec<_> = block
        .lines
        .iter()
        .map(line)
        .chain(block.tail.iter().map(code))
        .collect();
    format!("{{{}}}", lines.join(" "))
}

fn code(code: &Code<'_>) -> String {
    match code {
        Code::Block(inner) => block(inner),
        Code::If(_, branches) => format!("if {} {}", block(&branches[0]), block(&branches[1])),
        Code::Unless(.., body) => format!("unless {}", block(body)),
        Code::Loop {
            condition, body, ..
        } => format!("{} {}", condition.map_or("loop", |_| "while"), block(body)),
        Code::Finish(_) => "done".to_owned(),
        _ => "_".to_owned(),
    }
}

/// Each arm: the locals that its pattern binds, and its outline.
fn arms(body: &str) -> Vec<String> {
    let mut arms = Vec::new();
    planned(
        "",
        &format!("fn f() {{ {body} }}"),
        |lowered, analysis, machine| {
            for arm in &simplify(machine, &lowered.tables, analysis).0.arms {
                arms.push(format!(
                    "({}) {}",
                    names(&lowered.tables, arm.bound.iter().copied()),
                    block(&arm.body)
                ));
            }
        },
    );
    arms
}

#[test]
fn a_loop_that_never_comes_round_is_its_body() {
    assert_eq!(
        arms("let mut a = 1; loop { yield_!(a); a += 1; }"),
        ["() {let action exit}", "(a) {action _ exit}"]
    );
    assert_eq!(
        arms("wait_until!(c);"),
        ["() {unless {exit} done}", "() {unless {exit} done}"]
    );
}

#[test]
fn a_while_that_comes_round_is_a_while_again() {
    assert_eq!(
        arms("while c { if d { yield_!(); return; } }")[0],
        "() {while {if {exit} {}} done}"
    );
}

#[test]
fn a_block_stays_only_if_a_local_must_drop_at_its_end() {
    assert_eq!(arms("{ yield_!(); g(); } h();")[1], "() {_ _ done}");
    assert_eq!(
        arms("{ let a = g(); yield_!(); } h();")[1],
        "() {{action} _ done}"
    );
}

#[test]
fn an_arm_does_not_jump_to_its_own_end() {
    assert_eq!(arms("yield_from!(a);")[0], "() {next}");
}
