use crate::tests::stages::{header, parsed};

#[test]
fn items_leave_only_the_blocks_that_suspend() {
    let source = "fn f() { struct Outer; { struct Inner; } yield_!(); }";
    let parsed = parsed(&header("", source).0).unwrap();
    assert_eq!(parsed.surroundings.items.to_string(), "struct Outer ;");
    assert_eq!(parsed.block.stmts.len(), 2);
}

#[test]
fn the_fingerprint_follows_code_and_ignores_layout() {
    let of = |source| {
        parsed(&header("derive(Serialize)", source).0)
            .unwrap()
            .surroundings
            .fingerprint
            .unwrap()
    };
    assert_eq!(
        of("fn f() { g(1, 2); }"),
        of("fn f() {\n    g(\n1,\n2,\n)\n}")
    );
    assert_ne!(of("fn f() { g(1, 2); }"), of("fn f() { g(2, 1); }"));
}

#[test]
fn the_context_is_no_parameter() {
    let signature = header("", "fn f(self, #[context] cx: &mut World, (a, b): Pair) {}")
        .0
        .signature;
    let names: Vec<_> = signature
        .parameters
        .iter()
        .map(|parameter| parameter.ident.to_string())
        .collect();
    assert_eq!(names, ["coroutine_self", "argument"]);
    assert_eq!(signature.context.unwrap().ident, "cx");
}

#[test]
fn a_named_method_needs_its_impl_block() {
    let error = header("name = Door", "fn f(&self) {}")
        .0
        .check()
        .unwrap_err();
    assert!(error.to_string().contains("#[coroutines]"));
}
