//! A tween keeps its callbacks in its type. So it is `Clone` and `Send` whenever they are, and one with
//! a callback cannot be saved without it. A boxed sequence boxes them instead, to keep its type.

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

pub trait Callbacks<W>: 'static {
    fn listens(&self, event: Event) -> bool;

    fn fire(&mut self, event: Event, cx: &mut Frame<'_, W>);

    /// Whether any is called while the tween plays.
    #[inline]
    fn listens_to_play(&self) -> bool {
        let events = [
            Event::Start,
            Event::Loop,
            Event::Complete,
            Event::Update,
            Event::Cue,
        ];
        events.into_iter().any(|event| self.listens(event))
    }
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

impl<W, C: Callbacks<W>, F: FnMut(&mut Frame<'_, W>) + 'static> Callbacks<W> for Also<C, F> {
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

pub struct BoxedCallbacks<W>(pub(crate) Vec<Box<dyn Callbacks<W>>>);

impl<W: 'static> Callbacks<W> for BoxedCallbacks<W> {
    fn listens(&self, event: Event) -> bool {
        self.0.iter().any(|some| some.listens(event))
    }

    fn fire(&mut self, event: Event, cx: &mut Frame<'_, W>) {
        self.0.iter_mut().for_each(|some| some.fire(event, cx));
    }
}

impl<W, F: FnMut(&mut Frame<'_, W>) + 'static> Attach<F> for BoxedCallbacks<W> {
    type Out = Self;

    fn attach(mut self, event: Event, callback: F) -> Self {
        self.0.push(Box::new(Also((), event, callback)));
        self
    }
}
