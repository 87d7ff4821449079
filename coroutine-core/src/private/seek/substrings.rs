//! The lines, words or other parts of a string, by index. Each is found from the start of the one before.
#![allow(non_camel_case_types)] // Each has the name of its method.

use super::Seek;
use crate::private::{Text, lost_borrow};

pub struct lines<R>(pub R);
pub struct split_whitespace<R>(pub R);
/// The pattern is never empty, since where that matches depends on where the search began.
pub struct split<R, P>(pub R, pub P);

/// The index of the substring that was found last, and where it starts and ends.
pub type LastSubstring = Option<(usize, usize, usize)>;

#[inline]
fn substring<'a, I: Iterator<Item = &'a str>>(
    text: &'a str,
    index: usize,
    last: &mut LastSubstring,
    substrings: impl FnOnce(&'a str) -> I,
) -> Option<&'a str> {
    let part = |part: Option<&'a str>| part.unwrap_or_else(|| lost_borrow());
    let (first, from) = match *last {
        Some((found, start, end)) if found == index => return Some(part(text.get(start..end))),
        Some((found, start, _)) if found < index => (found, start),
        _ => (0, 0),
    };
    let substring = substrings(part(text.get(from..))).nth(index - first)?;
    let start = substring.as_ptr().addr() - text.as_ptr().addr();
    *last = Some((index, start, start + substring.len()));
    Some(substring)
}

macro_rules! substrings {
    ($([$($generics:tt)*] $type:ty, |$this:ident, $text:ident| $substrings:expr;)*) => {$(
        impl<'a, T: Text + ?Sized, $($generics)*> Seek<'a> for $type {
            type Item = &'a str;
            type Hint = LastSubstring;

            #[inline]
            fn at(self, index: usize, last: &mut LastSubstring) -> Option<&'a str> {
                let $this = self;
                substring($this.0.text(), index, last, |$text| $substrings)
            }
        }
    )*};
}

substrings! {
    [] lines<&'a T>, |this, text| text.lines();
    [] split_whitespace<&'a T>, |this, text| text.split_whitespace();
    [] split<&'a T, char>, |this, text| text.split(this.1);
    [] split<&'a T, &'static str>, |this, text| text.split(this.1);
    [const N: usize] split<&'a T, [char; N]>, |this, text| text.split(this.1);
}
