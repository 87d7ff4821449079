//! The ways to use a value. The use decides whether Rust makes a temporary of it, and how much of
//! that is left to drop.
//!
//! `$path` and `$shape` come from the value's [`Shape`](crate::values::Shape).

pub struct Use {
    pub name: &'static str,
    /// An expression around `$value`.
    pub text: &'static str,
    pub is_number: bool,
    /// A pattern that only some places have room for. The others bind the expression, or pass it on.
    pub pattern: Option<&'static str>,
    /// What `$shape` matches its part with.
    pub part: &'static str,
    /// Uses the binding after the yield.
    pub then: &'static str,
}

const fn operand(name: &'static str, text: &'static str) -> Use {
    Use {
        name,
        text,
        is_number: false,
        pattern: None,
        part: "",
        then: "see(&x);",
    }
}

const fn number(name: &'static str, text: &'static str) -> Use {
    Use {
        is_number: true,
        ..operand(name, text)
    }
}

const fn pattern(name: &'static str, pattern: &'static str, then: &'static str) -> Use {
    Use {
        pattern: Some(pattern),
        then,
        ..operand(name, "$value")
    }
}

const fn part_pattern(name: &'static str, part: &'static str, then: &'static str) -> Use {
    Use {
        part,
        ..pattern(name, "$shape", then)
    }
}

/// For a place that uses the value itself.
pub const WHOLE: Use = operand("whole", "$value");

pub const USES: &[Use] = &[
    WHOLE,
    operand("borrowed", "&$value"),
    operand("borrowed_mutably", "&mut $value"),
    operand("part_borrowed", "&$value$path.right"),
    operand("part_moved", "$value$path.left"),
    operand("viewed", "$value.view()"),
    number("looked_at", "$value.look()"),
    number("touched", "$value.touch()"),
    // The name of a standard method that consumes its receiver, on one that does not.
    number("counted", "$value$path.count()"),
    number("consumed", "$value.eat()"),
    number("part_consumed", "$value$path.left.eat()"),
    number("lent", "weigh(&$value)"),
    number("field_read", "$value$path.size"),
    number("read_through_deref", "$value$path.weight"),
    number("read_through_index", "$value$path[0]"),
    pattern("ignored", "_", ""),
    pattern("bound_and_unused", "_x", ""),
    pattern("bound_by_ref", "ref x", "see(x);"),
    pattern("bound_by_ref_mut", "ref mut x", "see(x);"),
    part_pattern("part_bound", "x", "see(x);"),
    part_pattern("part_bound_by_ref", "ref x", "see(x);"),
    part_pattern("parts_ignored", "_", ""),
];
