//! The ways in which a sequence holds its steps.
//!
//! Typed steps, a `Vec` of one type or `()` with further steps paired on as in `(((), A), B)`, are
//! `Clone`, `Send` and can be saved whenever each step can. Boxed ones keep the sequence's type the same
//! as it grows.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::tween::clock::timeline::Timeline;

pub trait StepList<W>: 'static {
    fn count(&self) -> usize;

    fn step(&self, index: usize) -> &dyn Timeline<W>;

    fn step_mut(&mut self, index: usize) -> &mut dyn Timeline<W>;
}

pub trait IntoBoxes<W> {
    fn into_boxes(self) -> BoxedSteps<W>;
}

impl<W> IntoBoxes<W> for () {
    fn into_boxes(self) -> BoxedSteps<W> {
        BoxedSteps(Vec::new())
    }
}

impl<W, L: IntoBoxes<W>, S: Timeline<W>> IntoBoxes<W> for (L, S) {
    fn into_boxes(self) -> BoxedSteps<W> {
        self.0.into_boxes().push_step(self.1)
    }
}

impl<W, S: Timeline<W>> IntoBoxes<W> for Vec<S> {
    fn into_boxes(self) -> BoxedSteps<W> {
        self.into_iter().fold(().into_boxes(), Push::push_step)
    }
}

impl<W> IntoBoxes<W> for BoxedSteps<W> {
    fn into_boxes(self) -> Self {
        self
    }
}

pub trait Push<S> {
    type Out;

    fn push_step(self, step: S) -> Self::Out;
}

impl<W> StepList<W> for () {
    fn count(&self) -> usize {
        0
    }

    fn step(&self, _: usize) -> &dyn Timeline<W> {
        unreachable!("a sequence has a step for each slot")
    }

    fn step_mut(&mut self, _: usize) -> &mut dyn Timeline<W> {
        unreachable!("a sequence has a step for each slot")
    }
}

impl<W, L: StepList<W>, S: Timeline<W>> StepList<W> for (L, S) {
    fn count(&self) -> usize {
        self.0.count() + 1
    }

    fn step(&self, index: usize) -> &dyn Timeline<W> {
        if index < self.0.count() {
            self.0.step(index)
        } else {
            &self.1
        }
    }

    fn step_mut(&mut self, index: usize) -> &mut dyn Timeline<W> {
        if index < self.0.count() {
            self.0.step_mut(index)
        } else {
            &mut self.1
        }
    }
}

impl<W, S: Timeline<W>> StepList<W> for Vec<S> {
    fn count(&self) -> usize {
        self.len()
    }

    fn step(&self, index: usize) -> &dyn Timeline<W> {
        &self[index]
    }

    fn step_mut(&mut self, index: usize) -> &mut dyn Timeline<W> {
        &mut self[index]
    }
}

/// Lists that grow by changing their type.
pub trait Typed {}

impl Typed for () {}

impl<L, S> Typed for (L, S) {}

impl<S> Typed for Vec<S> {}

impl<L: Typed, S> Push<S> for L {
    type Out = (L, S);

    fn push_step(self, step: S) -> (L, S) {
        (self, step)
    }
}

pub struct BoxedSteps<W>(Vec<Box<dyn Timeline<W>>>);

impl<W: 'static> StepList<W> for BoxedSteps<W> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn step(&self, index: usize) -> &dyn Timeline<W> {
        &*self.0[index]
    }

    fn step_mut(&mut self, index: usize) -> &mut dyn Timeline<W> {
        &mut *self.0[index]
    }
}

impl<W, S: Timeline<W>> Push<S> for BoxedSteps<W> {
    type Out = Self;

    fn push_step(mut self, step: S) -> Self {
        self.0.push(Box::new(step));
        self
    }
}
