//! The places where a yield can stand, from the Rust reference: each of its temporary scopes, each
//! rule of lifetime extension, and each expression that has operands.
//!
//! A place is the start of a body that returns `Option<i64>`, or all of it if it ends with `)`.
//! It has one hole, and a yield in the temporary scope of that hole or just after it.
//!
//! | Mark | Stands for |
//! | --- | --- |
//! | `$any` | the hole, for a value used in any way |
//! | `$number` | the hole, for a use that gives an `i64`, which is always 2 |
//! | `$value` | the hole, for the bare value; `$path` leads from there to a `$T` |
//! | `$pattern`, `$then` | a pattern for `$any`, and a statement that uses what it binds |
//! | `$pause` | an operand that yields, and gives 1 |

/// A name and a template.
pub type Place = (&'static str, &'static str);

#[rustfmt::skip] // A table is easier to scan with a row on each line.
pub const PLACES: &[Place] = &[
    // Statements.
    ("statement", "$any; yield_!(1);"),
    ("discard", "_ = $any; yield_!(1);"),
    ("let", "let $pattern = $any; yield_!(1); $then"),
    ("let_later", "let x; x = $any; yield_!(1); see(x);"),
    ("let_on_one_path", "let x; if yes() { x = $any; } yield_!(1);"),
    ("let_else", "let Some($pattern) = Some($any) else { return None }; yield_!(1); $then"),
    ("let_else_fails", "let ($pattern, 0) = ($any, 1) else { yield_!(1); return None };"),

    // Lifetime extension.
    ("extended_by_tuple", "let x = ($any, $pause); yield_!(2); see(x);"),
    ("extended_by_constructor", "let x = Two { a: [Wrap($any, 1)], b: 1 }; yield_!(1); see(x);"),
    ("extended_by_block", "let x = { let _inner = part(); yield_!(1); $any }; yield_!(2); see(x);"),
    ("extended_by_if", "let x = if yes() { $any } else { return None }; yield_!(1); see(x);"),
    ("extended_by_arm", "let x = match $pause { 1 => $any, _ => return None }; yield_!(2); see(x);"),
    ("extended_by_cast", "let x = &$value as &dyn Anything; yield_!(1); pass(x);"),
    ("extended_by_pin", "let x = std::pin::pin!($any); yield_!(1); see(x);"),

    // Scrutinees, conditions and guards.
    ("match", "match $any { $pattern => { yield_!(1); $then } }"),
    ("match_in_operand", "pair(match $any { $pattern => { $then } }, $pause);"),
    ("match_arm", "match part() { _arm => pair($any, $pause) };"),
    ("guard_before_yield", "match part() { _ if $number == 2 => { yield_!(1); } _ => {} }"),
    ("guard_yields", "match $any { $pattern if $pause == 1 => { $then } _ => {} }"),
    ("guard_with_let", "match 1 { _ if let $pattern = $any => { yield_!(1); $then } _ => {} }"),
    ("if", "if $number > $pause { yield_!(2); }"),
    ("if_let", "if let $pattern = $any { yield_!(1); $then }"),
    ("if_let_else", "if let 0 = $number { mark(); } else { yield_!(1); }"),
    ("chain_first", "if let $pattern = $any && $pause == 1 { yield_!(2); $then }"),
    ("chain_second", "if let _first = part() && let $pattern = $any { yield_!(1); $then }"),
    ("chain_fails", "if let $pattern = $any && !yes() { $then } else { yield_!(1); }"),
    ("chain_in_while", "while twice() && let $pattern = $any { yield_!(1); $then }"),
    ("lazy_boolean", "see($number == 2 && $pause == 1);"),

    // Loops.
    ("while", "while $number > $pause { if !twice() { break; } }"),
    ("while_let", "while let $pattern = $any { yield_!(1); if twice() { continue; } $then break; }"),
    ("for_range", "for n in 0..$number { yield_!(n); }"),
    ("for_items", "for $pattern in [$any] { yield_!(1); $then }"),

    // Tails and jumps.
    ("block_tail", "see({ let _inner = part(); $number + $pause });"),
    ("block_tail_in_operand", "pair({ let _inner = part(); $number }, $pause);"),
    ("block_tail_after_yield", "pair({ let _inner = part(); yield_!(1); $number }, $pause);"),
    ("branch_in_operand", "pair(if yes() { $number } else { 0 }, $pause);"),
    ("function_tail", "let _last = part(); Some($number + $pause)"),
    ("return", "let _last = part(); return Some(pair($any, $pause).1);"),
    ("break", "see(loop { let _inner = part(); break pair($any, $pause).1; });"),
    ("break_from_operand", "'out: { pair($any, { yield_!(1); if yes() { break 'out; } }); }"),
    ("try_in_operand", "pair($any, { yield_!(1); None::<i64> }?);"),

    // Operands.
    ("argument_before", "pair($any, yield_!(1));"),
    ("argument_after", "pair(yield_!(1), $any);"),
    ("argument_nested", "pair(weigh($any), $pause);"),
    ("callee", "adder($any)($pause);"),
    ("receiver", "$value.with($pause);"),
    ("receiver_mut", "$value$path.with_mut($pause);"),
    ("receiver_consumed", "$value.into_sum($pause);"),
    ("method_argument", "part().with(($any, $pause));"),
    ("arithmetic", "see(-$number * $pause);"),
    ("overloaded_operator", "see($value$path.left - $pause);"),
    ("comparison", "see($value$path.left == $pause);"),
    ("assign_to", "$value$path.size = $pause;"),
    ("assign_from", "let mut slots = [None, None]; slots[$pause as usize] = Some($any);"),
    ("assign_compound", "let mut sums = [0, 0]; sums[$pause as usize] += $number; see(sums);"),
    ("assign_compound_to", "$value$path[0] += $pause;"),
    ("assign_destructuring", "let x; (_, x) = ($any, $pause); yield_!(x);"),
    ("indexed", "see($value$path[$pause]);"),
    // With an array for the `Vec`, rustc 1.95 loses the first index at the `.await`, and crashes.
    ("index", "see(vec![[1, 2], [3, 4], [5, 6]][$number as usize][$pause as usize]);"),
    ("tuple", "see(($any, part(), $pause).2);"),
    ("array", "see([$number, $pause]);"),
    ("struct", "see(Two { b: $any, a: $pause });"),
    ("struct_base", "see(Two { a: $pause, ..Two { a: 0, b: $any } });"),
    ("range", "see($number..$pause);"),
    ("closure_capture", "let x = $any; let call = move || see(&x); yield_!(1); call();"),

    // Standard macros.
    ("vec", "see(vec![Some($any), { yield_!(1); None }]);"),
    ("format", r#"see(format!("{:?} {}", $any, $pause));"#),
    ("write", r#"let mut text = String::new(); _ = write!(text, "{} {}", $number, $pause); see(text);"#),
    ("dbg", "see(dbg!($any, $pause).1);"),
    ("assert_eq", "assert_eq!($number, $pause + 1);"),
    ("assert_fails", "assert!($number == $pause);"),
    ("matches", "pair(matches!($any, $pattern), $pause);"),

    // The operands of suspension points.
    ("yield", "pair(yield_!($number), mark());"),
    ("yield_from", "pair(yield_from!(child($any)), mark());"),
    ("before_yield_from", "pair($any, yield_from!(child(part())));"),
];
