//! Waiting for a state of the app.

use std::any::type_name;

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use coroutine_core::{Frame, Instruction, Step, Wait};

/// An instruction that ends when the app is in this state: at once if it is already.
///
/// It looks once in each update. The run panics if the app has not added the type of state.
pub fn wait_for_state<S: States>(state: S) -> WaitForState<S> {
    WaitForState(state)
}

/// The instruction that [`wait_for_state`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct WaitForState<S>(S);

impl<S: States> Instruction<Frame<'_, World>> for WaitForState<S> {
    type Yield = Wait;
    type Output = ();

    fn step(&mut self, cx: &mut Frame<'_, World>) -> Step<Wait, ()> {
        let world = &*cx.world;
        match world.get_resource::<State<S>>() {
            Some(state) if *state.get() == self.0 => return Step::Done(()),
            Some(_) => {}
            // A substate or a computed state is absent at times, but its messages are not.
            None => assert!(
                world.contains_resource::<Messages<StateTransitionEvent<S>>>(),
                "there is no state to wait for; call `app.init_state::<{}>()`",
                type_name::<S>()
            ),
        }
        Step::Yielded(Wait::NextFrame)
    }
}
