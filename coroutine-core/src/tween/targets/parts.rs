//! A target can be narrowed to some components of its value. It then reads the whole, changes those and
//! writes the whole back, but claims only its own.

use glam::Vec2;

use super::{Target, place::Place};
use crate::Mark;
use crate::tween::value::path::{Point, from_space, to_space};

/// Narrows a target to some of its components. Tweens on different ones do not fight.
///
/// ```
/// use coroutine_core::prelude::*;
/// use coroutine_core::tween::{Field, TargetExt};
///
/// let (mut color, mut scheduler) = ([1.0, 0.5, 0.0, 1.0], Scheduler::new());
/// let tint = Field::new(|color: &mut [f32; 4]| Some(color));
/// scheduler.start(&mut color, Tween::target(tint.alpha(), 0.0, 1));
/// scheduler.tick(&mut color, std::time::Duration::from_millis(250));
/// assert_eq!(color, [1.0, 0.5, 0.0, 0.75]);
/// ```
pub trait TargetExt: Target + Sized {
    /// The x of a point.
    #[doc(alias = "DOMoveX", alias = "DOScaleX")]
    fn x(self) -> Part<Self, Axis>
    where
        Self::Value: Point,
    {
        Part(self, Axis::X)
    }

    /// The y of a point.
    #[doc(alias = "DOMoveY", alias = "DOScaleY")]
    fn y(self) -> Part<Self, Axis>
    where
        Self::Value: Point,
    {
        Part(self, Axis::Y)
    }

    /// The z of a point in space.
    #[doc(alias = "DOMoveZ", alias = "DOScaleZ")]
    fn z(self) -> Part<Self, Axis>
    where
        Self::Value: Point,
    {
        Part(self, Axis::Z)
    }

    /// The x and y of a point, as a `Vec2`.
    fn xy(self) -> Part<Self, Plane>
    where
        Self::Value: Point,
    {
        Part(self, Plane)
    }

    /// All of a colour but its alpha, as an array. A colour converts to and from `[f32; 4]`.
    fn rgb(self) -> Part<Self, Rgb> {
        Part(self, Rgb)
    }

    /// The alpha of a colour.
    #[doc(alias = "DOFade", alias = "fade")]
    fn alpha(self) -> Part<Self, Alpha> {
        Part(self, Alpha)
    }
}

impl<T: Target> TargetExt for T {}

/// Some components of a `V`.
#[diagnostic::on_unimplemented(
    message = "a `{V}` has no such part",
    note = "`rgb` and `alpha` need a type that converts to and from `[f32; 4]`"
)]
pub trait Components<V>: Copy {
    type Value: Clone;

    fn read(self, whole: V) -> Self::Value;

    fn write(self, whole: V, part: Self::Value) -> V;

    fn narrow(self, place: Place) -> Place;
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plane;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rgb;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Alpha;

impl<P: Clone + 'static> Components<P> for Axis {
    type Value = f32;

    fn read(self, whole: P) -> f32 {
        to_space(whole)[self as usize]
    }

    fn write(self, whole: P, part: f32) -> P {
        let mut point = to_space(whole.clone());
        point[self as usize] = part;
        from_space(point).unwrap_or(whole)
    }

    /// The z of a flat point reads as zero, and lies nowhere.
    fn narrow(self, place: Place) -> Place {
        let axis = self as usize;
        place.components(axis..axis + 1, size_of::<P>() / size_of::<f32>())
    }
}

impl<P: Clone + 'static> Components<P> for Plane {
    type Value = Vec2;

    fn read(self, whole: P) -> Vec2 {
        to_space(whole).truncate()
    }

    fn write(self, whole: P, part: Vec2) -> P {
        from_space(part.extend(to_space(whole.clone()).z)).unwrap_or(whole)
    }

    fn narrow(self, place: Place) -> Place {
        place.components(0..2, size_of::<P>() / size_of::<f32>())
    }
}

impl<V: Into<[f32; 4]> + From<[f32; 4]>> Components<V> for Rgb {
    type Value = [f32; 3];

    fn read(self, whole: V) -> [f32; 3] {
        let [red, green, blue, _] = whole.into();
        [red, green, blue]
    }

    fn write(self, whole: V, [red, green, blue]: [f32; 3]) -> V {
        [red, green, blue, Alpha.read(whole)].into()
    }

    fn narrow(self, place: Place) -> Place {
        place.components(0..3, 4)
    }
}

impl<V: Into<[f32; 4]> + From<[f32; 4]>> Components<V> for Alpha {
    type Value = f32;

    fn read(self, whole: V) -> f32 {
        whole.into()[3]
    }

    fn write(self, whole: V, alpha: f32) -> V {
        let [red, green, blue] = Rgb.read(whole);
        [red, green, blue, alpha].into()
    }

    fn narrow(self, place: Place) -> Place {
        place.components(3..4, 4)
    }
}

/// The [`Target`] that is the components `L` of the value of `T`. See [`TargetExt`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Part<T, L>(T, L);

impl<T: Target, L: Components<T::Value>> Target for Part<T, L> {
    type World = T::World;
    type Value = L::Value;

    fn get(&self, world: &mut T::World) -> Option<L::Value> {
        self.0.get(world).map(|whole| self.1.read(whole))
    }

    fn set(&self, world: &mut T::World, part: L::Value) -> Option<()> {
        let whole = self.0.get(world)?;
        self.0.set(world, self.1.write(whole, part))
    }

    fn identity(&self) -> Option<Mark> {
        self.0.identity()
    }

    fn place(&self, world: &mut T::World) -> Option<Place> {
        self.0.place(world).map(|place| self.1.narrow(place))
    }

    fn set_and_locate(&self, world: &mut T::World, part: L::Value) -> Option<usize> {
        let whole = self.0.get(world)?;
        self.0.set_and_locate(world, self.1.write(whole, part))
    }

    fn expect(&self, world: &mut T::World) {
        self.0.expect(world);
    }

    fn label(&self) -> &'static str {
        self.0.label()
    }
}
