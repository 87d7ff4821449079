//! Turning a model towards a direction.

use glam::{Quat, Vec3};

/// Which of a model's own axes is its front, and which way is up, for the model and in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Unchecked")
)]
pub struct Facing {
    front: Vec3,
    up: Vec3,
    /// A sprite's z is its layer, so it does not tilt towards a point on another.
    is_flat: bool,
}

/// A [`Facing`] as a caller or a save gives it.
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Facing"))]
struct Unchecked {
    front: Vec3,
    up: Vec3,
    is_flat: bool,
}

impl Facing {
    /// The front is +z and up is +y, as in Unity and glTF.
    pub const Z: Self = Self::of(Vec3::Z, Vec3::Y, false);
    /// The front is -z and up is +y, as in Bevy and Godot.
    pub const NEG_Z: Self = Self::of(Vec3::NEG_Z, Vec3::Y, false);
    /// For a sprite that is drawn pointing along +x. It turns only about z.
    pub const X_2D: Self = Self::of(Vec3::X, Vec3::Z, true);
    /// For a sprite that is drawn pointing along +y. It turns only about z.
    pub const Y_2D: Self = Self::of(Vec3::Y, Vec3::Z, true);

    const fn of(front: Vec3, up: Vec3, is_flat: bool) -> Self {
        Self { front, up, is_flat }
    }

    /// Any other pair of directions.
    ///
    /// # Panics
    ///
    /// If they are parallel, zero or not finite.
    #[must_use]
    #[track_caller]
    pub fn new(front: impl Into<Vec3>, up: impl Into<Vec3>) -> Self {
        let (front, up) = (front.into(), up.into());
        crate::tween::accept(
            Unchecked {
                front,
                up,
                is_flat: false,
            }
            .try_into(),
        )
    }

    /// The rotation that points the front along `direction`, as upright as can be.
    pub(crate) fn towards(self, direction: Vec3) -> Option<Quat> {
        let direction = if self.is_flat {
            direction.with_z(0.0)
        } else {
            direction
        };
        let (own_front, front) = (self.front.normalize(), direction.try_normalize()?);
        let own_side = self.up.cross(own_front).normalize();
        let side = self.up.cross(front).try_normalize().unwrap_or(own_side);
        let (own_top, top) = (own_front.cross(own_side), front.cross(side));
        let image =
            |axis: usize| front * own_front[axis] + side * own_side[axis] + top * own_top[axis];
        Some(Quat::from_rotation_axes(image(0), image(1), image(2)))
    }
}

impl TryFrom<Unchecked> for Facing {
    type Error = &'static str;

    fn try_from(Unchecked { front, up, is_flat }: Unchecked) -> Result<Self, Self::Error> {
        let side = front.try_normalize().map(|front| up.cross(front));
        match side.and_then(Vec3::try_normalize) {
            Some(_) => Ok(Self { front, up, is_flat }),
            None => Err("a facing needs two finite directions that are not zero or parallel"),
        }
    }
}
