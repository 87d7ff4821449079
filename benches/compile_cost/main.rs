//! What the macro costs at compile time: a user's first build, and that of long or many bodies.

mod project;
#[path = "../support/mod.rs"]
mod support;

use project::Project;
use support::{Contender, Measurement, compare, report_target, selected};

const HELLO_WORLD: &str = r#"
use coroutine_core::prelude::*;

#[co::coroutine(yields = &'static str)]
fn words() {
    yield_!("Hello");
    yield_!("world");
}

fn main() {
    words().for_each(|word| println!("{word}"));
}
"#;

fn print(title: &str, measurements: &[Measurement]) {
    println!("\n{title}");
    for Measurement { name, time, .. } in measurements {
        println!("  {name:<44}{:>7.2} s", time.as_secs_f64());
    }
}

fn cold_build() {
    let build = |title, name, dependencies: String, main| {
        let project = Project::new(name, &dependencies, main);
        Contender::new(title, move || {
            project.clean();
            project.cargo("build");
        })
    };
    let plain = r#"fn main() { println!("Hello\nworld"); }"#;
    let (full, bare) = (
        project::on_coroutine_core(true),
        project::on_coroutine_core(false),
    );
    let contenders = vec![
        build(
            "syn, quote and proc-macro2",
            "baseline",
            project::on_syn_alone(),
            plain,
        ),
        build("hello world", "hello", full, HELLO_WORLD),
        build(
            "hello world, without default features",
            "hello_bare",
            bare,
            HELLO_WORLD,
        ),
    ];
    let measurements = compare(3, contenders);
    print("cold build", &measurements);
    for ours in &measurements[1..] {
        report_target(ours.name, ours.ratio_to(&measurements[0]), 3.0);
    }
}

/// What the bodies need, as coroutines and as `async fn`s.
const PRELUDE: &str = "#![allow(warnings)]
    use std::{hint::black_box as keep, pin::*, task::*};

    struct Pause(u32);

    impl Future for Pause {
        type Output = ();

        fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
            if std::mem::take(&mut self.0) == 0 { Poll::Ready(()) } else { Poll::Pending }
        }
    }

    fn poll(future: impl Future) {
        keep(pin!(future).poll(&mut Context::from_waker(Waker::noop())).is_ready());
    }

    #[coroutine_core::coroutine(yields = u32)]
    fn child(number: u32) {
        yield_!(number);
    }
";

/// `count` copies of `line`, in each of which `#` stands for its number.
fn repeated(count: usize, line: &str) -> String {
    (0..count)
        .map(|number| line.replace('#', &number.to_string()))
        .collect()
}

/// Builds `count` functions with this body. In it `YIELD(n)` suspends, and `RUN(n)` runs a child.
fn growth(title: &str, count: usize, body: &str, at_most: Option<f64>) {
    if !selected(title) {
        return;
    }
    let project = &Project::new("growth", &project::on_coroutine_core(false), HELLO_WORLD);
    // Builds the dependencies, so that no round does.
    project.cargo("build");
    let build = |name, head: &str, macros: [(&str, &str); 2], drive: &str| {
        let spell = |text: String, (word, pattern): (&str, &str)| {
            let mut parts = text.split(word);
            let first = parts.next().unwrap_or_default().to_owned();
            parts
                .filter_map(|part| part.split_once(')'))
                .fold(first, |text, (number, rest)| {
                    text + &pattern.replace('#', number) + rest
                })
        };
        let body = macros.into_iter().fold(body.to_owned(), spell);
        let function = |number| format!("{head} fn body{number}() {{ {body} }}\n");
        let functions: String = (0..count).map(function).collect();
        let source = format!(
            "{PRELUDE}{functions}fn main() {{ {} }}",
            repeated(count, drive)
        );
        Contender::new(name, move || {
            project.write("src/main.rs", &source);
            project.cargo("build");
        })
    };
    let awaits = [
        ("YIELD(", "Pause(#).await"),
        ("RUN(", "async { Pause(#).await }.await"),
    ];
    let yields = [("YIELD(", "yield_!(#)"), ("RUN(", "yield_from!(child(#))")];
    let contenders = vec![
        build("async fn", "async", awaits, "poll(body#());"),
        build(
            "coroutine",
            "#[coroutine_core::coroutine(yields = u32)]",
            yields,
            "keep(body#().next());",
        ),
    ];
    let measurements = compare(3, contenders);
    print(title, &measurements);
    let ratio = measurements[1].ratio_to(&measurements[0]);
    match at_most {
        Some(at_most) => report_target("over async", ratio, at_most),
        None => println!("  over async: {ratio:.2}, no target"),
    }
}

fn main() {
    if selected("cold build") {
        cold_build();
    }
    let string = "let s# = String::new(); keep(&s#);";
    growth(
        "100 lines of dialogue",
        1,
        &repeated(100, &format!("{string} YIELD(#);")),
        Some(4.0),
    );
    let finished = repeated(200, string) + &repeated(20, "YIELD(#);");
    growth(
        "200 finished Strings, then 20 yields",
        1,
        &finished,
        Some(4.0),
    );
    let conditional = "let s = String::new();".to_owned()
        + &repeated(1000, "if keep(true) { keep(&s); YIELD(#); }");
    growth(
        "1,000 yields under ifs, past a String",
        1,
        &conditional,
        Some(4.0),
    );
    let small = "let s = String::new();
        for i in 0..keep(3_u32) { let t = keep(i); YIELD(t); if keep(true) { YIELD(2); keep(&s); } }
        YIELD(3);";
    growth("200 small coroutines", 200, small, Some(2.5));
    growth("100 children in a row", 1, &repeated(100, "RUN(#);"), None);
    let branching = "let s# = String::new(); if keep(true) { let t = String::new(); YIELD(#); keep(&t); } keep(&s#);";
    growth(
        "100 lines of dialogue, each with a branch",
        1,
        &repeated(100, branching),
        None,
    );
}
