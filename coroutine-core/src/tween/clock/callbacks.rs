//! The two ways in which a tween holds callbacks.
//!
//! `Tween::to` and its kin box them, so that the type stays the same as they are added. Any other
//! tween keeps them in its type, so that it is `Clone` and `Send` whenever they are, and so that
//! one with a callback cannot be saved without it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Start,
    Loop,
    Complete,
    Update,
    Kill,
    /// The start was crossed in either direction. This is a sequence's `call`.
    Cue,
}

pub trait Callbacks<W> {
    fn listens(&self, event: Event) -> bool;

    fn fire(&mut self, event: Event, cx: &mut Frame<'_, W>);
}

pub trait Attach<F> {
    type Out;

    fn attach(self, event: Event, callback: F) -> Self::Out;
}

impl<W> Callbacks<W> for () {
    fn listens(&self, _: Event) -> bool {
        false
    }

    fn fire(&mut self, _: Event, _: &mut Frame<'_, W>) {}
}

/// The callbacks `C`, and then `F`.
#[derive(Clone)]
pub struct Also<C, F>(C, Event, F);

impl<W, C: Callbacks<W>, F: FnMut(&mut Frame<'_, W>)> Callbacks<W> for Also<C, F> {
    fn listens(&self, event: Event) -> bool {
        self.1 == event || self.0.listens(event)
    }

    fn fire(&mut self, event: Event, cx: &mut Frame<'_, W>) {
        self.0.fire(event, cx);
        if self.1 == event {
            (self.2)(cx);
        }
    }
}

/// Lists that grow by changing their type.
pub trait Typed {}

impl Typed for () {}

impl<C, F> Typed for Also<C, F> {}

impl<C: Typed, F> Attach<F> for C {
    type Out = Also<C, F>;

    fn attach(self, event: Event, callback: F) -> Also<C, F> {
        Also(self, event, callback)
    }
}

type Entry<W> = (Event, Box<dyn FnMut(&mut Frame<'_, W>)>);

#[expect(
    clippy::box_collection,
    reason = "a tween without callbacks pays one word, not three"
)]
pub struct BoxedCallbacks<W>(Option<Box<Vec<Entry<W>>>>);

#[cfg(feature = "serde")]
impl<W> BoxedCallbacks<W> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl<W> Default for BoxedCallbacks<W> {
    fn default() -> Self {
        Self(None)
    }
}

impl<W> Callbacks<W> for BoxedCallbacks<W> {
    fn listens(&self, event: Event) -> bool {
        (self.0.as_ref()).is_some_and(|all| all.iter().any(|(wanted, _)| *wanted == event))
    }

    fn fire(&mut self, event: Event, cx: &mut Frame<'_, W>) {
        for (wanted, callback) in self.0.iter_mut().flat_map(|all| all.iter_mut()) {
            if *wanted == event {
                callback(cx);
            }
        }
    }
}

impl<W, F: FnMut(&mut Frame<'_, W>) + 'static> Attach<F> for BoxedCallbacks<W> {
    type Out = Self;

    fn attach(mut self, event: Event, callback: F) -> Self {
        let all = self.0.get_or_insert_default();
        all.push((event, Box::new(callback)));
        self
    }
}
