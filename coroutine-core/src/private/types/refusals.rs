//! The errors for what a machine cannot keep. Each is a trait that only [`No`] has, since a missing trait can
//! be worded. `N` is a type that is named after the local, or `()`.

use super::No;

macro_rules! refusals {
    ($($module:ident $message:literal $label:literal $fix:literal)*) => {$(
        pub mod $module {
            #[diagnostic::on_unimplemented(message = $message, label = $label, note = $fix)]
            pub trait SurvivesThisYield<N> {}

            #[diagnostic::do_not_recommend]
            impl<N> SurvivesThisYield<N> for super::No {}

            pub fn this_yield<N>(_: impl SurvivesThisYield<N>) {}
        }
    )*};
}

refusals! {
    reached_late
        "`{N}` would be reached after the yield, through a `Deref`, an `Index` or a reference that may change"
        "plain Rust reaches it before the yield"
        "bind the operand that yields with a `let` first"
    value_reached_late
        "this value would be reached after the yield, through a `Deref` or an `Index`"
        "plain Rust reaches it before the yield"
        "bind the operand that yields with a `let` first"
    coerced_late
        "this reference would be coerced by a `Deref` after the yield"
        "plain Rust does that before the yield"
        "bind the operand that yields with a `let` first"
    in_guard
        "a coroutine cannot keep this temporary of a match guard"
        "plain Rust keeps it alive through the yield"
        "match it inside the arm, with `if let`"
    macro_place
        "this macro may stand for a place, of which a coroutine would change a copy"
        "plain Rust keeps it alive through the yield"
        "bind the result with a `let` first"
    rest_of_base
        "a coroutine cannot keep what is left of this base"
        "plain Rust keeps it alive through the yield"
        "bind the new struct with a `let` first"
    rest_is_kept
        "a part of `{N}` is moved out, and plain Rust keeps the rest through a yield"
        "a coroutine cannot save part of a value"
        "take it apart with a pattern that binds every part, or end its scope before the yield"
    rest_of_value
        "a part of this value is moved out, and plain Rust keeps the rest through a yield"
        "a coroutine cannot save part of a value"
        "bind every part of it with a `let` first"
    rest_is_used
        "a part of `{N}` is moved out before a yield, and the rest is used after it"
        "a coroutine cannot save part of a value"
        "take `{N}` apart first, with a `let` whose pattern binds its fields"
    block_takes_all
        "a `block!` names only a part of this, but would take all of it"
        "its other parts would drop with the block"
        "bind the part with a `let` before the block, and name that"
    closure_takes
        "a closure takes `{N}` with it across a yield"
        "the closure moves this"
        "make it a `move` closure, and let it take any other local that it changes as an argument"
    closure_is_outlived
        "this may change what a closure has borrowed from across a yield"
        "the closure is used after this"
        "let the closure take what it needs as an argument"
    not_lent
        "this argument cannot be made again for each step of the child"
        "the function takes it as `#[lent]`"
        "lend a local, a part or a standard view of one, or a constant; bind anything else with a `let` first, and reach it without a `Deref` of your own"
    untyped
        "this value is saved across a yield, and `name =` needs its type"
        "plain Rust keeps it alive through the yield"
        "bind it with `let value: Type` first"
}
