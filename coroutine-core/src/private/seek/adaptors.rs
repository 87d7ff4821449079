//! The standard adaptors, as arithmetic on an index. Each has the name of its method.
#![allow(non_camel_case_types)]

use super::{Count, Seek};

/// An iterator whose `nth` takes constant time.
pub struct items<I>(pub I);
pub struct cloned<S>(pub S);
pub struct enumerate<S>(pub S);
pub struct keys<S>(pub S);
pub struct values<S>(pub S);
pub struct rev<S>(pub S);
pub struct skip<S>(pub S, pub usize);
pub struct step_by<S>(pub S, pub usize);
pub struct take<S>(pub S, pub usize);
pub struct zip<A, B>(pub A, pub B);

pub use self::{cloned as copied, values as values_mut};

impl<I: IntoIterator> Seek<'_> for items<I> {
    type Item = I::Item;
    type Hint = ();

    #[inline]
    fn at(self, index: usize, (): &mut ()) -> Option<I::Item> {
        self.0.into_iter().nth(index)
    }
}

impl<I: ExactSizeIterator> Count for items<I> {
    #[inline]
    fn count(&self) -> usize {
        self.0.len()
    }
}

macro_rules! adaptors {
    ($(
        [$($generics:tt)*] $name:ident [$($bounds:tt)*] => $item:ty,
        |$this:ident, $index:ident, $hint:ident| $at:expr, $count:expr;
    )*) => {$(
        impl<'a, $($generics)* S: Seek<'a>> Seek<'a> for $name<S> where $($bounds)* {
            type Item = $item;
            type Hint = S::Hint;

            #[inline]
            fn at(self, $index: usize, $hint: &'a mut S::Hint) -> Option<$item> {
                let $this = self;
                $at
            }
        }

        impl<S: Count> Count for $name<S> {
            #[inline]
            fn count(&self) -> usize {
                let $this = self;
                $count
            }
        }
    )*};
}

adaptors! {
    ['t, T: Clone + 't,] cloned [S: Seek<'a, Item = &'t T>] => T,
        |this, index, hint| this.0.at(index, hint).cloned(), this.0.count();
    [] enumerate [] => (usize, S::Item),
        |this, index, hint| Some((index, this.0.at(index, hint)?)), this.0.count();
    [K, V,] keys [S: Seek<'a, Item = (K, V)>] => K,
        |this, index, hint| Some(this.0.at(index, hint)?.0), this.0.count();
    [K, V,] values [S: Seek<'a, Item = (K, V)>] => V,
        |this, index, hint| Some(this.0.at(index, hint)?.1), this.0.count();
    [] rev [S: Count] => S::Item,
        |this, index, hint| {
            let index = this.0.count().checked_sub(index)?.checked_sub(1)?;
            this.0.at(index, hint)
        },
        this.0.count();
    [] skip [] => S::Item,
        |this, index, hint| this.0.at(index.checked_add(this.1)?, hint),
        this.0.count().saturating_sub(this.1);
    [] step_by [] => S::Item,
        |this, index, hint| this.0.at(index.checked_mul(this.1)?, hint),
        this.0.count().div_ceil(this.1);
    [] take [] => S::Item,
        |this, index, hint| this.0.at(Some(index).filter(|&index| index < this.1)?, hint),
        this.0.count().min(this.1);
}

impl<'a, A: Seek<'a>, B: Seek<'a>> Seek<'a> for zip<A, B> {
    type Item = (A::Item, B::Item);
    type Hint = (A::Hint, B::Hint);

    #[inline]
    fn at(self, index: usize, (first, second): &'a mut Self::Hint) -> Option<Self::Item> {
        Some((self.0.at(index, first)?, self.1.at(index, second)?))
    }
}

impl<A: Count, B: Count> Count for zip<A, B> {
    #[inline]
    fn count(&self) -> usize {
        self.0.count().min(self.1.count())
    }
}
