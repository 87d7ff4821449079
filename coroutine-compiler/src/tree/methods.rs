//! The standard methods that the compiler knows by name.
//!
//! A name alone proves nothing: `last` consumes an iterator but not a `Vec`. So each name comes with
//! a question about the receiver's type that confirms it; see `private/types` in `coroutine-core`.

const ITERATOR: &str = "chain cloned cmp collect copied count cycle enumerate eq filter filter_map \
    flat_map flatten fold for_each fuse ge gt inspect is_sorted is_sorted_by is_sorted_by_key last \
    le lt map map_while max max_by max_by_key min min_by min_by_key ne partial_cmp partition \
    peekable product reduce rev rfold scan skip skip_while step_by sum take take_while unzip zip";

const OPTION_AND_RESULT: &str = "and and_then cloned copied expect flatten inspect map map_or \
    map_or_else or or_else transpose unwrap unwrap_or unwrap_or_default unwrap_or_else unwrap_unchecked";

const BUILDER: &str = "at_speed auto_kill call call_at delay ease finally from header incremental \
    insert interval join lerp max_bytes name on on_complete on_kill on_loop on_start output owner \
    parent pool punch relative repeat repeat_forever reversed send shake speed stall_timeout start \
    tag task then timeout transient trust_only unscaled yoyo";

/// The methods that take `self`, and that no probe can ask about: they are a trait's, or generic.
const CONSUMING: [(&str, &str); 13] = [
    ("is_iterator", ITERATOR),
    ("is_iterable", "into_iter"),
    ("is_option", OPTION_AND_RESULT),
    (
        "is_option",
        "filter is_none_or is_some_and ok_or ok_or_else unzip xor zip",
    ),
    ("is_result", OPTION_AND_RESULT),
    (
        "is_result",
        "err expect_err inspect_err is_err_and is_ok_and map_err ok unwrap_err",
    ),
    ("is_mappable", "map"),
    (
        "is_entry",
        "and_modify insert_entry or_default or_insert or_insert_with or_insert_with_key",
    ),
    ("is_builder", BUILDER),
    ("is_moved", "into try_into"),
    ("is_ordered", ORDERING),
    ("is_reader", "bytes chain take"),
    ("is_line_reader", "lines split"),
];

pub fn is_in(list: &str, method: &str) -> bool {
    list.split(' ').any(|name| name == method)
}

/// The method consumes its receiver if the answer to any of these is yes.
pub fn consumers(method: &str) -> Vec<&'static str> {
    let rows = CONSUMING.iter().filter(|(_, names)| is_in(names, method));
    rows.map(|(question, _)| *question).collect()
}

/// Whether the name says by convention that the method takes `self`.
pub fn is_conventional(method: &str) -> bool {
    method.starts_with("into_") || method.starts_with("unwrap") || is_in("boxed leak", method)
}

/// Whether a `name =` enum has a drop flag for the receiver. Its users match its fields, so their
/// types cannot come to depend on further methods.
pub fn is_flagged_in_named(method: &str) -> bool {
    is_conventional(method)
        || !(consumers(method).is_empty() || is_in("bytes clamp lines split", method))
}

/// What a method that only looks into its receiver is called on, and what it gives.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// References into a receiver of which this question holds.
    Part(&'static str),
    /// An iterator over such a receiver, whose `nth` takes constant time.
    Items(&'static str),
    /// `chars` or `char_indices`.
    Letters,
    /// What is in the `Option` that another view gave.
    Content,
    /// Another iterator, made from one of `Items`.
    Adaptor,
}

/// The methods that have no effect, and give the same again while their receiver stays borrowed.
pub fn view(method: &str) -> Option<View> {
    const VIEWS: [(View, &str); 8] = [
        (
            View::Part("is_sequence"),
            "as_mut_slice as_slice back back_mut first first_mut front front_mut get get_mut last \
             last_mut split_at split_at_mut split_first split_first_mut split_last split_last_mut",
        ),
        (
            View::Part("is_text"),
            "as_bytes as_str trim trim_end trim_start",
        ),
        (View::Part("is_option"), "as_mut as_ref"),
        (
            View::Items("is_sequence"),
            "chunks chunks_exact chunks_exact_mut chunks_mut iter iter_mut windows",
        ),
        (View::Items("is_text"), "bytes"),
        (View::Letters, "char_indices chars"),
        (View::Content, "expect unwrap"),
        (View::Adaptor, "copied enumerate rev skip step_by take zip"),
    ];
    let row = VIEWS.iter().find(|(_, names)| is_in(names, method));
    row.map(|(view, _)| *view)
}

/// Whether format 1 saves the receiver as a temporary while the arguments are suspended.
pub fn may_take_early(method: &str) -> bool {
    ["into_", "unwrap", "expect"]
        .iter()
        .any(|start| method.starts_with(start))
}

/// The methods of `Ord`, which a pointer has itself.
pub const ORDERING: &str = "clamp max min";

/// Whether the primitives have a method of this name that takes `self` and arguments.
pub fn is_arithmetic(method: &str) -> bool {
    const FAMILIES: &str =
        "checked_ div_ overflowing_ rotate_ saturating_ strict_ unbounded_ wrapping_";
    const OTHERS: &str = "abs_diff atan2 copysign hypot ilog is_digit is_multiple_of log midpoint mul_add \
        next_multiple_of pow powf powi rem_euclid then_some to_digit";
    is_in(ORDERING, method)
        || is_in(OTHERS, method)
        || (FAMILIES.split(' ').any(|start| method.starts_with(start))
            && !method.ends_with("_assign"))
}

/// The methods by which the standard locks give a guard.
pub const LOCKING: &str = "borrow borrow_mut lock read write";

/// The adaptors that the runtime has in a form that can be saved.
pub const SAVABLE: &str = "enumerate rev skip step_by take zip";
