//! The standard methods that only look into their receiver, and so can be called again.
//!
//! A name alone proves nothing. Each comes with a question that confirms the receiver's type, and the
//! runtime's `Unshadowed` confirms that no trait of the user's has taken the name.

use crate::prelude::*;

/// What an expression that can be evaluated again gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Place,
    Reference,
    /// A tuple of references.
    Pair,
    /// One of those two in an `Option`.
    Optional {
        is_pair: bool,
    },
    /// An iterator whose `nth` takes constant time.
    Items,
    /// An iterator over characters.
    Chars,
    /// An iterator over the parts of a string.
    Substrings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// Looks into a place or a reference.
    Of {
        /// The receiver's type must be of one of these classes.
        receiver: &'static [&'static str],
        /// Whether a `Vec`, an array or a `String` has it only through `Deref`, where a trait comes first.
        is_inherited: bool,
        gives: Shape,
    },
    /// Takes what is in the `Option` that another view gave.
    Content,
    /// Fills an `entry` of a map, which is then there to be found again.
    Filled,
    /// Makes another iterator from one that a view gave.
    Adaptor,
}

const fn of(receiver: &'static [&'static str], is_inherited: bool, gives: Shape) -> View {
    View::Of {
        receiver,
        is_inherited,
        gives,
    }
}

const SLICE: &[&str] = &["is_slice"];
const ANY: &[&str] = &["is_slice", "is_deque", "is_map"];
pub const MAP: &[&str] = &["is_map"];
const TEXT: &[&str] = &["is_text"];
const ELEMENT: Shape = Shape::Optional { is_pair: false };

const VIEWS: [(View, &str); 18] = [
    (of(SLICE, false, Shape::Reference), "as_mut_slice as_slice"),
    (of(SLICE, true, Shape::Pair), "split_at split_at_mut"),
    (of(SLICE, true, ELEMENT), "first first_mut last last_mut"),
    (
        of(SLICE, true, Shape::Optional { is_pair: true }),
        "split_first split_first_mut split_last split_last_mut",
    ),
    (
        of(SLICE, true, Shape::Items),
        "chunks chunks_exact chunks_exact_mut chunks_mut windows",
    ),
    (of(ANY, true, ELEMENT), "get get_mut"),
    (of(ANY, true, Shape::Items), "iter iter_mut"),
    (of(MAP, false, Shape::Items), "keys values values_mut"),
    (
        of(&["is_deque"], false, ELEMENT),
        "back back_mut front front_mut",
    ),
    (of(&["is_option"], false, ELEMENT), "as_mut as_ref"),
    (of(TEXT, false, Shape::Reference), "as_bytes as_str"),
    (of(TEXT, true, Shape::Reference), "trim trim_end trim_start"),
    (of(TEXT, true, Shape::Items), "bytes"),
    (of(TEXT, true, Shape::Chars), "char_indices chars"),
    (
        of(TEXT, true, Shape::Substrings),
        "lines split split_whitespace",
    ),
    (View::Content, "expect unwrap"),
    (View::Filled, "or_default or_insert or_insert_with"),
    (
        View::Adaptor,
        "cloned copied enumerate rev skip step_by take zip",
    ),
];

pub fn is_in(list: &str, method: &str) -> bool {
    list.split(' ').any(|name| name == method)
}

/// The view, and its name as the table has it.
pub fn find(method: &str) -> Option<(&'static str, View)> {
    let row = |(view, names): &(View, &'static str)| {
        Some((names.split(' ').find(|name| *name == method)?, *view))
    };
    VIEWS.iter().find_map(row)
}

pub fn view(method: &str) -> Option<View> {
    find(method).map(|(_, view)| view)
}

/// Whether it is an adaptor that the runtime has in a form that can be saved.
pub fn is_savable(method: &str) -> bool {
    view(method) == Some(View::Adaptor) && !is_in("cloned copied", method)
}
