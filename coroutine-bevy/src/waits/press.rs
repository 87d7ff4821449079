//! Waiting for a key, or a button of a mouse or a gamepad.

use std::any::{Any, type_name};
use std::hash::Hash;
use std::mem;

use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::gamepad::{Gamepad, GamepadButton};
use coroutine_core::{Frame, Instruction, Step, Wait};

/// An instruction that ends in the first later frame in which `button` goes down.
///
/// `button` is a `KeyCode`, a `Key`, a `MouseButton`, or anything else that has a [`ButtonInput`]
/// resource. It can also be a [`GamepadButton`], for any gamepad, or a gamepad's entity and its button.
///
/// A press in the frame in which the wait begins, or its pause ends, does not count. So one press ends one
/// wait of a loop, not all of them.
///
/// The run panics if there is no such resource.
#[doc(alias = "WaitForKeyDown", alias = "WaitForMouseDown")]
#[doc(
    alias = "wait_for_key",
    alias = "wait_for_mouse_button",
    alias = "wait_for_gamepad_button"
)]
pub fn wait_for_press<B: Clone + Eq + Hash + Send + Sync + 'static>(button: B) -> WaitForPress<B> {
    WaitForPress::new(button)
}

/// Like [`wait_for_press`], for the frame in which `button` goes up.
#[doc(alias = "WaitForKeyUp")]
pub fn wait_for_release<B: Clone + Eq + Hash + Send + Sync + 'static>(
    button: B,
) -> WaitForRelease<B> {
    WaitForRelease::new(button)
}

macro_rules! button_waits {
    ($($wait:ident $function:ident $has_happened:ident;)*) => {$(
        #[doc = concat!("The instruction that [`", stringify!($function), "`] makes.")]
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
        pub struct $wait<B> {
            button: B,
            begun: bool,
            #[cfg_attr(feature = "serde", serde(skip))]
            resumed_in: Option<u64>,
        }

        impl<B> $wait<B> {
            fn new(button: B) -> Self {
                Self { button, begun: false, resumed_in: None }
            }
        }

        impl<B: Clone + Eq + Hash + Send + Sync + 'static> Instruction<Frame<'_, World>> for $wait<B> {
            type Yield = Wait;
            type Output = ();

            fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
                let has_happened = happens(
                    &self.button,
                    (ButtonInput::$has_happened, Gamepad::$has_happened),
                    cx.world,
                );
                let counts = mem::replace(&mut self.begun, true) && self.resumed_in != Some(cx.time.frame());
                match counts && has_happened {
                    true => Step::Done(()),
                    false => Step::Yielded(Wait::NextFrame),
                }
            }

            fn on_resumed(&mut self, cx: &mut Frame<'_, World>) {
                self.resumed_in = Some(cx.time.frame());
            }
        }
    )*};
}

button_waits! {
    WaitForPress wait_for_press just_pressed;
    WaitForRelease wait_for_release just_released;
}

type Tests<B> = (
    fn(&ButtonInput<B>, B) -> bool,
    fn(&Gamepad, GamepadButton) -> bool,
);

fn happens<B>(button: &B, (on_input, on_gamepad): Tests<B>, world: &mut World) -> bool
where
    B: Clone + Eq + Hash + Send + Sync + 'static,
{
    if let Some(input) = world.get_resource::<ButtonInput<B>>() {
        on_input(input, button.clone())
    } else if let Some(&(gamepad, button)) = (button as &dyn Any).downcast_ref::<(Entity, _)>() {
        (world.get(gamepad)).is_some_and(|gamepad| on_gamepad(gamepad, button))
    } else if let Some(&button) = (button as &dyn Any).downcast_ref() {
        world.init_resource::<Gamepads>();
        world.resource_scope(|world, mut gamepads: Mut<Gamepads>| {
            (gamepads.0.iter(world)).any(|gamepad| on_gamepad(gamepad, button))
        })
    } else {
        let button = type_name::<B>();
        panic!("there is no `ButtonInput<{button}>` to wait on; add `InputPlugin` to the app");
    }
}

#[derive(Resource)]
struct Gamepads(QueryState<&'static Gamepad>);

impl FromWorld for Gamepads {
    fn from_world(world: &mut World) -> Self {
        Self(world.query())
    }
}
