//! A local that is never used again is still saved for its destructor, unless it is known to have none.
//!
//! `Copy` shows that. For other types this trait does, and here are those of the standard library.

use core::{cell, char, fmt, iter, ops, option, pin, result, slice, str};

/// Declares that a type has no destructor, so that a coroutine need not keep a finished value of it.
///
/// A local that is still in scope at a yield is saved even if nothing uses it again, because its
/// destructor must run at the end of the scope. If it borrows another local or the context, saving
/// it is a compile error. `Copy` types, `&mut T` and the standard borrowing iterators are exempt;
/// implement this trait to exempt a type of your own.
///
/// ```
/// use coroutine_core::{NoDrop, prelude::*};
///
/// struct Pen<'a>(&'a mut String);
///
/// impl NoDrop for Pen<'_> {}
///
/// #[co::coroutine(yields = ())]
/// fn sign(#[context] page: &mut String) {
///     let pen = Pen(page);
///     pen.0.push('x');
///     yield_!();
/// }
/// # let mut page = String::new();
/// # sign().step(&mut page);
/// # assert_eq!(page, "x");
/// ```
///
/// For a type from another crate, give any type of your own as `Marker` to satisfy the orphan
/// rule: `impl<T> NoDrop<Mine> for Theirs<'_, T> {}`.
///
/// The claim is checked: if the type does have a destructor, a coroutine that relies on the claim
/// fails to build.
pub trait NoDrop<Marker = ()> {}

macro_rules! no_drop {
    ($(<$($parameter:ident),*> $types:tt;)*) => {$(no_drop!(@each [$($parameter),*] $types);)*};
    (@each $parameters:tt [$($type:ty),* $(,)?]) => {$(no_drop!(@one $parameters $type);)*};
    (@one [$($parameter:tt),*] $type:ty) => { impl<$($parameter),*> NoDrop for $type {} };
}

/// For types that own one other value. Closures are not examined, since their traits are unknown
/// while a body is being checked; one with a destructor fails the check that backs every claim.
macro_rules! no_drop_around {
    ($(<$inner:ident $(, $other:ident)*> $type:ty;)*) => {$(
        impl<Marker, $inner: NoDrop<Marker> $(, $other)*> NoDrop<(Marker,)> for $type {}
    )*};
}

macro_rules! no_drop_around_all {
    ($(<$($inner:ident: $marker:ident),*> $type:ty;)*) => {$(
        impl<$($marker, $inner: NoDrop<$marker>),*> NoDrop<($($marker,)*)> for $type {}
    )*};
}

impl<T: ?Sized> NoDrop for &T {}
impl<T: ?Sized> NoDrop for &mut T {}
impl<Marker, T: NoDrop<Marker>, const N: usize> NoDrop<(Marker,)> for [T; N] {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::Split<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::SplitMut<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::SplitN<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::SplitNMut<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::SplitInclusive<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::SplitInclusiveMut<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::RSplit<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::RSplitMut<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::RSplitN<'_, T, P> {}
impl<T, P: FnMut(&T) -> bool> NoDrop for slice::RSplitNMut<'_, T, P> {}

no_drop! {
    <> [
        (), bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize,
        fmt::Error, char::EscapeDebug, char::EscapeDefault, char::EscapeUnicode,
        char::ToLowercase, char::ToUppercase, slice::EscapeAscii<'_>, slice::GetDisjointMutError,
        str::Bytes<'_>, str::CharIndices<'_>, str::Chars<'_>, str::EncodeUtf16<'_>,
        str::EscapeDebug<'_>, str::EscapeDefault<'_>, str::EscapeUnicode<'_>, str::Lines<'_>,
        str::SplitAsciiWhitespace<'_>, str::SplitWhitespace<'_>, str::Utf8Chunk<'_>,
        str::Utf8Chunks<'_>, str::Utf8Error,
    ];
    <T> [
        iter::Empty<T>, option::Iter<'_, T>, option::IterMut<'_, T>, result::Iter<'_, T>,
        result::IterMut<'_, T>, slice::Iter<'_, T>, slice::IterMut<'_, T>, slice::Windows<'_, T>,
        slice::Chunks<'_, T>, slice::ChunksMut<'_, T>, slice::ChunksExact<'_, T>,
        slice::ChunksExactMut<'_, T>, slice::RChunks<'_, T>, slice::RChunksMut<'_, T>,
        slice::RChunksExact<'_, T>, slice::RChunksExactMut<'_, T>,
    ];
    <T, P> [slice::ChunkBy<'_, T, P>, slice::ChunkByMut<'_, T, P>];
}

impl<T, const N: usize> NoDrop for slice::ArrayWindows<'_, T, N> {}

/// `Pattern` cannot be named on stable Rust, so each kind of pattern is listed.
macro_rules! no_drop_searches {
    ($($search:ident)*) => {$(
        no_drop! {
            <> [
                str::$search<'_, char>, str::$search<'_, &str>, str::$search<'_, &[char]>,
            ];
        }
        impl<const N: usize> NoDrop for str::$search<'_, [char; N]> {}
        impl<const N: usize> NoDrop for str::$search<'_, &[char; N]> {}
        impl<F: FnMut(char) -> bool> NoDrop<fn(char)> for str::$search<'_, F> {}
    )*};
}

no_drop_searches! {
    Split SplitN SplitInclusive SplitTerminator RSplit RSplitN RSplitTerminator
    Matches MatchIndices RMatches RMatchIndices
}

no_drop_around! {
    <T> Option<T>;
    <T> cell::Cell<T>;
    <T> cell::RefCell<T>;
    <T> pin::Pin<T>;
    <T> ops::Range<T>;
    <T> ops::RangeFrom<T>;
    <T> ops::RangeInclusive<T>;
    <T> option::IntoIter<T>;
    <T> iter::Once<T>;
    <T> iter::Repeat<T>;
    <I> iter::Cloned<I>;
    <I> iter::Copied<I>;
    <I> iter::Cycle<I>;
    <I> iter::Enumerate<I>;
    <I> iter::Fuse<I>;
    <I> iter::Rev<I>;
    <I> iter::Skip<I>;
    <I> iter::StepBy<I>;
    <I> iter::Take<I>;
    <I, F> iter::Filter<I, F>;
    <I, F> iter::FilterMap<I, F>;
    <I, F> iter::Inspect<I, F>;
    <I, F> iter::Map<I, F>;
    <I, F> iter::MapWhile<I, F>;
    <I, F> iter::SkipWhile<I, F>;
    <I, F> iter::TakeWhile<I, F>;
}

no_drop_around_all! {
    <A: Ma> (A,);
    <A: Ma, B: Mb> (A, B);
    <A: Ma, B: Mb, C: Mc> (A, B, C);
    <A: Ma, B: Mb, C: Mc, D: Md> (A, B, C, D);
    <A: Ma, B: Mb> Result<A, B>;
    <A: Ma, B: Mb> iter::Chain<A, B>;
    <A: Ma, B: Mb> iter::Zip<A, B>;
}

impl<Ma, Mb, I: Iterator<Item: NoDrop<Mb>> + NoDrop<Ma>> NoDrop<(Ma, Mb)> for iter::Peekable<I> {}
impl<Ma, Mb, I: NoDrop<Ma>, S: NoDrop<Mb>, F> NoDrop<(Ma, Mb)> for iter::Scan<I, S, F> {}

impl<Ma, Mb, I, U, F> NoDrop<(Ma, Mb)> for iter::FlatMap<I, U, F>
where
    I: NoDrop<Ma>,
    U: IntoIterator<IntoIter: NoDrop<Mb>>,
{
}

impl<Ma, Mb, I> NoDrop<(Ma, Mb)> for iter::Flatten<I> where
    I: Iterator<Item: IntoIterator<IntoIter: NoDrop<Mb>>> + NoDrop<Ma>
{
}

#[cfg(feature = "alloc")]
mod collections {
    use alloc::collections::{binary_heap, btree_map, btree_set, linked_list, vec_deque};

    use super::NoDrop;

    no_drop! {
        <T> [
            binary_heap::Iter<'_, T>, linked_list::Iter<'_, T>, linked_list::IterMut<'_, T>,
            vec_deque::Iter<'_, T>, vec_deque::IterMut<'_, T>, btree_set::Iter<'_, T>,
            btree_set::Range<'_, T>, btree_set::Difference<'_, T>, btree_set::Union<'_, T>,
            btree_set::Intersection<'_, T>, btree_set::SymmetricDifference<'_, T>,
        ];
        <K, V> [
            btree_map::Iter<'_, K, V>, btree_map::IterMut<'_, K, V>, btree_map::Keys<'_, K, V>,
            btree_map::Values<'_, K, V>, btree_map::ValuesMut<'_, K, V>,
            btree_map::Range<'_, K, V>, btree_map::RangeMut<'_, K, V>,
            btree_map::OccupiedEntry<'_, K, V>,
        ];
    }

    no_drop! {
        <T, F> [linked_list::ExtractIf<'_, T, F>];
        <T, R, F> [btree_set::ExtractIf<'_, T, R, F>];
        <K, V, R, F> [btree_map::ExtractIf<'_, K, V, R, F>];
    }

    no_drop_around! {
        <K, V> btree_map::Entry<'_, K, V>;
        <K, V> btree_map::VacantEntry<'_, K, V>;
    }
}

#[cfg(feature = "std")]
mod standard {
    use std::collections::{hash_map, hash_set};
    use std::path;

    use super::NoDrop;

    no_drop! {
        <> [path::Components<'_>, path::Iter<'_>];
        <T> [hash_set::Iter<'_, T>];
        <K, V, F> [hash_map::ExtractIf<'_, K, V, F>];
        <T, F> [hash_set::ExtractIf<'_, T, F>];
        <T, S> [
            hash_set::Difference<'_, T, S>, hash_set::Intersection<'_, T, S>,
            hash_set::SymmetricDifference<'_, T, S>, hash_set::Union<'_, T, S>,
        ];
        <K, V> [
            hash_map::Iter<'_, K, V>, hash_map::IterMut<'_, K, V>, hash_map::Keys<'_, K, V>,
            hash_map::Values<'_, K, V>, hash_map::ValuesMut<'_, K, V>,
            hash_map::OccupiedEntry<'_, K, V>,
        ];
    }

    no_drop_around! {
        <K, V> hash_map::Entry<'_, K, V>;
        <K, V> hash_map::VacantEntry<'_, K, V>;
    }
}
