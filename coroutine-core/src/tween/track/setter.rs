//! The track that hands its progress to a closure.

use core::marker::PhantomData;

use crate::Seconds;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::callbacks::BoxedCallbacks;
use crate::tween::clock::plan::{Looping, Speed};
use crate::tween::clock::timeline::{Gone, Motion, Nanos, Progress, Track, share};
use crate::tween::curve::{Curve, Ease, IntoCurve, pinned};

/// What a setter returns: nothing, or an `Option` that is `None` once its target is gone.
#[diagnostic::on_unimplemented(message = "a tween's setter must return `()` or an `Option`")]
pub trait SetterOutput {
    fn into_progress(self) -> Progress;
}

impl SetterOutput for () {
    fn into_progress(self) -> Progress {
        Ok(())
    }
}

impl<T> SetterOutput for Option<T> {
    fn into_progress(self) -> Progress {
        self.map(drop).ok_or(Gone)
    }
}

/// The track of a [`Tween`] that calls the closure `F` with the value of the curve `E`.
pub struct Setter<W, F, E = Ease> {
    set: F,
    length: Nanos,
    curve: E,
    world: PhantomData<fn(&mut W)>,
}

impl<W, F: FnMut(&mut W, f32) -> R, R: SetterOutput, E: Curve> Track for Setter<W, F, E> {
    type World = W;

    fn length(&self) -> Nanos {
        self.length
    }

    fn hasten(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
    }

    fn can_glide(&self) -> bool {
        true
    }

    #[inline]
    fn show_inside(&mut self, t: f32, world: &mut W) -> Progress {
        (self.set)(world, self.curve.inside(t)).into_progress()
    }

    fn show(&mut self, at: Nanos, laps: u64, motion: Motion, world: &mut W) -> Progress {
        let eased = pinned(&self.curve, share(at, self.length, motion));
        (self.set)(world, laps as f32 + eased).into_progress()
    }
}

impl<W, F> Setter<W, F> {
    fn new(set: F, duration: impl Seconds) -> Self {
        Self {
            set,
            length: duration.nanos(),
            curve: Ease::Linear,
            world: PhantomData,
        }
    }
}

impl<W, F: Clone, E: Clone> Clone for Setter<W, F, E> {
    fn clone(&self) -> Self {
        let (set, curve) = (self.set.clone(), self.curve.clone());
        Self {
            set,
            curve,
            ..*self
        }
    }
}

impl<W, F> Tween<Setter<W, F>> {
    /// Calls `set(world, t)` as `t` goes from 0 to exactly 1, for a value that has only a setter.
    ///
    /// `set` returns nothing, or an `Option` whose `None` ends the tween. It may be called more
    /// than once in a frame, so it should set a value and not add to one.
    ///
    /// The tween is `Clone` and `Send` if its closures are.
    #[doc(alias = "DOVirtual")]
    pub fn setter<R: SetterOutput>(set: F, duration: impl Seconds) -> Self
    where
        F: FnMut(&mut W, f32) -> R,
    {
        Self::from_track(Setter::new(set, duration))
    }
}

impl<W, F> Tween<Setter<W, F>, BoxedCallbacks<W>> {
    /// Like [`Tween::setter`], but it boxes its callbacks. So its type stays the same as they are
    /// added, and it is neither `Clone` nor `Send`.
    pub fn with<R: SetterOutput>(set: F, duration: impl Seconds) -> Self
    where
        F: FnMut(&mut W, f32) -> R,
    {
        Self::from_track(Setter::new(set, duration))
    }
}

/// Settings of a tween that calls a setter.
impl<W, F, E, C> Tween<Setter<W, F, E>, C> {
    /// Passes `t` through `curve`: an [`Ease`], any other [`Curve`], or a closure.
    pub fn ease<G: Curve>(self, curve: impl IntoCurve<G>) -> Tween<Setter<W, F, G>, C> {
        let curve = curve.into_curve();
        self.map_track(|track| Setter {
            set: track.set,
            length: track.length,
            curve,
            world: PhantomData,
        })
    }

    /// Lets `t` go on from 1 to 2 in the second run, and so on.
    pub fn incremental(mut self) -> Self {
        self.plan_mut().looping = Looping::Incremental;
        self
    }
}
