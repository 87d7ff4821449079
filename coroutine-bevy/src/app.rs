//! Settings of the plugin, as methods of `App`.

use bevy_app::App;
#[cfg(feature = "serde")]
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "serde")]
use coroutine_core::{Registry, save::Constructor, scheduler::Startable};

use crate::params::state::States;

/// What an [`App`] gains. These may be called before or after the plugin is added.
pub trait CoroutineApp {
    /// Promises that a `SystemParam` of the game's own has no `Local` in it.
    ///
    /// Bevy does not show that. So without this, a coroutine that has passed one to
    /// [`system`](crate::SystemCalls::system) is refused by snapshots and saves.
    fn declare_stateless_param<P: SystemParam>(&mut self) -> &mut Self;

    /// Pauses every run when the app enters this state, and resumes them when it leaves.
    ///
    /// Runs that are started in the meantime play, those of `OnEnter` included, and so do those
    /// with the tag [`KEEP_PLAYING`](crate::KEEP_PLAYING). The game's own pauses are apart
    /// from this one. Going from one such state to another does nothing.
    #[cfg(feature = "state")]
    fn pause_coroutines_in(&mut self, state: impl bevy_state::state::States) -> &mut Self;

    /// Lets [saves](crate::SaveCoroutines) hold what `constructor` returns, under `name`.
    ///
    /// This is [`Registry::add_serde`](coroutine_core::Registry::add_serde) on the world's non-send
    /// `Registry<World>`, which is also the place for migrations.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    #[cfg(feature = "serde")]
    fn register_coroutine<Arguments, I>(
        &mut self,
        name: &'static str,
        constructor: impl Constructor<Arguments, Instruction = I>,
    ) -> &mut Self
    where
        I: Startable<World> + serde::Serialize + serde::de::DeserializeOwned;
}

impl CoroutineApp for App {
    fn declare_stateless_param<P: SystemParam>(&mut self) -> &mut Self {
        States::declare_stateless::<P>(self.world_mut());
        self
    }

    #[cfg(feature = "state")]
    fn pause_coroutines_in(&mut self, state: impl bevy_state::state::States) -> &mut Self {
        crate::pause::pause_in(self, state);
        self
    }

    #[cfg(feature = "serde")]
    #[track_caller]
    fn register_coroutine<Arguments, I>(
        &mut self,
        name: &'static str,
        constructor: impl Constructor<Arguments, Instruction = I>,
    ) -> &mut Self
    where
        I: Startable<World> + serde::Serialize + serde::de::DeserializeOwned,
    {
        let world = self.init_non_send::<Registry<World>>().world_mut();
        let mut registry = world.non_send_mut::<Registry<World>>();
        registry.add_serde(name, constructor);
        self
    }
}
