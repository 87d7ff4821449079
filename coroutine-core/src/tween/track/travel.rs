//! The track that takes a point along a path.

use alloc::vec::Vec;

use glam::Vec3;

use super::pace::Pace;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{Gone, Motion, Nanos, Progress, Role, Track, share};
use crate::tween::curve::{Curve, Ease, IntoCurve, pinned};
use crate::tween::targets::{Target, place::Place, place_of};
use crate::tween::value::path::{Path, Point};
use crate::tween::value::spline::Spline;
use crate::{Mark, Seconds};

/// What else is done with a traveller, given its direction. For `()` that is nothing.
pub trait Steering<T: Target> {
    fn begin(&mut self, _target: &T, _world: &mut T::World) {}

    fn steer(&self, _direction: Vec3, _target: &T, _world: &mut T::World) {}

    /// Puts back what `begin` found.
    fn undo(&self, _target: &T, _world: &mut T::World) {}

    fn disturbance(&self, _direction: Vec3, _target: &T, _world: &mut T::World) -> f32 {
        0.0
    }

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
    serde(from = "Route")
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
struct Route {
    path: Path,
    is_relative: bool,
    start: Option<Vec3>,
}

#[cfg(feature = "serde")]
impl From<Route> for Course {
    fn from(
        Route {
            path,
            is_relative,
            start,
        }: Route,
    ) -> Self {
        let spline = start.map(|start| path.spline(start, is_relative));
        Self {
            path,
            is_relative,
            start,
            spline,
        }
    }
}

/// The track of a [`Tween`] that takes the value of the target `T` along a [`Path`], following the
/// curve `E`. `S` turns the traveller, if it faces forwards.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Travel<T, E = Ease, S = ()> {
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

impl<T: Target<Value: Point>, E: Curve, S: Steering<T>> Travel<T, E, S> {
    fn point_and_direction(&self, t: f32) -> Option<(Vec3, Vec3)> {
        Some(self.course.spline.as_ref()?.at(pinned(&self.curve, t)))
    }
}

impl<T: Target<Value: Point>, E: Curve, S: Steering<T>> Track for Travel<T, E, S> {
    type World = T::World;

    const ROLE: Option<Role> = Some(Role::Moves);

    fn length(&self) -> Nanos {
        self.pace.length
    }

    fn is_endless(&self) -> bool {
        self.pace.is_endless()
    }

    fn hasten(&mut self, speed: Speed) {
        self.pace.hasten(speed);
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        if !self.has_begun() {
            let start = self.target.get(world).ok_or(Gone)?.to_space();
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

    fn undo_jumps(&mut self, world: &mut T::World) -> Progress {
        let Some(start) = self.course.start else {
            return Ok(());
        };
        self.steering.undo(&self.target, world);
        self.target.set(world, Point::from_space(start)).ok_or(Gone)
    }

    fn can_glide(&self) -> bool {
        true
    }

    fn show_inside(&mut self, t: f32, world: &mut T::World) -> Progress {
        let Some((point, direction)) = self.point_and_direction(t) else {
            return Ok(());
        };
        self.steering.steer(direction, &self.target, world);
        self.target.set(world, Point::from_space(point)).ok_or(Gone)
    }

    fn show(&mut self, at: Nanos, _: u64, motion: Motion, world: &mut T::World) -> Progress {
        self.show_inside(share(at, self.pace.length, motion), world)
    }

    fn disturbance(&self, t: f32, _: u64, world: &mut T::World) -> f32 {
        let (Some((point, direction)), Some(found)) =
            (self.point_and_direction(t), self.target.get(world))
        else {
            return 0.0;
        };
        let left = T::Value::from_space(point).to_space();
        left.distance(found.to_space()) + self.steering.disturbance(direction, &self.target, world)
    }

    fn identity(&self) -> Option<Mark> {
        self.target.identity()
    }

    fn gather_places(&self, world: &mut T::World, places: &mut Vec<Place>) {
        places.extend(place_of(&self.target, world));
        places.extend(self.steering.place(&self.target, world));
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
            curve: Ease::Linear,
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
