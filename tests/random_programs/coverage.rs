//! Guards against a generator that has stopped writing some construct.

use crate::generate::{Grammar, Program};

const NARROW: &[&str] = &[
    "if let ",
    "&& let ",
    "while let ",
    "loop {",
    "for ",
    "..=",
    " == 0 => ",
    "break '",
    "continue",
    "return",
    ")?",
    "move ||",
    "(yield_from!(",
    "Deserialize",
];

const METHODS: &[&str] = &[
    ".finish()",
    ".commit()",
    ".len();",
    ".into_x(",
    ".unwrap_x(",
    ".expect_x(",
    ".boxed()",
    ".leak()",
    ".map(",
    ".take();",
    ".count()",
];

const PLACES: &[&str] = &[
    "= handle(",
    "= table(",
    "Box::leak(",
    "LIMIT",
    "KEEPER",
    "DIAL",
    "CHART[",
    ".wrapping_add(",
    "= Bag {",
    ".text)",
    ".items)",
    ".spare)",
    ".guard.",
];

const NAMES: &[&str] = &[
    "line!(",
    "dbg!(",
    "use Own::",
    "use oracle::Own::",
    "use oracle::note as ",
    "format!(r",
    "\\x7b",
    "$?}",
    ":.*",
    "succeed!(",
    "leave!(",
    " = None;",
];

const TEMPORARIES: &[&str] = &[
    "match make().",
    "if let 0 = make().",
    "= make().offer()",
    "in 0..make().",
    ".brood()",
    "= &make()",
    "= &mut make()",
    ", _) ",
    "Some(_)",
    ".lock()",
    "bare(",
];

const LOOPS: &[&str] = &[
    " in &",
    " in &mut ",
    ".iter()",
    ".iter_mut()",
    ".chars()",
    ".char_indices()",
    ".bytes()",
    ".windows(",
    ".chunks(",
    ".enumerate()",
    ".rev()",
    ".skip(",
    ".take(2)",
    ".step_by(",
    ".zip(",
    ".copied()",
    "].iter",
    "ring(",
    "😀",
];

const BORROWS: &[&str] = &[" = &mut ", "ref ", ".first", ".as_str()", "Vec<&"];

#[test]
fn the_programs_cover_the_language() {
    let wide = [NARROW, METHODS, PLACES, NAMES, TEMPORARIES, LOOPS, BORROWS].concat();
    for (grammar, seeds, constructs) in
        [(Grammar::Narrow, 300, NARROW), (Grammar::Wide, 2000, &wide)]
    {
        let code: Vec<_> = (0..seeds)
            .map(|seed| Program::new(seed, grammar).coroutine())
            .collect();
        let is_rare = |construct: &&&str| {
            code.iter()
                .filter(|code| code.contains(**construct))
                .count()
                < 5
        };
        let rare: Vec<_> = constructs.iter().filter(is_rare).collect();
        assert!(
            rare.is_empty(),
            "too few {} programs have {rare:?}",
            grammar.name()
        );
    }
}

/// A regression is known only by its seed.
#[test]
fn the_narrow_programs_do_not_change() {
    let code = |seed| Program::new(seed, Grammar::Narrow).coroutine().into_bytes();
    let bytes = (0..300).chain([31546]).flat_map(code);
    let hash = bytes.fold(0_u64, |hash, byte| {
        hash.wrapping_mul(31).wrapping_add(byte.into())
    });
    assert_eq!(hash, 13693832295631485697);
}
