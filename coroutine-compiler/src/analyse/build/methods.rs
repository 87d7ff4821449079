//! The methods that consume their receiver by convention.
//!
//! A name alone proves nothing: `last` consumes an iterator but not a `Vec`. So each name leads to
//! the questions about the receiver's type that settle it; see `probe.rs` in `coroutine-core`.

/// Those of `Iterator`, `DoubleEndedIterator` and their kin that take `self`.
const ITERATOR: &str = "chain cloned cmp collect copied count cycle enumerate eq filter filter_map \
    flat_map flatten fold for_each fuse ge gt inspect is_sorted is_sorted_by is_sorted_by_key last \
    le lt map map_while max max_by max_by_key min min_by min_by_key ne partial_cmp partition \
    peekable product reduce rev rfold scan skip skip_while step_by sum take take_while unzip zip";

/// Those of `Option`, `Result` and arrays that take `self`.
const CONTAINER: &str = "and and_then cloned copied err expect expect_err filter flatten inspect \
    inspect_err is_err_and is_none_or is_ok_and is_some_and map map_err map_or map_or_else ok ok_or \
    ok_or_else or or_else transpose unzip xor zip";

/// Those of map entries, thread handles and the runtime's own builders, which all take `self`.
const BUILDER: &str = "and_modify at_speed auto_kill call call_at delay ease finally from header \
    incremental insert insert_entry interval join lerp max_bytes name on on_complete on_kill \
    on_loop on_start or_default or_insert or_insert_with or_insert_with_key output owner parent \
    pool punch relative repeat repeat_forever reversed send shake speed stall_timeout start tag \
    task then timeout transient trust_only unscaled yoyo";

pub fn questions(method: &str) -> Option<&'static [&'static str]> {
    let is_in = |list: &str| list.split(' ').any(|name| name == method);
    if is_in("into try_into") {
        return Some(&["is_moved"]);
    }
    if method.starts_with("into_") || method.starts_with("unwrap") || is_in("boxed leak") {
        return Some(&["is_consumed"]);
    }
    match (is_in(ITERATOR), is_in(CONTAINER)) {
        (true, true) => Some(&["is_iterator", "is_container"]),
        (true, false) => Some(&["is_iterator"]),
        (false, true) => Some(&["is_container"]),
        (false, false) => is_in(BUILDER).then_some(&["is_builder"]),
    }
}
