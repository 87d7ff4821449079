//! The colour of a sprite, a text or a node as the target of a tween.

use bevy_color::{Alpha, Color};
use bevy_ecs::prelude::*;
use coroutine_core::Mark;
use coroutine_core::tween::{Place, Target};

use super::color::CHANNELS;
use super::lens::{expect, peek};

/// The [`Target`] that is an entity's colour: that of the first that it has of `Sprite`,
/// `TextColor`, `ImageNode` and `BackgroundColor`, among those whose features are on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tint(pub Entity);

/// The [`Target`] that is the alpha of an entity's [`Tint`]. It stays between 0 and 1.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Opacity(pub Entity);

fn color(world: &mut World, entity: Entity) -> Option<Mut<'_, Color>> {
    let entity = world.get_entity_mut(entity).ok()?;
    macro_rules! look_in {
        ($component:ty, $field:tt) => {
            if entity.contains::<$component>() {
                let component = entity.into_mut::<$component>()?;
                return Some(component.map_unchanged(|it| &mut it.$field));
            }
        };
    }
    #[cfg(feature = "sprite")]
    look_in!(bevy_sprite::Sprite, color);
    #[cfg(feature = "text")]
    look_in!(bevy_text::TextColor, 0);
    // Every node has a background, so it comes last.
    #[cfg(feature = "ui")]
    look_in!(bevy_ui::widget::ImageNode, color);
    #[cfg(feature = "ui")]
    look_in!(bevy_ui::BackgroundColor, 0);
    None
}

impl Target for Tint {
    type World = World;
    type Value = Color;

    fn get(&self, world: &mut World) -> Option<Color> {
        color(world, self.0).as_deref().copied()
    }

    fn set(&self, world: &mut World, value: Color) -> Option<()> {
        color(world, self.0).map(|mut color| *color = value)
    }

    // Its identity finds it wherever Bevy moves it.
    #[inline]
    fn set_and_locate(&self, world: &mut World, value: Self::Value) -> Option<usize> {
        self.set(world, value).map(|()| 0)
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(&self.0))
    }

    fn place(&self, world: &mut World) -> Option<Place> {
        peek(color(world, self.0), |color| Place::of(color))
    }

    fn expect(&self, world: &mut World) {
        let what = "Sprite`, `TextColor`, `ImageNode` or `BackgroundColor";
        expect(self.place(world).is_some(), Some(self.0), what, world);
    }
}

impl Target for Opacity {
    type World = World;
    type Value = f32;

    fn get(&self, world: &mut World) -> Option<f32> {
        color(world, self.0).map(|color| color.alpha())
    }

    fn set(&self, world: &mut World, alpha: f32) -> Option<()> {
        color(world, self.0).map(|mut color| color.set_alpha(alpha.clamp(0.0, 1.0)))
    }

    // Its identity finds it wherever Bevy moves it.
    #[inline]
    fn set_and_locate(&self, world: &mut World, value: Self::Value) -> Option<usize> {
        self.set(world, value).map(|()| 0)
    }

    fn identity(&self) -> Option<Mark> {
        Tint(self.0).identity()
    }

    fn expect(&self, world: &mut World) {
        Tint(self.0).expect(world);
    }

    fn place(&self, world: &mut World) -> Option<Place> {
        Some(
            Tint(self.0)
                .place(world)?
                .components(CHANNELS - 1..CHANNELS, CHANNELS),
        )
    }
}
