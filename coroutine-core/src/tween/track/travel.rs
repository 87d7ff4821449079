//! The track that takes a point along a path.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use glam::Vec3;

use super::pace::Pace;
use crate::Seconds;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{Gone, Moment, Nanos, Progress, Role, Track, Written, share};
use crate::tween::curve::{Curve, Easing, IntoCurve, pinned};
use crate::tween::index::context::Context;
use crate::tween::index::losses::Losses;
use crate::tween::targets::{Target, place::Place, place_of};
use crate::tween::value::path::{Path, Point, from_space, to_space};
use crate::tween::value::spline::Spline;
use crate::tween::value::tweenable::Tweenable;

/// What else is done with a traveller, given its direction. For `()` that is nothing.
pub trait Steering<T: Target>: 'static {
    /// Whether it moves a value, which counts as one more component.
    const TURNS: bool = false;

    fn begin(&mut self, _target: &T, _world: &mut T::World) {}

    /// With no direction, puts back what `begin` found.
    fn steer(&self, _direction: Vec3, _target: &T, _world: &mut T::World) {}

    fn place(&self, _target: &T, _world: &mut T::World) -> Option<Place> {
        None
    }
}

impl<T: Target> Steering<T> for () {}

/// A path, and once its start is known, the curve that follows from the two.
#[derive(Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "SavedCourse")
)]
struct Course {
    path: Path,
    is_relative: bool,
    start: Option<Vec3>,
    #[cfg_attr(feature = "serde", serde(skip))]
    spline: Option<Spline>,
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Course")]
struct SavedCourse {
    path: Path,
    is_relative: bool,
    start: Option<Vec3>,
}

#[cfg(feature = "serde")]
impl From<SavedCourse> for Course {
    fn from(saved: SavedCourse) -> Self {
        Self {
            spline: (saved.start).map(|start| saved.path.spline(start, saved.is_relative)),
            path: saved.path,
            is_relative: saved.is_relative,
            start: saved.start,
        }
    }
}

/// The track of a [`Tween`] that takes the value of the target `T` along a [`Path`], following the
/// curve `E`. `S` turns the traveller, if it faces forwards.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Travel<T, E = Easing, S = ()> {
    target: T,
    course: Course,
    pace: Pace,
    curve: E,
    steering: S,
}

impl<T, E, S> Travel<T, E, S> {
    pub(crate) fn map<F, R>(self, change: impl FnOnce(E, S) -> (F, R)) -> Travel<T, F, R> {
        let (curve, steering) = change(self.curve, self.steering);
        Travel {
            target: self.target,
            course: self.course,
            pace: self.pace,
            curve,
            steering,
        }
    }
}

impl<T: Target<Value: Tweenable + 'static>, E, S: Steering<T>> Travel<T, E, S> {
    fn write(
        &self,
        (point, direction): (Vec3, Vec3),
        losses: &Losses,
        world: &mut T::World,
    ) -> Written {
        let (mut value, mut turns) = (from_space::<T::Value>(point).ok_or(Gone)?, true);
        for index in losses.among(T::Value::COMPONENTS + 1) {
            match index < T::Value::COMPONENTS {
                true => value.copy_component(&self.target.get(world).ok_or(Gone)?, index),
                false => turns = false,
            }
        }
        if turns {
            self.steering.steer(direction, &self.target, world);
        }
        self.target.set_and_locate(world, value).ok_or(Gone)
    }
}

impl<T: Target<Value: Tweenable> + 'static, E: Curve + 'static, S: Steering<T>> Track
    for Travel<T, E, S>
{
    type World = T::World;

    fn summary(&self) -> String {
        format!("path of {}", self.label())
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Moves)
    }

    fn label(&self) -> &'static str {
        self.target.label()
    }

    fn components(&self) -> usize {
        T::Value::COMPONENTS + usize::from(S::TURNS)
    }

    fn visit_places(&self, world: &mut T::World, visit: &mut dyn FnMut(Place, Range<usize>)) {
        let own = T::Value::COMPONENTS;
        place_of(&self.target, world).inspect(|&place| visit(place, 0..own));
        (self.steering.place(&self.target, world)).inspect(|&place| visit(place, own..own + 1));
    }

    fn length(&self) -> Nanos {
        self.pace.length
    }

    fn is_endless(&self) -> bool {
        self.pace.is_endless()
    }

    fn scale_time(&mut self, speed: Speed) {
        self.pace.scale_time(speed);
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        if !self.has_begun() {
            self.target.expect(world);
            let start = to_space(self.target.get(world).ok_or(Gone)?);
            let spline = self.course.path.spline(start, self.course.is_relative);
            self.pace.measure(|| spline.length());
            (self.course.start, self.course.spline) = (Some(start), Some(spline));
            self.steering.begin(&self.target, world);
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.course.spline.is_some() && !self.pace.is_unmeasured()
    }

    fn undo_jumps(&mut self, losses: &Losses, world: &mut T::World) -> Progress {
        (self.course.start).map_or(Ok(()), |start| {
            self.write((start, Vec3::ZERO), losses, world).map(drop)
        })
    }

    fn show(&mut self, moment: Moment<'_>, cx: &mut Context<'_, '_, T::World>) -> Written {
        let Some(spline) = &self.course.spline else {
            return Ok(0);
        };
        let t = share(moment.at, self.pace.length, moment.motion);
        let (point, ahead) = spline.at(pinned(&self.curve, t));
        let direction = if moment.motion.heads_back {
            -ahead
        } else {
            ahead
        };
        self.write((point, direction), moment.losses, cx.frame.world)
    }
}

impl<T: Target<Value: Point>> Tween<Travel<T>> {
    /// Takes the point that `target` names along `path`, from where it is when the delay ends.
    /// Without an easing it goes at constant speed.
    #[doc(alias = "DOPath")]
    pub fn path(target: T, path: Path, duration: impl Seconds) -> Self {
        Self::from_track(Travel {
            target,
            course: Course {
                path,
                is_relative: false,
                start: None,
                spline: None,
            },
            pace: Pace::lasting(duration.nanos()),
            curve: Easing::LINEAR,
            steering: (),
        })
    }
}

/// Settings of a tween along a path.
impl<T, E, S, C> Tween<Travel<T, E, S>, C> {
    /// Follows `curve` along the path's length. Where the curve overshoots, the point goes on
    /// round a closed path, and straight on from an open one.
    pub fn ease<F: Curve>(self, curve: impl IntoCurve<F>) -> Tween<Travel<T, F, S>, C> {
        let curve = curve.into_curve();
        self.map_track(|track| track.map(|_, steering| (curve, steering)))
    }

    /// Takes the path's points as offsets from the start.
    pub fn relative(mut self) -> Self {
        self.track.course.is_relative = true;
        self
    }

    /// Takes as long as the path needs at this many units a second, in place of the given duration.
    ///
    /// # Panics
    ///
    /// Unless `units_per_second` is finite and above zero.
    #[track_caller]
    pub fn at_speed(mut self, units_per_second: f32) -> Self {
        self.track.pace = Pace::at_speed(units_per_second);
        self
    }
}
