use crate::prelude::*;
use crate::tests::stages::{header, parsed};

#[test]
fn items_leave_only_the_blocks_that_suspend() {
    let source = "fn f() { struct Outer; { struct Inner; } yield_!(); }";
    let parsed = parsed(&header("", source).0).unwrap();
    assert_eq!(parsed.surroundings.items[0].to_string(), "struct Outer ;");
    assert_eq!(parsed.block.stmts.len(), 2);
}

#[test]
fn the_fingerprint_follows_code_and_ignores_layout() {
    let of = |source| {
        parsed(&header("derive(Serialize)", source).0)
            .unwrap()
            .surroundings
            .fingerprints
            .unwrap()
    };
    assert_eq!(
        of("fn f() { g(1, 2); }"),
        of("fn f() {\n    g(\n1,\n2,\n)\n}")
    );
    assert_ne!(of("fn f() { g(1, 2); }"), of("fn f() { g(2, 1); }"));
}

fn fingerprint(options: &str, source: &str) -> u64 {
    let header = header(&format!("derive(Serialize), {options}"), source).0;
    parsed(&header).unwrap().surroundings.fingerprints.unwrap()[0]
}

#[test]
fn the_fingerprint_ignores_what_rustfmt_changes() {
    for (before, after) in [
        ("let v = vec!(1; 2);", "let v = vec![1; 2];"),
        ("g((((1 + 2))) * 3);;", "g((1 + 2) * 3);"),
        ("let v: Vec::<u8> = g();", "let v: Vec<u8> = g();"),
        ("let v: Unit<> = pair.0 .1;", "let v: Unit = pair.0.1;"),
        (
            "match v { | A => { { return } }, B => g(), }",
            "match v { A => return, B => { g() } }",
        ),
        ("g(|x| { h::<A, B>(x) },);", "g(|x| h::<A, B>(x));"),
        (
            "use b::{z, y}; use a::x; g(P { x: x });",
            "use a::x; use b::{y, z}; g(P { x });",
        ),
        (
            "fn h<T>() where T: A, {} extern fn e() {}",
            "fn h<T>() where T: A {} extern \"C\" fn e() {}",
        ),
        (
            "g(\"a\\\n  b\", b\"a\\\n  b\");",
            "g(\"a\\\nb\", b\"a\\\nb\");",
        ),
    ] {
        let of = |body| fingerprint("", &format!("fn f() {{ {body} }}"));
        assert_eq!(of(before), of(after), "{before}");
    }
    assert_eq!(
        fingerprint("", "fn f<T,>(a: Vec::<T>,) where T: A, {}"),
        fingerprint(
            "",
            "pub fn renamed<T>(#[saved(default)] a: Vec<T>) where T: A {}"
        )
    );
}

#[test]
fn the_fingerprint_follows_the_signature_and_the_scopes() {
    let all = [
        fingerprint("", "fn f(a: u32) { { g(); } h(); }"),
        fingerprint("", "fn f(a: u32) { { g(); h(); } }"),
        fingerprint("", "fn f(a: i32) { { g(); } h(); }"),
        fingerprint("", "fn f(a: u32) -> u8 { { g(); } h(); }"),
        fingerprint("yields = u8", "fn f(a: u32) { { g(); } h(); }"),
        fingerprint("answers = u8", "fn f(a: u32) { { g(); } h(); }"),
        fingerprint("", "fn f(a: u32) { [1; 2]; }"),
        fingerprint("", "fn f(a: u32) { [1, 2]; }"),
    ];
    assert_eq!(std::collections::HashSet::from(all).len(), all.len());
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
    let expansion = crate::coroutine(code!(name = Door), "fn f(&self) {}".parse().unwrap());
    assert!(expansion.diagnostics[0].message.contains("#[coroutines]"));
}
