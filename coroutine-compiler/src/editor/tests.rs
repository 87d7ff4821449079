//! What holds for any input. `tests/editor` has what rust-analyzer makes of it.

use proc_macro2::TokenStream;

use crate::prelude::*;

fn tokens(source: &str) -> TokenStream {
    source.parse().unwrap()
}

#[test]
fn nothing_before_the_body_depends_on_it() {
    let bodies = [
        "{ let word: u8 = 1; yield_!(word, state = Shown); }",
        "{ let _ = || yield_!(); }",
        "{ let = ; hero. }",
        "__ra_fixup",
    ];
    for options in ["", "name = Script", "yields = u8, derive(Deserialize)"] {
        for is_method in [false, true] {
            let heads = bodies.map(|body| {
                let function = format!("fn script(#[context] cx: &mut World, hero: &Hero) {body}");
                let expansion = match is_method {
                    true => {
                        let item = format!("impl Level {{ #[coroutine({options})] {function} }}");
                        super::coroutines(code!(), tokens(&item))
                    }
                    false => super::coroutine(tokens(options), tokens(&function)),
                };
                let (text, body) = (expansion.to_string(), tokens(body).to_string());
                assert_eq!(text.matches(&body).count(), 1, "{text}");
                text.split(&body).next().unwrap().to_owned()
            });
            assert!(heads.iter().all(|head| *head == heads[0]), "{heads:#?}");
        }
    }
}

#[test]
fn a_container_gives_other_functions_back() {
    let item = tokens(
        "impl Level { fn size() -> Size<{ 1 }, { 2 }> { let = ; } fn other() __ra_fixup const ONE: u8 = { 1 }; }",
    );
    let expansion = super::coroutines(code!(), item.clone());
    assert_eq!(expansion.to_string(), item.to_string());
}

#[test]
fn options_are_no_part_of_a_value() {
    for (call, expected) in [
        ("yield_", "__only_in_a_coroutine!(yield_ ())"),
        ("yield_ state = A", "__only_in_a_coroutine!(yield_ ())"),
        (
            "yield_ hero., state = A,",
            "__only_in_a_coroutine!(yield_ (hero.))",
        ),
        (
            "wait_until state == A",
            "__only_in_a_coroutine!(wait_until (state == A))",
        ),
        (
            "yield_from pair::<A, B>(), type = Pair<A, B>, state = A",
            "{ let _: Pair<A, B>; __only_in_a_coroutine!(yield_from (pair::<A, B>())) }",
        ),
    ] {
        let text = |code: TokenStream| code.to_string().replace(' ', "");
        assert_eq!(
            text(super::suspension(tokens(call))),
            text(tokens(expected))
        );
    }
}
