use super::{Entry, Piece, split, split_at};
use crate::prelude::*;
use crate::tests::stages::lowered;

fn entries(pieces: &[Piece<'_>]) -> String {
    let name = |piece: &Piece<'_>| match piece.entry {
        Entry::Start => "start",
        Entry::Resume(_) => "resume",
        Entry::Join => "join",
        Entry::Head(_) => "head",
    };
    pieces.iter().map(name).collect::<Vec<_>>().join(" ")
}

fn pieces(body: &str) -> String {
    entries(&split(&lowered(&format!("fn f() {{ {body} }}"))))
}

#[test]
fn paths_are_joined_only_where_code_follows_several() {
    assert_eq!(pieces("if c { yield_!(); } g();"), "start resume join");
    assert_eq!(pieces("if c { yield_!(); }"), "start resume");
    assert_eq!(pieces("if c { yield_!(); return; } g();"), "start resume");
}

#[test]
fn a_loop_has_a_head_only_if_a_resumed_piece_comes_round() {
    assert_eq!(pieces("loop { yield_!(); }"), "start head resume");
    assert_eq!(
        pieces("loop { if c { yield_!(); return; } }"),
        "start resume"
    );
}

#[test]
fn code_is_never_placed_before_what_may_infer_its_types() {
    assert_eq!(pieces("while c { yield_!(); } g();"), "start head resume");
    assert_eq!(
        pieces("while c { yield_!(); v.push(1); } g();"),
        "start head resume join"
    );
}

#[test]
fn a_cut_that_is_not_kept_begins_no_piece() {
    let lowered = lowered("fn f() { loop { if c { yield_!(); } g(); } }");
    let pieces = split_at(&lowered, &lowered.cuts.table(false));
    assert_eq!(entries(&pieces), "start resume");
    assert!(
        pieces
            .iter()
            .all(|piece| piece.body.diverges(&lowered.tables))
    );
}
