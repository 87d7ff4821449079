//! Making and adjusting a tween of one value.

use super::{Pace, Pending, Property};
use crate::Seconds;
use crate::tween::accept;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::callbacks::BoxedCallbacks;
use crate::tween::clock::plan::Looping;
use crate::tween::clock::timeline::{FOREVER, Nanos};
use crate::tween::curve::{Bounce, Curve, Ease, IntoCurve, Spring};
use crate::tween::targets::{Field, Target};
use crate::tween::value::blend::{Arithmetic, Blend, Builtin, Jump, LerpFn};
use crate::tween::value::color::{ColorSpace, InSpace};
use crate::tween::value::tweenable::Tweenable;

impl<T: Target> Property<T> {
    fn new(target: T, end: T::Value, duration: impl Seconds) -> Self {
        Self {
            target,
            start: end.clone(),
            end,
            pace: Pace::lasting(duration.nanos()),
            pending: Pending {
                read_start: true,
                ..Pending::default()
            },
            curve: Ease::Linear,
            blend: Builtin,
            extras: None,
        }
    }
}

impl<T: Target, E, B> Property<T, E, B> {
    fn map<F, C>(self, change: impl FnOnce(E, B) -> (F, C)) -> Property<T, F, C> {
        let (curve, blend) = change(self.curve, self.blend);
        Property {
            target: self.target,
            start: self.start,
            end: self.end,
            pace: self.pace,
            pending: self.pending,
            curve,
            blend,
            extras: self.extras,
        }
    }
}

impl<W, V: Clone, F: Fn(&mut W) -> Option<&mut V>> Tween<Property<Field<W, V, F>>> {
    /// Moves the value that `find` returns to `end`. If it returns `None`, the tween ends.
    ///
    /// The tween is `Clone` and `Send` if its closures are.
    pub fn field(find: F, end: V, duration: impl Seconds) -> Self {
        Self::target(Field::new(find), end, duration)
    }
}

impl<W, V: Clone, F> Tween<Property<Field<W, V, F>>, BoxedCallbacks<W>>
where
    F: Fn(&mut W) -> Option<&mut V>,
{
    /// Like [`Tween::field`], but it boxes its callbacks. So its type stays the same as they are
    /// added, and it is neither `Clone` nor `Send`.
    pub fn to(find: F, end: V, duration: impl Seconds) -> Self {
        Self::from_track(Property::new(Field::new(find), end, duration))
    }
}

impl<T: Target> Tween<Property<T>> {
    /// Moves the value that `target` names to `end`.
    pub fn target(target: T, end: T::Value, duration: impl Seconds) -> Self {
        Self::from_track(Property::new(target, end, duration))
    }
}

/// Settings of a tween that moves one value.
impl<T: Target, E, B, C> Tween<Property<T, E, B>, C> {
    /// Follows `curve`: an [`Ease`], any other [`Curve`], or a closure.
    #[doc(alias = "SetEase")]
    pub fn ease<F: Curve>(self, curve: impl IntoCurve<F>) -> Tween<Property<T, F, B>, C> {
        let curve = curve.into_curve();
        self.map_track(|track| track.map(|_, blend| (curve, blend)))
    }

    /// Starts at `start`, in place of the value that the target has.
    pub fn from(mut self, start: T::Value) -> Self {
        self.track.start = start;
        self.track.pending.read_start = false;
        self
    }

    /// Swaps start and end: the target jumps to the given value, and moves to where it was.
    #[doc(alias = "From")]
    pub fn reversed(mut self) -> Self {
        self.track.pending.swap = true;
        self
    }

    /// Starts each run where the last one ended, and goes as far again.
    pub fn incremental(mut self) -> Self {
        self.plan_mut().looping = Looping::Incremental;
        self
    }
}

impl<T: Target, B, C> Tween<Property<T, Ease, B>, C> {
    /// Moves as a damped spring, in place of an easing. A [`Tweenable`] value keeps its velocity
    /// when the tween is [retargeted](crate::tween::Tweens::retarget).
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
    pub fn spring(mut self, bounce: f32) -> Tween<Property<T, Spring, B>, C> {
        let spring: Spring = accept(Bounce(bounce).try_into());
        let period = self.track.pace.length;
        if period != FOREVER {
            self.track.pace.length = libm::round(period as f64 * spring.periods()) as Nanos;
        }
        self.ease(spring)
    }
}

/// Ways other than the straight one.
impl<T: Target, E, C> Tween<Property<T, E>, C> {
    #[track_caller]
    fn blending_only<B>(self, name: &str, blend: B) -> Tween<Property<T, E, B>, C> {
        assert!(
            !self.track.pending.add_start_to_end && self.track.pace.rate == 0.0,
            "`{name}` cannot be combined with `relative` or `at_speed`, which take their \
             arithmetic from `Tweenable`"
        );
        self.map_track(|track| track.map(|curve, _| (curve, blend)))
    }

    /// Blends with `lerp(start, end, t)`, so that the value can be of any type.
    ///
    /// # Panics
    ///
    /// After [`relative`](Self::relative) or [`at_speed`](Self::at_speed), which need more
    /// arithmetic than that.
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
    /// After [`relative`](Self::relative) or [`at_speed`](Self::at_speed).
    #[track_caller]
    pub fn blend<B: Blend<T::Value>>(self, blend: B) -> Tween<Property<T, E, B>, C> {
        self.blending_only("blend", blend)
    }

    /// Takes the value as a colour, and blends it in `space`.
    ///
    /// A colour is of any type that converts to and from three or four `f32`s: red, green and
    /// blue in sRGB from 0 to 1, and then an alpha that is not premultiplied. Alpha goes the
    /// straight way. A curve that overshoots is clipped at 0, and at 1 or the brighter end.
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
    /// After [`relative`](Self::relative) or [`at_speed`](Self::at_speed).
    #[track_caller]
    #[doc(alias = "DOColor", alias = "colour")]
    pub fn color<const N: usize>(self, space: ColorSpace) -> Tween<Property<T, E, InSpace<N>>, C>
    where
        T::Value: Into<[f32; N]> + From<[f32; N]>,
    {
        const { assert!(N == 3 || N == 4, "a colour has three or four channels") };
        self.blending_only("color", InSpace(space))
    }

    /// Gets there in `hops` parabolas, each of which peaks at the offset `height` from the
    /// straight way.
    #[doc(alias = "DOJump")]
    pub fn jump(
        self,
        height: impl Into<T::Value>,
        hops: u32,
    ) -> Tween<Property<T, E, Jump<T::Value>>, C>
    where
        T::Value: Tweenable,
    {
        let height = height.into();
        self.map_track(|track| track.map(|curve, _| (curve, Jump { height, hops })))
    }
}

/// Settings that need more arithmetic than a blend.
impl<T: Target, E, B: Arithmetic, C> Tween<Property<T, E, B>, C> {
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
        self
    }
}
