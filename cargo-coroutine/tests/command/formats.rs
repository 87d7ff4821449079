//! What `expand` and `graph` print.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{command, coroutine, output, printed, refused};

const BODY: &str =
    "let torch = light();\nif n > 1 { yield_from!(search(&n.0), state = Searching); }";

#[test]
fn an_expansion_is_that_of_the_attribute() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/expand");
    for name in ["door", "fibonacci", "guard"] {
        let read =
            |ending| std::fs::read_to_string(folder.join(name).with_extension(ending)).unwrap();
        let expansion = printed("expand a.rs", &read("rs"));
        assert!(
            expansion.lines().skip(1).eq(read("expanded.rs").lines()),
            "{expansion}"
        );
    }
}

#[test]
fn the_table_has_states_locals_and_labels() {
    let table = "\
demo
  STATE      LINE  SAVES                           NEXT       WHEN
  Start      2     n                               Searching  n > 1
                                                   Done       !(n > 1)
  Searching  4     n (if it has a destructor)      Searching  child running
                   torch (if it has a destructor)  Done       child done
                   child
  Done       5
";
    assert_eq!(
        printed("graph a.rs", &coroutine(BODY).replace("n: u32", "n: Id")),
        table
    );
}

#[test]
fn the_json_keeps_its_shape() {
    let machines: Value = serde_json::from_str(&printed(
        "graph a.rs --format json",
        &coroutine("let torch = light();\nyield_from!(search());\nsay(n);"),
    ))
    .unwrap();
    let states = json!([
        { "name": "Start", "line": 2, "locals": ["n"], "held": [], "child": null, "next": [{ "to": 1, "when": null }] },
        { "name": "Yield1", "line": 4, "locals": ["n"], "held": ["torch"], "child": "child",
          "next": [{ "to": 1, "when": "child running" }, { "to": 2, "when": "child done" }] },
        { "name": "Done", "line": 6, "locals": [], "held": [], "child": null, "next": [] },
    ]);
    assert_eq!(
        machines,
        json!([{ "name": "demo", "path": "demo", "states": states }])
    );
}

#[test]
fn several_machines_make_one_picture_whose_states_do_not_overlap() {
    let file = include_str!("../../../playground/samples/boss.rs");
    let svg = printed("graph a.rs --format svg", file);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let drawings: Vec<_> = document
        .root_element()
        .children()
        .filter(|node| node.has_tag_name("g"))
        .collect();
    let mut counts = Vec::new();
    for drawing in drawings {
        let cards = drawing
            .children()
            .filter(|node| node.has_attribute("data-state"));
        let sides = |card: roxmltree::Node<'_, '_>| {
            ["x", "y", "width", "height"].map(|name| {
                card.first_child()
                    .unwrap()
                    .attribute(name)
                    .unwrap()
                    .parse::<f64>()
                    .unwrap()
            })
        };
        let cards: Vec<_> = cards.map(sides).collect();
        for (index, a) in cards.iter().enumerate() {
            let is_apart = |b: &[f64; 4]| {
                (0..2)
                    .any(|axis| a[axis] + a[axis + 2] < b[axis] || b[axis] + b[axis + 2] < a[axis])
            };
            assert!(cards[..index].iter().all(is_apart), "{cards:?}");
        }
        counts.push(cards.len());
    }
    assert_eq!(counts, [7, 2, 3]);
}

#[test]
fn source_text_stays_text() {
    let file = coroutine("if n == \"</text>&\" { yield_!(1); }");
    let file = format!("impl Tr for [u8; \"\x1b[2J\"] {{ {file} }}");
    let svg = printed("graph a.rs --format svg", &file);
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| {
        node.text()
            .is_some_and(|text| text.starts_with("n == \"</text>&"))
    }));
    assert!(!printed("graph a.rs", &file).contains('\x1b'));
}

#[test]
fn a_picture_that_nobody_could_read_is_refused() {
    let file = coroutine(&"if n > 0 { return; } yield_!(n);".repeat(70));
    assert!(refused("graph a.rs --format svg", &file).contains("`demo` is too large to draw"));
    assert!(printed("graph a.rs --format dot", &file).contains("s0 -> s71"));
}

#[test]
fn a_pipe_gets_no_colour_unless_it_is_forced() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../playground/samples/door.rs");
    for arguments in [["graph", file], ["graph", "missing.rs"]] {
        let has_colour = |command: &mut std::process::Command| {
            let output = output(command.args(arguments).env_remove("NO_COLOR"));
            (output.out + &output.err).contains('\x1b')
        };
        assert!(!has_colour(&mut command()) && has_colour(command().env("CLICOLOR_FORCE", "1")));
    }
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../playground/samples/door.rs");
    for arguments in [
        &["expand", file][..],
        &["graph", file],
        &["graph", file, "--format", "json"],
    ] {
        let writer = std::io::pipe().unwrap().1;
        let output = output(command().args(arguments).stdout(writer));
        assert_eq!((output.code, &*output.err), (Some(0), ""));
    }
}
