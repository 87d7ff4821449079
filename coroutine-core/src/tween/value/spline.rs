//! A chain of cubic curves, walked by distance.

use alloc::vec::Vec;

use glam::{DVec3, Vec3};

/// Each leg is measured in this many pieces, within which its speed changes little.
const PIECES: usize = 16;

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
pub struct Cubic(pub [DVec3; 4]);

impl Cubic {
    pub fn line(from: DVec3, to: DVec3) -> Self {
        let third = (to - from) / 3.0;
        Self([from, from + third, to - third, to])
    }

    /// Built from differences, so that a coordinate that all four points share is kept exactly.
    fn at(&self, s: f64) -> DVec3 {
        let ([a, b, c, d], r) = (self.0, 1.0 - s);
        a + (b - a) * (3.0 * r * r * s) + (c - a) * (3.0 * r * s * s) + (d - a) * (s * s * s)
    }

    fn velocity(&self, s: f64) -> DVec3 {
        let ([a, b, c, d], r) = (self.0, 1.0 - s);
        3.0 * ((b - a) * (r * r) + (c - b) * (2.0 * r * s) + (d - c) * (s * s))
    }

    /// The length between two parameters, by Gauss's rule of three points.
    fn length(&self, from: f64, to: f64) -> f64 {
        const NODE: f64 = 0.774_596_669_241_483_4;
        let (middle, half) = (f64::midpoint(from, to), (to - from) / 2.0);
        let speed = |node: f64| self.velocity(middle + node * half).length();
        half * (5.0 * (speed(-NODE) + speed(NODE)) + 8.0 * speed(0.0)) / 9.0
    }

    /// The parameter at `distance` into a piece of length `whole`, by Newton's method, which falls
    /// back on bisection where the curve all but stops.
    fn parameter(&self, piece: usize, distance: f64, whole: f64) -> f64 {
        let (from, to) = bounds(piece);
        let (mut low, mut s, mut high) = (from, from + (to - from) * distance / whole, to);
        for _ in 0..24 {
            let excess = self.length(from, s) - distance;
            if excess.abs() <= whole * 1e-7 {
                break;
            }
            (low, high) = if excess < 0.0 { (s, high) } else { (low, s) };
            s -= excess / self.velocity(s).length();
            if !(low < s && s < high) {
                s = f64::midpoint(low, high);
            }
        }
        s
    }
}

fn bounds(piece: usize) -> (f64, f64) {
    let parameter = |piece: usize| piece as f64 / PIECES as f64;
    (parameter(piece), parameter(piece + 1))
}

#[derive(Clone)]
pub struct Spline {
    start: DVec3,
    legs: Vec<Cubic>,
    /// The distance to the end of each piece of each leg.
    milestones: Vec<f64>,
    is_closed: bool,
}

impl Spline {
    pub fn new(start: DVec3, mut legs: Vec<Cubic>, is_closed: bool) -> Self {
        legs.retain(|leg| leg.length(0.0, 1.0) > 0.0);
        let (mut milestones, mut distance) = (Vec::with_capacity(legs.len() * PIECES), 0.0);
        for leg in &legs {
            for (from, to) in (0..PIECES).map(bounds) {
                distance += leg.length(from, to);
                milestones.push(distance);
            }
        }
        Self {
            start,
            legs,
            milestones,
            is_closed,
        }
    }

    pub fn length(&self) -> f64 {
        self.milestones.last().copied().unwrap_or(0.0)
    }

    /// The point at this share of the length, and the direction there, or zero if there is none.
    /// Beyond its ends a closed spline goes round again, and an open one straight on.
    pub fn at(&self, share: f32) -> (Vec3, Vec3) {
        let Some(last) = self.legs.last() else {
            return (self.start.as_vec3(), Vec3::ZERO);
        };
        let mut share = f64::from(share);
        if self.is_closed && !(0.0..=1.0).contains(&share) {
            share -= libm::floor(share);
        }
        let distance = share * self.length();
        let index = self.milestones.partition_point(|&end| end <= distance);
        let (leg, s, point, beyond) = match self.milestones.get(index) {
            None => (last, 1.0, last.0[3], distance - self.length()),
            Some(_) if distance <= 0.0 => (&self.legs[0], 0.0, self.start, distance),
            Some(end) => {
                let from = index.checked_sub(1).map_or(0.0, |i| self.milestones[i]);
                let leg = &self.legs[index / PIECES];
                let s = leg.parameter(index % PIECES, distance - from, end - from);
                (leg, s, leg.at(s), 0.0)
            }
        };
        // Where a control point lies on its end the curve has no velocity, but it has just inside.
        let direction = leg.velocity(s.clamp(1e-6, 1.0 - 1e-6)).normalize_or_zero();
        ((point + direction * beyond).as_vec3(), direction.as_vec3())
    }
}
