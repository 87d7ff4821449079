//! The settings of a tween of one value. Those that contradict one another panic where they are given.

use super::offset::{Offset, Pattern};
use super::way::Jump;
use super::{Pace, Pending, Property};
use crate::Seconds;
use crate::tween::accept;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::plan::Looping;
use crate::tween::clock::timeline::{FOREVER, Nanos};
use crate::tween::curve::{Bounce, Curve, Ease, Easing, IntoCurve, Spring};
use crate::tween::targets::{Field, Target};
use crate::tween::value::blend::{Blend, Builtin, LerpFn};
use crate::tween::value::cast;
use crate::tween::value::color::{Channels, ColorSpace};
use crate::tween::value::tweenable::Tweenable;

impl<W, V: Clone, F: Fn(&mut W) -> Option<&mut V>> Tween<Property<Field<W, V, F>>> {
    /// Moves the value that `find` returns to `end`. If it returns `None`, the tween ends.
    ///
    /// The tween is `Clone` and `Send` if its closures are.
    #[doc(alias = "to")]
    pub fn field(find: F, end: V, duration: impl Seconds) -> Self {
        Self::target(Field::new(find), end, duration)
    }
}

impl<T: Target> Tween<Property<T>> {
    /// Moves the value that `target` names to `end`.
    pub fn target(target: T, end: T::Value, duration: impl Seconds) -> Self {
        Self::from_track(Property {
            target,
            start: end.clone(),
            end,
            pace: Pace::lasting(duration.nanos()),
            pending: Pending {
                read_start: true,
                ..Pending::default()
            },
            ease: Ease::Linear,
            blend: Builtin,
            extras: None,
        })
    }
}

impl<T: Target, E: Curve + 'static, B> Property<T, E, B> {
    pub(crate) fn keep_curve(&mut self, curve: E) {
        match cast(&curve) {
            Some(Easing::Ease(ease)) => self.ease = ease,
            _ => self.extras().curve = Some(curve),
        }
    }

    /// How many times its duration a run lasts.
    fn periods(&self) -> f64 {
        self.spring().map_or(1.0, Spring::periods)
    }

    fn with_curve<F: Curve + 'static>(self, curve: F) -> Property<T, F, B> {
        let (periods, mut track) = (self.periods(), self.map(|_| None, |blend| blend));
        track.keep_curve(curve);
        if track.pace.length != FOREVER && track.periods() != periods {
            let duration = libm::round(track.pace.length as f64 / periods);
            track.pace.length = libm::round(duration * track.periods()) as Nanos;
        }
        track
    }
}

impl<T: Target, E, B> Property<T, E, B> {
    /// Refuses settings that contradict one another, in whichever order they were given.
    #[track_caller]
    fn check(&self) {
        let is_plain = self.pace.rate == 0.0 && self.pending.read_start && !self.pending.swap;
        assert!(
            is_plain || self.offset().is_none(),
            "a punch or shake cannot be combined with `at_speed`, `from` or `reversed`"
        );
    }
}

/// Settings of a tween that moves one value.
impl<T: Target, E: Curve + 'static, B, C> Tween<Property<T, E, B>, C> {
    /// Follows `curve`: an [`Ease`] or another of the library's, any [`Curve`], or a closure.
    #[doc(alias = "SetEase")]
    pub fn ease<F: Curve + 'static>(self, curve: impl IntoCurve<F>) -> Tween<Property<T, F, B>, C> {
        self.map_track(|track| track.with_curve(curve.into_curve()))
    }

    /// Moves as a damped spring, in place of an easing. It keeps the velocity that the value has, when it
    /// replaces an older move and when it is [retargeted](crate::tween::Tweens::retarget).
    ///
    /// The duration is the period that the spring would have without damping, which is about how
    /// long the move seems to take. The tween lasts until a ten-thousandth of the way is left:
    /// twice the duration with no bounce, and longer with more.
    ///
    /// With a `bounce` of 0 it comes to rest as fast as it can without passing the end. Towards 1
    /// it swings ever longer, and towards -1 it creeps.
    ///
    /// # Panics
    ///
    /// Unless `bounce` is above -1 and below 1.
    #[track_caller]
    pub fn spring(self, bounce: f32) -> Tween<Property<T, Easing, B>, C> {
        let spring = Easing::Spring(accept(Bounce(bounce).try_into()));
        let curve = if self.track.offset().is_some() {
            Easing::LINEAR
        } else {
            spring
        };
        self.map_track(|track| track.with_curve(curve))
    }

    /// Starts at `start`, in place of the value that the target has.
    #[track_caller]
    pub fn from(mut self, start: T::Value) -> Self {
        self.track.start = start;
        self.track.pending.read_start = false;
        self.track.check();
        self
    }

    /// Swaps start and end: the target jumps to the given value, and moves to where it was.
    #[track_caller]
    #[doc(alias = "From")]
    pub fn reversed(mut self) -> Self {
        self.track.pending.swap = true;
        self.track.check();
        self
    }

    /// Starts each run where the last one ended, and goes as far again.
    pub fn incremental(mut self) -> Self {
        self.plan_mut().looping = Looping::Incremental;
        self
    }
}

/// Ways other than the straight one.
impl<T: Target, E, C> Tween<Property<T, E>, C> {
    #[track_caller]
    fn blending_only<B>(self, name: &str, blend: B) -> Tween<Property<T, E, B>, C> {
        let has_offsets = self.track.jump().is_some() || self.track.offset().is_some();
        assert!(
            !self.track.pending.add_start_to_end && self.track.pace.rate == 0.0 && !has_offsets,
            "`{name}` cannot be combined with `relative` or `at_speed`, or with a jump, punch or shake, \
             which take their arithmetic from `Tweenable`"
        );
        self.map_track(|track| track.map(Some, |_| blend))
    }

    /// Blends with `lerp(start, end, t)`, so that the value can be of any type.
    ///
    /// # Panics
    ///
    /// After [`relative`](Self::relative), [`at_speed`](Self::at_speed), a jump, a punch or a shake, which
    /// need more arithmetic than that.
    #[track_caller]
    pub fn lerp<F>(self, lerp: F) -> Tween<Property<T, E, LerpFn<F>>, C>
    where
        F: Fn(&T::Value, &T::Value, f32) -> T::Value,
    {
        self.blending_only("lerp", LerpFn(lerp))
    }

    /// Like [`lerp`](Self::lerp), with data in place of a closure, so that the tween can be saved.
    ///
    /// # Panics
    ///
    /// As [`lerp`](Self::lerp) does.
    #[track_caller]
    pub fn blend<B: Blend<T::Value>>(self, blend: B) -> Tween<Property<T, E, B>, C> {
        self.blending_only("blend", blend)
    }

    /// Takes the value as a colour, and blends it in `space`.
    ///
    /// A colour is of any type that converts to and from three or four `f32`s: red, green and
    /// blue in sRGB from 0 to 1, and then an alpha that is not premultiplied. Alpha goes the
    /// straight way, and each end tints the colour only as much as it can be seen. A curve that
    /// overshoots is clipped at 0, and at 1 or the brighter end.
    ///
    /// ```
    /// # use std::time::Duration;
    /// use coroutine_core::{prelude::*, tween::ColorSpace};
    ///
    /// let (mut lamp, mut scheduler) = ([1.0, 0.0, 0.0], Scheduler::new());
    /// let to_green = Tween::field(|lamp: &mut [f32; 3]| Some(lamp), [0.0, 1.0, 0.0], 1);
    /// scheduler.start(&mut lamp, to_green.color(ColorSpace::LinearRgb));
    /// scheduler.tick(&mut lamp, Duration::from_millis(500));
    /// assert_eq!(lamp.map(|channel| (channel * 255.0).round()), [188.0, 188.0, 0.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// As [`lerp`](Self::lerp) does.
    #[track_caller]
    #[doc(alias = "DOColor", alias = "colour")]
    pub fn color<const N: usize>(self, space: ColorSpace) -> Tween<Property<T, E, Channels<N>>, C>
    where
        T::Value: Into<[f32; N]> + From<[f32; N]>,
    {
        const { assert!(N == 3 || N == 4, "a colour has three or four channels") };
        let mut tween = self.blending_only("color", Channels);
        tween.track.extras().color = Some(space);
        tween
    }
}

/// Settings that need more arithmetic than a blend.
impl<T: Target<Value: Tweenable>, E: Curve + 'static, C> Tween<Property<T, E>, C> {
    /// Gets there in `hops` parabolas, each of which peaks at the offset `height` from the
    /// straight way.
    #[doc(alias = "DOJump")]
    pub fn jump(mut self, height: impl Into<T::Value>, hops: u32) -> Self {
        let height = height.into();
        self.track.extras().jump = Some(Jump { height, hops });
        self
    }

    /// Takes the value as a strength, and swings out by that, then to and fro ever less: `swings` swings
    /// in all. The offset shows only in [`Scheduler::present`](crate::Scheduler::present), on top of
    /// whatever else moves the value. It has its own curve, so an easing or a spring has no effect.
    ///
    /// # Panics
    ///
    /// With `at_speed`, `from` or `reversed`, which would mean nothing here.
    #[track_caller]
    #[doc(
        alias = "DOPunchPosition",
        alias = "DOPunchRotation",
        alias = "DOPunchScale"
    )]
    pub fn punch(self, swings: u32) -> Tween<Property<T>, C> {
        self.displace(Pattern::Punch { swings })
    }

    /// Like [`punch`](Self::punch), but goes to `jolts` random offsets in turn, ever smaller. Each
    /// component of the first is of half its strength or more. The same `seed` gives the same shake.
    ///
    /// # Panics
    ///
    /// With `at_speed`, `from` or `reversed`.
    #[track_caller]
    #[doc(
        alias = "DOShakePosition",
        alias = "DOShakeRotation",
        alias = "DOShakeScale"
    )]
    pub fn shake(self, jolts: u32, seed: u64) -> Tween<Property<T>, C> {
        self.displace(Pattern::Jolts { jolts, seed })
    }

    #[track_caller]
    fn displace(self, pattern: Pattern) -> Tween<Property<T>, C> {
        let mut tween = self.map_track(|track| track.with_curve(Easing::LINEAR));
        tween.track.extras().offset = Some(Offset::new(pattern));
        tween.track.check();
        tween
    }

    /// Takes the given value as an offset from the start value.
    ///
    /// A rotation that was given as Euler angles turns the way and the distance that they say.
    #[doc(alias = "SetRelative")]
    pub fn relative(mut self) -> Self {
        self.track.pending.add_start_to_end = true;
        self
    }

    /// Takes as long as the way needs at this many units a second, or degrees for a rotation, in
    /// place of the given duration.
    ///
    /// # Panics
    ///
    /// Unless `units_per_second` is finite and above zero.
    #[track_caller]
    #[doc(alias = "SetSpeedBased")]
    pub fn at_speed(mut self, units_per_second: f32) -> Self {
        self.track.pace = Pace::at_speed(units_per_second);
        self.track.check();
        self
    }
}
