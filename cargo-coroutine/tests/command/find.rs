//! Which coroutines are found, and under which conditions.

use serde_json::Value;

use crate::support::{coroutine, printed, refused, run};

const FILE: &str = r#"
use coroutine_core::{coroutine as script, coroutines as scripts};
#[co::coroutine] fn walk() { yield_!(); }
#[::coroutine_core::coroutine] fn r#loop() { yield_!(); }
#[script(yields = u8)] fn renamed() { yield_!(1); }
#[cfg_attr(feature = "x", inline, engine::coroutine(crate = engine))] fn conditional() { yield_!(); }
#[cfg(test)]
mod ai {
    impl<T> Brain for super::Guard<T> {
        #[co::coroutine] fn walk(&self) { yield_!(); }
        fn plain() { #[co::coroutine] fn inner() { yield_!(); } }
    }
}
#[scripts(crate = engine)]
mod bare {
    #[coroutine] fn free() { yield_!(); }
    impl Door { #[coroutine(name = Opening)] fn open(self) { yield_!(); } }
    trait Script {
        #[coroutine] fn declared(&self);
        #[coroutine] fn provided(&self) { yield_!(); }
    }
}
"#;

fn field(line: &str, file: &str, pick: fn(&Value) -> Vec<&Value>) -> Vec<String> {
    let machines: Vec<Value> =
        serde_json::from_str(&printed(&format!("{line} --format json"), file)).unwrap();
    machines
        .iter()
        .flat_map(pick)
        .map(|text| text.as_str().unwrap().to_owned())
        .collect()
}

fn paths(line: &str) -> Vec<String> {
    field(line, FILE, |machine| vec![&machine["path"]])
}

fn states(line: &str, file: &str) -> Vec<String> {
    field(line, file, |machine| {
        machine["states"]
            .as_array()
            .unwrap()
            .iter()
            .map(|state| &state["name"])
            .collect()
    })
}

#[test]
fn every_spelling_is_found_in_every_kind_of_item() {
    assert_eq!(
        paths("graph a.rs"),
        [
            "walk",
            "loop",
            "renamed",
            "conditional",
            "ai::Guard::walk",
            "ai::Guard::plain::inner",
            "bare::free",
            "bare::Door::open",
            "bare::Script::provided"
        ]
    );
}

#[test]
fn a_name_is_a_whole_path_or_else_the_end_of_one() {
    assert_eq!(paths("graph a.rs walk"), ["walk"]);
    assert_eq!(paths("graph a.rs Guard::walk"), ["ai::Guard::walk"]);
    assert_eq!(paths("graph a.rs Brain::walk"), ["ai::Guard::walk"]);
    assert_eq!(paths("graph a.rs r#loop"), ["loop"]);
    let message = refused("graph a.rs alk", FILE);
    assert!(
        message.contains("no coroutine named `alk`") && message.contains(" bare::Door::open\n"),
        "{message}"
    );
    assert!(
        refused("expand a.rs", "fn main() {}").contains("no function in `a.rs` has the attribute")
    );
}

#[test]
fn a_container_hands_on_its_type_and_its_options() {
    let method = printed("expand a.rs open", FILE);
    assert!(
        method.contains("impl Door {") && method.contains("enum Opening {"),
        "{method}"
    );
    assert!(printed("expand a.rs free", FILE).contains("use engine::__private as __co;"));
    assert!(printed("expand a.rs declared", FILE).contains("fn declared("));
    assert!(!printed("expand a.rs", FILE).contains("yield_!"));
}

#[test]
fn a_condition_in_a_body_holds_only_if_its_options_are_given() {
    let body = r#"
        #[cfg(feature = "sound")] yield_!(1, state = Sound);
        #[cfg(all(not(unix), any(true, test)))] yield_!(2, state = Other);"#;
    let method = format!("#[co::coroutines] impl A {{ {} }}", coroutine(body));
    for file in [coroutine(body), method] {
        assert_eq!(states("graph a.rs", &file), ["Start", "Other", "Done"]);
        assert_eq!(
            states("graph a.rs --cfg unix --cfg feature=sound", &file),
            ["Start", "Sound", "Done"]
        );
        assert!(
            run("expand a.rs --cfg test --cfg feature=\"sound\"", &file)
                .err
                .contains("is shown without `unix`;")
        );
    }
}

#[test]
fn of_two_conditional_attributes_the_one_that_holds_applies() {
    let file = "#[cfg_attr(a, co::coroutine(name = A))] #[cfg_attr(not(a), co::coroutine(name = B))] fn f() { yield_!(); }";
    assert!(printed("expand a.rs", file).contains("enum B {"));
    assert!(printed("expand a.rs --cfg a", file).contains("enum A {"));
}

#[test]
fn a_block_is_a_coroutine_of_its_own() {
    let file = "#[co::coroutine] fn wait(n: u32) {
        yield_from!(timeout(5, co::block! { wait_until!(n > 0, state = Waiting); }));
    }";
    assert_eq!(
        field("graph a.rs", file, |machine| vec![&machine["path"]]),
        ["wait", "wait, block on line 2"]
    );
    assert!(states("graph a.rs", file).contains(&"Waiting".to_owned()));
}
