//! The track that hands its progress to a closure.

use alloc::string::String;
use core::marker::PhantomData;

use crate::Seconds;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::plan::{Looping, Speed};
use crate::tween::clock::timeline::{Gone, Moment, Nanos, Progress, Role, Track, Written, share};
use crate::tween::curve::{Curve, Easing, IntoCurve, pinned};
use crate::tween::index::context::Context;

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
pub struct Setter<W, F, E = Easing> {
    set: F,
    length: Nanos,
    curve: E,
    world: PhantomData<fn(&mut W)>,
}

impl<W: 'static, F, R: SetterOutput, E: Curve + 'static> Track for Setter<W, F, E>
where
    F: FnMut(&mut W, f32) -> R + 'static,
{
    type World = W;

    fn summary(&self) -> String {
        "a setter".into()
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Sets)
    }

    fn length(&self) -> Nanos {
        self.length
    }

    fn scale_time(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
    }

    fn has_fast_path(&self) -> bool {
        true
    }

    #[inline]
    fn show_inside(&mut self, t: f32, world: &mut W) -> Written {
        (self.set)(world, self.curve.inside(t))
            .into_progress()
            .map(|()| 0)
    }

    fn show(&mut self, moment: Moment<'_>, cx: &mut Context<'_, '_, W>) -> Written {
        let (at, motion, lap) = (moment.at, moment.motion, moment.lap);
        if !motion.is_peek {
            let laps = if lap.is_incremental { lap.run } else { 0 };
            let eased = pinned(&self.curve, share(at, self.length, motion));
            (self.set)(cx.frame.world, laps as f32 + eased).into_progress()?;
        }
        Ok(0)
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
    /// Nothing knows what it writes, so it neither replaces a move nor is replaced. The tween is `Clone`
    /// and `Send` if its closures are.
    #[doc(alias = "DOVirtual", alias = "with")]
    pub fn setter<R: SetterOutput>(set: F, duration: impl Seconds) -> Self
    where
        F: FnMut(&mut W, f32) -> R,
    {
        Self::from_track(Setter {
            set,
            length: duration.nanos(),
            curve: Easing::LINEAR,
            world: PhantomData,
        })
    }
}

/// Settings of a tween that calls a setter.
impl<W, F, E, C> Tween<Setter<W, F, E>, C> {
    /// Passes `t` through `curve`: one of the library's, any [`Curve`], or a closure.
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
