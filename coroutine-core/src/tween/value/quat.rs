//! Quaternion arithmetic that gives the same bits on every machine.
//!
//! glam's own takes its sines from the platform, and adds up a product in an order that depends on
//! the SIMD instructions at hand. Its features that change this would change it for the whole
//! program. So tweens ask glam only for work on single components, and for `Vec2` and `Vec3`,
//! which never use SIMD.

use glam::{Quat, Vec3, Vec4};
use libm::{atan2f, sincosf, sqrtf};

pub fn dot(a: impl Into<Vec4>, b: impl Into<Vec4>) -> f32 {
    let product = a.into() * b.into();
    (product.x + product.z) + (product.y + product.w)
}

pub fn length(vector: impl Into<Vec4> + Copy) -> f32 {
    sqrtf(dot(vector, vector))
}

fn unit(vector: Vec4) -> Option<Vec4> {
    let scale = length(vector).recip();
    (scale.is_finite() && scale > 0.0).then(|| vector * scale)
}

/// `first`, and then `second` about the axes that `first` leaves.
pub fn product(first: Quat, second: Quat) -> Quat {
    let (a, b) = (first.xyz(), second.xyz());
    let vector = b * first.w + a * second.w + a.cross(b);
    Quat::from_vec4(vector.extend(first.w * second.w - a.dot(b)))
}

fn about(axis: Vec3, radians: f32) -> Quat {
    let (sin, cos) = sincosf(radians / 2.0);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// Turns about z, then x, then y, all of them fixed axes.
pub fn from_euler(degrees: Vec3) -> Quat {
    let Vec3 { x, y, z } = degrees.map(f32::to_radians);
    let yaw_and_pitch = product(about(Vec3::Y, y), about(Vec3::X, x));
    product(yaw_and_pitch, about(Vec3::Z, z))
}

/// The turn about `vector` by its length in radians.
pub fn from_scaled_axis(vector: Vec3) -> Quat {
    match vector.length() {
        0.0 => Quat::IDENTITY,
        radians => about(vector / radians, radians),
    }
}

/// The inverse of [`from_scaled_axis`], the shorter way round.
pub fn to_scaled_axis(turn: Quat) -> Vec3 {
    let (turn, _) = shorter_arc(Quat::IDENTITY, turn);
    let radians = 2.0 * atan2f(turn.xyz().length(), turn.w);
    turn.xyz().normalize_or_zero() * radians
}

/// `end` or its negation, whichever is nearer to `start`, and their angle as vectors in radians.
pub fn shorter_arc(start: Quat, end: Quat) -> (Quat, f32) {
    let end = if dot(start, end) < 0.0 { -end } else { end };
    // Unlike the arc cosine of the dot product, this keeps its precision for small angles.
    (end, 2.0 * atan2f(length(start - end), length(start + end)))
}

pub fn slerp(start: Quat, end: Quat, t: f32) -> Quat {
    let (end, angle) = shorter_arc(start, end);
    let Some(across) = unit(Vec4::from(end - start * dot(start, end))) else {
        return start;
    };
    let (sin, cos) = sincosf(angle * t);
    unit(Vec4::from(start) * cos + across * sin).map_or(start, Quat::from_vec4)
}
