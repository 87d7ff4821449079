//! An expression of each kind in the Rust reference's grammar that can make a value with a
//! destructor. Literals, comparisons, assignments and jumps cannot.
//!
//! `$T` stands for one of [`TYPES`].

/// Types of the runtime with the same fields. `Guard` implements `Drop`, whereas the others only
/// have fields that do. `Unique` is not `Clone`.
pub const TYPES: [&str; 3] = ["Bundle", "Guard", "Unique"];

pub struct Value {
    pub name: &'static str,
    pub text: &'static str,
    /// Statements that the expression needs before it.
    pub setup: &'static str,
    pub shape: Shape,
    /// Whether it needs parentheses next to an operator or in a condition.
    pub is_loose: bool,
}

/// What a use can do with a value of some type.
pub struct Shape {
    /// Leads from the value to a `$T` in it.
    pub path: Option<&'static str>,
    /// Matches one part of the value with `$part`, and ignores the rest.
    pub pattern: Option<&'static str>,
    pub is_debug: bool,
}

const fn shape(path: Option<&'static str>, pattern: Option<&'static str>) -> Shape {
    Shape {
        path,
        pattern,
        is_debug: true,
    }
}

const T: Shape = shape(Some(""), Some("$T { left: $part, .. }"));
const TUPLE: Shape = shape(Some(".0"), Some("($part, _)"));
const WRAP: Shape = shape(Some(".0"), Some("Wrap($part, ..)"));
const ARRAY: Shape = shape(Some("[0]"), Some("[$part, ..]"));
const RANGE: Shape = shape(Some(".start"), Some("std::ops::Range { start: $part, .. }"));
const VEC: Shape = shape(Some("[0]"), None);
const POINTER: Shape = shape(Some(""), None);
const SEALED: Shape = shape(None, None);
const UNPRINTABLE: Shape = Shape {
    is_debug: false,
    ..SEALED
};

const fn value(name: &'static str, text: &'static str, shape: Shape) -> Value {
    Value {
        name,
        text,
        setup: "",
        shape,
        is_loose: false,
    }
}

impl Value {
    const fn loose(mut self) -> Self {
        self.is_loose = true;
        self
    }

    const fn after(mut self, setup: &'static str) -> Self {
        self.setup = setup;
        self
    }
}

const LOCAL: &str = "let mut local: $T = $T::new(); ";

#[rustfmt::skip] // A table is easier to scan with a row on each line.
pub const VALUES: &[Value] = &[
    // Paths.
    value("local", "local", T).after(LOCAL),
    value("unit_path", "Unit", SEALED),
    value("constant", "$T::CONSTANT", T),

    // Calls.
    value("call", "$T::new()", T),
    value("method_call", "$T::new().next()", T),
    value("unwrap", "Some($T::new()).unwrap()", T),
    value("guard_of_parameter", "lock.hold::<$T>()", POINTER),
    value("guard_of_local", "own.hold::<$T>()", POINTER).after("let own: Lock = Lock; "),

    // Aggregates.
    value("struct_literal", "$T { size: 2, right: part(), left: part() }", T).loose(),
    value("struct_update", "$T { left: part(), ..Default::default() }", T).loose(),
    value("constructor", "Wrap($T::new(), part())", WRAP),
    value("tuple_literal", "($T::new(), part())", TUPLE),
    value("array_literal", "[$T::new(), $T::new()]", ARRAY),
    value("repeat", "[$T::CONSTANT; 2]", ARRAY),
    value("range_literal", "$T::new()..$T::new()", RANGE).loose(),
    value("closure", "move || local.look()", UNPRINTABLE).loose().after(LOCAL),
    value("async_block", "async move { local.look() }", UNPRINTABLE).after(LOCAL),

    // Operators.
    value("grouped", "($T::new())", T),
    value("negation", "-$T::new()", T).loose(),
    value("binary", "$T::new() + part()", T).loose(),
    value("try", "Some($T::new())?", T),
    value("cast", "Box::new($T::new()) as Box<dyn std::fmt::Debug>", SEALED).loose(),
    value("borrow", "&mut $T::new()", POINTER).loose(),

    // Places inside a temporary.
    value("field", "Two { a: $T::new(), b: part() }.a", T).loose(),
    value("tuple_index", "(part(), $T::new()).1", T),
    value("element", "[$T::new(), $T::new()][1]", T),
    value("deref_of_box", "*Box::new($T::new())", T).loose(),
    value("deref_of_guard", "*lock.hold::<$T>()", T).loose(),

    // Expressions with blocks. A `made` temporary in their tails may outlive them.
    value("block", "{ let _inner = part(); part().made::<$T>() }", T),
    value("block_that_moves", "{ local }", T).after(LOCAL),
    value("block_that_yields", "{ let made: $T = $T::new(); yield_!(7); made }", T),
    value("unsafe_block", "unsafe { $T::new() }", T),
    value("const_block", "const { $T::CONSTANT }", T),
    value("labelled_block", "'made: { if yes() { break 'made $T::new(); } $T::new() }", T).loose(),
    value("if_else", "if yes() { part().made::<$T>() } else { $T::new() }", T),
    value("match_arms", "match part().look() { 2 => $T::new(), _ => return None }", T),
    value("loop", "loop { break $T::new(); }", T),

    // Macros.
    value("own_macro", "make!($T)", T),
    value("std_macro", "vec![$T::new()]", VEC),

    // What stands for `.await`.
    value("answer", "yield_!(7)", T),
    value("child_output", "yield_from!(produce(), type = Produce)", T),
];
