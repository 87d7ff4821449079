//! Turning a model towards a direction.

use glam::{Quat, Vec3};

/// Which of a model's own axes is its front, and which way is up, for the model and in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "[Vec3; 2]", into = "[Vec3; 2]")
)]
pub struct Facing {
    front: Vec3,
    up: Vec3,
}

impl Facing {
    /// The front is +z and up is +y, as in Unity and glTF.
    pub const Z: Self = Self::of(Vec3::Z, Vec3::Y);
    /// The front is -z and up is +y, as in Bevy and Godot.
    pub const NEG_Z: Self = Self::of(Vec3::NEG_Z, Vec3::Y);
    /// For a sprite that is drawn pointing along +x. It turns about z.
    pub const X_2D: Self = Self::of(Vec3::X, Vec3::Z);
    /// For a sprite that is drawn pointing along +y. It turns about z.
    pub const Y_2D: Self = Self::of(Vec3::Y, Vec3::Z);

    const fn of(front: Vec3, up: Vec3) -> Self {
        Self { front, up }
    }

    /// Any other pair of directions.
    ///
    /// # Panics
    ///
    /// If they are parallel, zero or not finite.
    #[must_use]
    #[track_caller]
    pub fn new(front: impl Into<Vec3>, up: impl Into<Vec3>) -> Self {
        crate::tween::accept([front.into(), up.into()].try_into())
    }

    /// The rotation that points the front along `direction`, as upright as can be.
    pub(crate) fn towards(self, direction: Vec3) -> Option<Quat> {
        let (own_front, front) = (self.front.normalize(), direction.try_normalize()?);
        let own_side = self.up.cross(own_front).normalize();
        let side = self.up.cross(front).try_normalize().unwrap_or(own_side);
        let (own_top, top) = (own_front.cross(own_side), front.cross(side));
        let image =
            |axis: usize| front * own_front[axis] + side * own_side[axis] + top * own_top[axis];
        Some(Quat::from_rotation_axes(image(0), image(1), image(2)))
    }
}

impl TryFrom<[Vec3; 2]> for Facing {
    type Error = &'static str;

    /// The front, and then up.
    fn try_from([front, up]: [Vec3; 2]) -> Result<Self, Self::Error> {
        let side = front.try_normalize().map(|front| up.cross(front));
        match side.and_then(Vec3::try_normalize) {
            Some(_) => Ok(Self { front, up }),
            None => Err("a facing needs two finite directions that are not zero or parallel"),
        }
    }
}

impl From<Facing> for [Vec3; 2] {
    fn from(facing: Facing) -> Self {
        [facing.front, facing.up]
    }
}
