//! An error in the user's source.

use std::ops::Range;

use proc_macro2::Span;

/// Why a file or a coroutine is refused.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// The bytes of [`Source::text`](crate::Source::text) that it is about.
    pub range: Range<usize>,
}

impl Problem {
    /// `elsewhere` stands in for a span that has no place in the file: that of generated code, or of the
    /// end of the input.
    pub(crate) fn new(message: impl ToString, span: Span, elsewhere: &Range<usize>) -> Self {
        let range = span.byte_range();
        Self {
            message: message.to_string(),
            range: if range == (0..0) {
                elsewhere.clone()
            } else {
                range
            },
        }
    }
}
