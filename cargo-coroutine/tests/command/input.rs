//! Files that are wrong, odd or huge.

use crate::support::{coroutine, printed, refused, run};

#[test]
fn a_refusal_is_worded_as_rustc_would() {
    let message = "\
error: `yield_!` cannot suspend from inside a closure; use a `for` loop here
 --> a.rs:3:12
  |
3 | let é = || yield_!(1);
  |            ^^^^^^

";
    assert_eq!(
        refused("expand a.rs", coroutine("let é = || yield_!(1);")),
        message
    );
}

#[test]
fn the_other_coroutines_are_still_shown() {
    let file = coroutine("yield_!(1);") + "#[co::coroutine] async fn bad() {}";
    let output = run("graph a.rs", &file);
    assert!(
        output.code == Some(1)
            && output.out.starts_with("demo\n")
            && output.err.contains("a.rs:5:"),
        "{}",
        output.err
    );
    assert_eq!(printed("graph a.rs demo", &file), output.out);
}

#[test]
fn a_syntax_error_has_its_line() {
    for (file, words, place) in [
        ("\nfn f() {\n", "`{` is never closed", "2:8"),
        ("\nfn f() { ) }", "`)` does not match", "2:10"),
        ("\nconst A: &str = \"a;", "string is never closed", "2:17"),
        ("\n/* a", "comment is never closed", "2:1"),
        ("\nfn f() { “a” }", "no token starts like this", "2:10"),
        ("\nfn f() { let = 1; }", "expected", "2:14"),
        ("\nfn\n\n", "unexpected end of input", "2:3"),
        (
            &coroutine("macro_rules! half { () = }"),
            "expected `=>`",
            "3:24",
        ),
        (
            &coroutine("#[cfg(nor(a))] yield_!(1);"),
            "expected `all(..)`",
            "3:7",
        ),
    ] {
        let message = refused("graph a.rs", file);
        assert!(
            message.contains(words) && message.contains(&format!("a.rs:{place}\n")),
            "{message}"
        );
    }
}

#[test]
fn a_missing_bracket_is_blamed_on_its_partner() {
    let file = r#"impl Guard {
    fn patrol(&self) {
        say("} (", '}', '\u{7b}'); // )
        while a {
            if b
                && c {
                g();
            }
            if d {
                walk(to(1), [2]);
            }
            run(
                to(
                    3,
                ),
            );
        }
        rest();
    }

    fn other() {}
}
"#;
    for (whole, broken, words, place) in [
        (
            "[2]);\n            }",
            "[2]);",
            "`}` is missing after line 10",
            "9:18",
        ),
        (
            "        }\n        rest",
            "        rest",
            "`}` is missing after line 16",
            "4:17",
        ),
        (
            "rest();\n    }",
            "rest();",
            "`}` is missing after line 18",
            "2:22",
        ),
        ("{}\n}", "{}", "`}` is missing after line 21", "1:12"),
        ("[2]);", "[2];", "`(` is never closed", "10:21"),
        ("[2]);", "[2);", "`[` is never closed", "10:29"),
        (
            "3,\n                ),",
            "3,",
            "`)` is missing after line 14",
            "13:19",
        ),
        ("if d {", "if d", "`}` does not match any `{`", "11:13"),
        ("rest();", "rest());", "`)` does not match any `(`", "18:15"),
    ] {
        let file = file.replacen(whole, broken, 1);
        for file in [file.replace("    ", "\t").replace('\n', "\r\n"), file] {
            let message = refused("graph a.rs", &file);
            let place = if file.contains('\t') {
                &place[..=place.find(':').unwrap()]
            } else {
                place
            };
            assert!(
                message.contains(words) && message.contains(&format!("a.rs:{place}")),
                "{message}"
            );
        }
    }
}

#[test]
fn line_endings_a_byte_order_mark_and_a_shebang_change_nothing() {
    let good = "//\n/// Doc\n".to_owned()
        + &coroutine("if n == \"a\nb\".len() { yield_!(1); }")
            .replace("u32)]", "u32, derive(Serialize))]");
    for clean in [good.clone(), good.replace("yield_!", "|| yield_!")] {
        let saved = [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replacen("//", "#!/usr/bin/env 'cargo", 1),
        ];
        for line in ["expand a.rs", "graph a.rs --format json"] {
            let expected = run(line, &clean);
            for actual in saved.iter().map(|file| run(line, file)) {
                assert_eq!(
                    (actual.code, &actual.out, &actual.err),
                    (expected.code, &expected.out, &expected.err)
                );
            }
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    assert!(refused("graph b.rs", "").contains("cannot read `b.rs`"));
    assert!(refused("graph a.rs", b"\xff\xfef\0n\0").contains("not UTF-8"));
    assert!(refused("graph a.rs", " ".repeat((4 << 20) + 1)).contains("limit of 4 MiB"));
}

#[test]
fn no_nesting_overflows_the_stack() {
    let nested =
        |open: &str, close: &str, count| format!("{}1{}", open.repeat(count), close.repeat(count));
    for (open, close, most) in [
        ("(", ")", 1000),
        ("{", "}", 1000),
        ("!", "", 8000),
        ("1+", "", 8000),
        ("", ".f()", 4000),
        ("||", "", 1000),
    ] {
        let file = |count| {
            coroutine("yield_!(1);") + &format!("const C: u32 = {};", nested(open, close, count))
        };
        assert!(printed("graph a.rs", &file(most)).contains("Yield1"));
        assert!(
            refused("graph a.rs", file(100_000)).contains("the limit for a file is 1024 levels")
        );
        let body = coroutine(&format!("yield_!({});", nested(open, close, most)));
        assert!(refused("expand a.rs", body).contains("too deeply for a coroutine"));
    }
    let conditions: String = (0..200)
        .map(|number| format!("#[cfg(a{number})] f();"))
        .collect();
    assert!(refused("graph a.rs", coroutine(&conditions)).contains("recursion limit"));
}
