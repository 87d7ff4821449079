//! Loops over the parts of a local string.

use coroutine_core::prelude::*;

use crate::support::moved_and_cloned;

/// Checks a loop over `text` against the same in plain Rust.
macro_rules! same_pieces {
    ($($name:ident: |$text:ident, $comma:ident| $pieces:expr;)*) => {$(
        #[test]
        fn $name() {
            #[co::coroutine(yields = String, derive(Clone))]
            fn pieces($text: String, $comma: char) {
                _ = $comma;
                for piece in $pieces {
                    yield_!(String::new());
                    yield_!(format!("{piece:?}"));
                }
            }
            for $text in TEXTS {
                let $comma = ',';
                let expected = $pieces.flat_map(|piece| [String::new(), format!("{piece:?}")]);
                let actual = moved_and_cloned(pieces($text.to_owned(), $comma));
                assert_eq!(actual, Vec::from_iter(expected), "{:?}", $text);
            }
        }
    )*};
}

const TEXTS: [&str; 9] = [
    "",
    ",",
    "\n",
    "a,b c,,é;",
    "aaaaa",
    " two  words\t",
    "one\r\n\r\nthree\n\n",
    "cr\r",
    "a, b, , c",
];

same_pieces! {
    lines: |text, comma| text.lines();
    words: |text, comma| text.split_whitespace();
    split_at_a_letter: |text, comma| text.split(',');
    split_at_a_local: |text, comma| text.split(comma);
    split_at_a_text: |text, comma| text.split(", ");
    split_at_a_text_that_overlaps_itself: |text, comma| text.split("aa");
    split_at_any_of_some: |text, comma| text.trim().split([',', ';']);
    with_adaptors: |text, comma| text.split(',').enumerate().skip(1).step_by(2).take(2);
    zipped: |text, comma| text.lines().zip(text.split_whitespace()).zip(1..);
}

#[test]
fn loops_over_pieces_nest() {
    #[co::coroutine(yields = char, derive(Clone, Debug))]
    fn letters(page: String) {
        for line in page.lines() {
            for word in line.split(' ') {
                for letter in word.chars().rev() {
                    yield_!(letter);
                }
            }
            yield_!('/');
        }
    }
    let all = moved_and_cloned(letters("ab cd\ne".into()));
    assert_eq!(String::from_iter(all), "badc/e/");
}
