//! A path lists the points to pass through, and starts wherever the value is.
//!
//! So it becomes a curve only when its tween begins.

use alloc::vec::Vec;
use core::any::Any;
use core::{fmt, iter};

use glam::{DVec3, Vec2, Vec3, Vec3A};

use super::cast;
use super::spline::{Cubic, Spline};

/// A position in a plane or in space: a `Vec2`, `Vec3` or `Vec3A`, or an array of two or three.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a point in a plane or in space")]
pub trait Point: Copy + 'static {
    const IS_FLAT: bool;
}

/// The conversions ask for no bound, so that one registration can name the paths and axes of any target.
macro_rules! points {
    ($($point:ty: $is_flat:literal, $to:expr, $from:expr;)*) => {
        $(impl Point for $point {
            const IS_FLAT: bool = $is_flat;
        })*

        /// The origin, for what is no point.
        #[inline]
        pub(crate) fn to_space(point: impl Any) -> Vec3 {
            None$(.or_else(|| cast::<$point>(&point).map($to)))*.unwrap_or_default()
        }

        #[inline]
        pub(crate) fn from_space<P: Any + Clone>(point: Vec3) -> Option<P> {
            None$(.or_else(|| cast(&$from(point))))*
        }
    };
}

points! {
    Vec2: true, |point: Vec2| point.extend(0.0), Vec3::truncate;
    [f32; 2]: true, |[x, y]: [f32; 2]| Vec3::new(x, y, 0.0), |point: Vec3| [point.x, point.y];
    Vec3: false, Vec3::from, Vec3::from;
    Vec3A: false, Vec3::from, Vec3A::from;
    [f32; 3]: false, Vec3::from, <[f32; 3]>::from;
}

/// Why some points make no [`Path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathError {
    /// There are none.
    Empty,
    /// The point with this index is infinite or NaN. Control points are counted too.
    NotFinite(usize),
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("a path needs a point to go to"),
            Self::NotFinite(index) => write!(f, "point {index} of the path is not finite"),
        }
    }
}

impl core::error::Error for PathError {}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Points {
    Linear(Vec<Vec3>),
    CatmullRom(Vec<Vec3>),
    Bezier(Vec<[Vec3; 3]>),
}

impl Points {
    fn checked(self) -> Result<Self, PathError> {
        let all = match &self {
            Self::Linear(points) | Self::CatmullRom(points) => points,
            Self::Bezier(legs) => legs.as_flattened(),
        };
        match all.iter().position(|point| !point.is_finite()) {
            Some(index) => Err(PathError::NotFinite(index)),
            None if all.is_empty() => Err(PathError::Empty),
            None => Ok(self),
        }
    }

    #[cfg(feature = "serde")]
    fn load<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let points: Self = serde::Deserialize::deserialize(deserializer)?;
        points.checked().map_err(serde::de::Error::custom)
    }
}

/// A way from wherever a value is, through some points. See [`Tween::path`](crate::Tween::path).
///
/// A point is a `Vec2`, a `Vec3`, or an array of two or three numbers. Points with two leave z
/// alone. Each constructor fails if there are no points, or if one is not finite.
///
/// ```
/// use coroutine_core::tween::{Path, PathError};
///
/// let patrol = Path::catmull_rom([[4.0, 0.0], [4.0, 3.0], [0.0, 3.0]])?.closed();
/// assert_eq!(Path::linear([[0.0, f32::NAN]]), Err(PathError::NotFinite(0)));
/// # Ok::<(), PathError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "PathType")]
pub struct Path {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "Points::load"))]
    points: Points,
    is_flat: bool,
    is_closed: bool,
}

impl Path {
    fn new<P: Point>(points: Points) -> Result<Self, PathError> {
        Ok(Self {
            points: points.checked()?,
            is_flat: P::IS_FLAT,
            is_closed: false,
        })
    }

    /// Straight lines to each point in turn.
    pub fn linear<P: Point>(points: impl IntoIterator<Item = P>) -> Result<Self, PathError> {
        let points = points.into_iter().map(to_space);
        Self::new::<P>(Points::Linear(points.collect()))
    }

    /// A smooth curve through each point: a centripetal Catmull-Rom spline, which makes no loops or
    /// cusps between points that are close together.
    pub fn catmull_rom<P: Point>(points: impl IntoIterator<Item = P>) -> Result<Self, PathError> {
        let points = points.into_iter().map(to_space);
        Self::new::<P>(Points::CatmullRom(points.collect()))
    }

    /// Cubic Bézier curves, each given as its two control points and then its end.
    pub fn bezier<P: Point>(legs: impl IntoIterator<Item = [P; 3]>) -> Result<Self, PathError> {
        let legs = legs.into_iter().map(|leg| leg.map(to_space));
        Self::new::<P>(Points::Bezier(legs.collect()))
    }

    /// Goes on from the last point back to where the value started: smoothly for a Catmull-Rom
    /// spline, and otherwise in a straight line.
    #[must_use]
    pub fn closed(mut self) -> Self {
        self.is_closed = true;
        self
    }

    /// The curve from `start`. If `is_relative`, the points are offsets from there.
    pub(crate) fn spline(&self, start: Vec3, is_relative: bool) -> Spline {
        let start = start.as_dvec3();
        let origin = match (is_relative, self.is_flat) {
            (true, _) => start,
            (false, true) => DVec3::Z * start.z,
            (false, false) => DVec3::ZERO,
        };
        let place = |point: &Vec3| origin + point.as_dvec3();
        let stops = |points: &[Vec3]| {
            let all = iter::once(start).chain(points.iter().map(place));
            let mut stops: Vec<DVec3> = all.chain(self.is_closed.then_some(start)).collect();
            stops.dedup();
            stops
        };
        let legs = match &self.points {
            Points::Linear(points) => {
                let line = |pair: &[DVec3]| Cubic::line(pair[0], pair[1]);
                stops(points).windows(2).map(line).collect()
            }
            Points::CatmullRom(points) => smooth(&stops(points), self.is_closed),
            Points::Bezier(legs) => {
                let mut from = start;
                let mut curve = |[first, second, end]: [DVec3; 3]| {
                    Cubic([core::mem::replace(&mut from, end), first, second, end])
                };
                let legs = legs.iter().map(|leg| curve(leg.each_ref().map(place)));
                let mut legs: Vec<Cubic> = legs.collect();
                legs.extend(self.is_closed.then(|| Cubic::line(from, start)));
                legs
            }
        };
        Spline::new(start, legs, self.is_closed)
    }
}

/// A centripetal Catmull-Rom spline through `stops`, of which no two in a row are the same. If it
/// is closed, the last stop is the first again.
fn smooth(stops: &[DVec3], is_closed: bool) -> Vec<Cubic> {
    let last = stops.len() - 1;
    // The curve's parameter grows by the root of each chord's length.
    let stride = |from: DVec3, to: DVec3| libm::sqrt(from.distance(to));
    let tangent = |index: usize| {
        let here = stops[index];
        let (before, after) = match index {
            0 if !is_closed => (2.0 * here - stops[1], stops[1]),
            _ if index == last && !is_closed => (stops[last - 1], 2.0 * here - stops[last - 1]),
            _ if index == 0 || index == last => (stops[last - 1], stops[1]),
            _ => (stops[index - 1], stops[index + 1]),
        };
        let (back, on) = (stride(before, here), stride(here, after));
        (here - before) / back + (after - here) / on - (after - before) / (back + on)
    };
    let leg = |index: usize| {
        let (from, to) = (stops[index], stops[index + 1]);
        let [out, into] = [index, index + 1].map(|end| tangent(end) * stride(from, to) / 3.0);
        Cubic([from, from + out, to - into, to])
    };
    (0..last).map(leg).collect()
}
