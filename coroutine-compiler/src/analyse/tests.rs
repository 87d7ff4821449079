use crate::prelude::*;
use crate::split::split;
use crate::tests::stages::analysed;
use crate::tree::Expr;

/// What the first yield of the body saves.
fn saved(body: &str) -> String {
    let mut text = Vec::new();
    analysed(&format!("fn f() {{ {body} }}"), |lowered, analysis| {
        let pieces = split(lowered);
        let first = pieces[1..]
            .iter()
            .find(|piece| piece.entry.is_state())
            .unwrap();
        let describe = |saved: &super::Saved| {
            format!(
                "{}: {:?}",
                lowered.tables.locals[saved.local].name, saved.form
            )
        };
        text.extend(analysis.saved[first.cut].iter().map(describe));
    });
    text.join(", ")
}

#[test]
fn a_local_is_saved_for_a_later_use_or_for_its_destructor() {
    assert_eq!(
        saved("let (a, b) = (g(), g()); let n = 1; yield_!(); h(a);"),
        "a: Value, b: Held"
    );
}

#[test]
fn a_local_that_is_surely_moved_is_not_saved() {
    assert_eq!(
        saved("let a = g(); if c { h(a); } else { drop(a); } yield_!();"),
        ""
    );
}

#[test]
fn a_move_on_some_paths_or_one_that_the_type_decides_needs_a_flag() {
    assert_eq!(saved("let a = g(); if c { h(a); } yield_!();"), "a: Flag");
    assert_eq!(saved("let a = g(); h(a.field); yield_!();"), "a: Flag");
    assert_eq!(saved("let a; if c { a = g(); } yield_!();"), "a: Flag");
}

#[test]
fn a_use_in_the_next_iteration_counts() {
    assert_eq!(saved("let a = g(); loop { h(&a); yield_!(); }"), "a: Value");
}

#[test]
fn a_finished_local_stays_saved_to_the_end_of_its_scope() {
    analysed(
        "fn f() { { let a = g(); yield_!(); yield_!(); yield_!(); } yield_!(); }",
        |lowered, analysis| {
            let counts: Vec<_> = split(lowered)
                .iter()
                .map(|piece| analysis.saved[piece.cut].len())
                .collect();
            assert_eq!(counts, [0, 1, 1, 1, 0]);
        },
    );
}

#[test]
fn a_borrow_works_in_place_while_a_later_state_saves_the_local() {
    let source = "fn f() { let mut a = G.get(); a.push(); yield_!(); if c { a.close(); exit(); } h(&a); yield_!(); a.end(); }";
    analysed(source, |lowered, analysis| {
        let mut works = Vec::new();
        let crate::lower::Flow::Scope(scope) = &lowered.body else {
            panic!()
        };
        for statement in &scope.statements {
            let crate::lower::Statement::Plain(stmt) = statement else {
                continue;
            };
            for expr in stmt.exprs() {
                expr.each(&mut |expr| {
                    if let Expr::Local(usage) = expr {
                        works.push(analysis.works_in_place[usage.id]);
                    }
                });
            }
        }
        // `close` may consume it if `exit` never returns, and nothing follows `end`.
        assert_eq!(works, [true, false, true, false]);
    });
}
