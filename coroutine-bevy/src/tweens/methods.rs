//! The ways to make a tween in one line.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use coroutine_core::Seconds;
#[cfg(any(feature = "sprite", feature = "text"))]
use coroutine_core::{Tween, tween::Property};

use super::lens::{ComponentField, FnLens, Lens, ResourceField};
#[cfg(feature = "ui")]
use super::node::NodeLength;
use super::value::FieldValue;
#[cfg(any(feature = "sprite", feature = "text"))]
use super::{tint::Opacity, tint::Tint, value::MixingTween};

macro_rules! node_lengths {
    ($($method:ident $length:ident $field:literal,)*) => {$(
        #[doc = concat!("A tween of `Node::", $field, "`. See [`Mixing`](crate::Mixing) for units.")]
        #[cfg(feature = "ui")]
        fn $method(
            self,
            end: bevy_ui::Val,
            duration: impl Seconds,
        ) -> MixingTween<ComponentField<NodeLength>> {
            FieldValue::tween(NodeLength::$length.of(self.into()), end, duration)
        }
    )*};
}

/// The tweens that an [`Entity`] has besides those of its
/// [transform](coroutine_core::tween::TransformId).
///
/// Each ends with `TweenEnd::TargetGone` if the entity or its component goes.
pub trait EntityTweens: Into<Entity> {
    /// A tween of a field of any component. It cannot be saved; one with a [`Lens`] can.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use coroutine_bevy::prelude::*;
    /// #[derive(Component)]
    /// struct Lamp { brightness: f32 }
    ///
    /// fn dim(mut commands: Commands, lamp: Single<Entity, With<Lamp>>) {
    ///     commands.start_coroutine(lamp.do_field(|lamp: &mut Lamp| &mut lamp.brightness, 0.0, 1));
    /// }
    /// ```
    fn do_field<C, V, F, Kind>(
        self,
        field: F,
        end: V,
        duration: impl Seconds,
    ) -> V::Tween<ComponentField<FnLens<C, V, F>>>
    where
        C: Component<Mutability = Mutable>,
        V: FieldValue<Kind>,
        F: Fn(&mut C) -> &mut V,
    {
        V::tween(FnLens::new(field).of(self.into()), end, duration)
    }

    /// A tween of the [colour](Tint) of a sprite, a text or a node, with its alpha.
    ///
    /// It is mixed in the colour space that `end` is given in.
    #[cfg(any(feature = "sprite", feature = "text"))]
    #[doc(alias = "DOColor", alias = "do_colour")]
    fn do_color(
        self,
        end: impl Into<bevy_color::Color>,
        duration: impl Seconds,
    ) -> MixingTween<Tint> {
        FieldValue::tween(Tint(self.into()), end.into(), duration)
    }

    /// A tween of the alpha of that colour alone.
    #[cfg(any(feature = "sprite", feature = "text"))]
    #[doc(alias = "DOFade", alias = "do_alpha")]
    fn do_fade(self, end: f32, duration: impl Seconds) -> Tween<Property<Opacity>> {
        Tween::target(Opacity(self.into()), end, duration)
    }

    node_lengths! {
        do_left Left "left",
        do_right Right "right",
        do_top Top "top",
        do_bottom Bottom "bottom",
        do_width Width "width",
        do_height Height "height",
    }
}

impl EntityTweens for Entity {}

/// A tween of a field of any resource. It cannot be saved; one with a [`Lens`] can.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use coroutine_bevy::prelude::*;
/// #[derive(Resource)]
/// struct Music { volume: f32 }
///
/// fn hush(mut commands: Commands) {
///     commands.start_coroutine(do_resource(|music: &mut Music| &mut music.volume, 0.0, 2));
/// }
/// ```
pub fn do_resource<R, V, F, Kind>(
    field: F,
    end: V,
    duration: impl Seconds,
) -> V::Tween<ResourceField<FnLens<R, V, F>>>
where
    R: Resource<Mutability = Mutable>,
    V: FieldValue<Kind>,
    F: Fn(&mut R) -> &mut V,
{
    V::tween(FnLens::new(field).of_resource(), end, duration)
}
