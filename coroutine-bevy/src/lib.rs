//! Unity-style coroutines and tweens for Bevy.
//!
//! Add [`CoroutinePlugin`], write coroutines whose context is `Frame<'_, World>`, and start them
//! through [`Commands`](CoroutineCommands) or as a [`Script`]. Generated
//! code names `coroutine_core`, so depend on that crate too.
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin};
//! # use bevy_transform::prelude::*;
//! use coroutine_bevy::prelude::*;
//!
//! #[co::coroutine]
//! fn drift(#[context] cx: &mut Frame<'_, World>, ship: Entity) -> Option<()> {
//!     loop {
//!         let mut transform = cx.world.get_mut::<Transform>(ship)?;
//!         transform.translation.x += cx.time.delta_secs();
//!         yield_!();
//!     }
//! }
//!
//! fn launch(mut commands: Commands) {
//!     commands.spawn((Transform::default(), Script::for_entity(drift)));
//! }
//!
//! App::new()
//!     .add_plugins((TimePlugin, CoroutinePlugin))
//!     .add_systems(Startup, launch)
//!     .update();
//! ```
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `state` | Waiting for a state, and pausing in one. |
//! | `asset` | Waiting for an asset, and tweens of one. |
//! | `gamepad` | Waiting for the buttons of gamepads. |
//! | `curve` | `EaseFunction` and Bevy's other curves as easings. |
//! | `color` | Those, and tweens of fields that are a `Color`. |
//! | `sprite`, `text` | Those, and tweens of the colour and alpha of sprites or of texts. |
//! | `ui` | Both, and tweens of the colour, position and size of nodes. |
//! | `reflect` | The list of runs as reflected data. |
//! | `serde` | Saving and loading. |

#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod app;
mod clock;
mod commands;
mod entity;
mod errors;
mod host;
mod memory;
mod no_drop;
#[cfg(feature = "serde")]
mod older;
mod owners;
mod params;
#[cfg(feature = "state")]
mod pause;
mod plugin;
#[cfg(feature = "reflect")]
mod run_list;
mod runs;
#[cfg(feature = "serde")]
mod save;
mod scope;
mod script;
mod tweens;
mod waits;

pub use app::CoroutineApp;
pub use commands::{CoroutineCommands, CoroutineEntityCommands};
pub use coroutine_core::scheduler::Ticket;
pub use entity::{EntityCoroutines, as_owner};
#[cfg(feature = "state")]
pub use owners::KEEP_PLAYING;
pub use params::{SystemCalls, SystemClosure};
pub use plugin::{CoroutinePlugin, CoroutineSystems, ScheduledCoroutinePlugin};
#[cfg(feature = "reflect")]
pub use run_list::{ListedRun, RunList, RunListPlugin};
pub use runs::Runs;
#[cfg(feature = "serde")]
pub use save::SaveCoroutines;
pub use scope::SchedulerScope;
pub use script::Script;
#[cfg(feature = "asset")]
pub use tweens::asset::{AssetField, do_asset};
#[cfg(feature = "curve")]
pub use tweens::curve::Sampled;
pub use tweens::lens::{ComponentField, FnLens, Lens, ResourceField};
pub use tweens::methods::{EntityTweens, do_resource};
#[cfg(feature = "ui")]
pub use tweens::node::NodeLength;
#[cfg(any(feature = "sprite", feature = "text"))]
pub use tweens::tint::{Opacity, Tint};
pub use tweens::value::FieldValue;
#[cfg(feature = "color")]
pub use tweens::value::{Mixing, MixingTween};
#[cfg(feature = "asset")]
pub use waits::asset::{WaitForAsset, wait_for_asset};
pub use waits::change::{
    WaitForChange, WaitForResourceChange, wait_for_change, wait_for_resource_change,
};
pub use waits::entity::{Despawned, WaitForComponent, WaitForDespawn, WaitForRemoval};
pub use waits::entity::{wait_for_component, wait_for_despawn, wait_for_removal};
pub use waits::inbox::{Inbox, Inboxes, Next};
pub use waits::listen::{Listen, MessageFilter, WaitForMessage};
pub use waits::listen::{wait_for_event, wait_for_event_on, wait_for_message};
pub use waits::press::{WaitForPress, WaitForRelease, wait_for_press, wait_for_release};
pub use waits::source::{Triggered, TriggeredOn, Written};
#[cfg(feature = "state")]
pub use waits::state::{WaitForState, wait_for_state};

/// What nearly every user of the crate needs, with the prelude of `coroutine_core`.
///
/// It has no name that Bevy's prelude has. Those are reached through `co`, as in `co::Ease`,
/// `co::Event` and `co::Handle`.
pub mod prelude {
    pub use coroutine_core::prelude::*;
    pub use coroutine_core::tween::TweenEnd;
    pub use coroutine_core::{
        Ending, Select, Winner, all, all_many, race, race_many, timeout, wait_for,
    };

    #[cfg(feature = "serde")]
    pub use crate::SaveCoroutines;
    pub use crate::{CoroutineApp, CoroutinePlugin, CoroutineSystems, SchedulerScope};
    pub use crate::{CoroutineCommands, CoroutineEntityCommands, Script, Ticket};
    pub use crate::{Despawned, wait_for_component, wait_for_despawn, wait_for_removal};
    pub use crate::{EntityCoroutines, Inboxes, SystemCalls, as_owner};
    pub use crate::{EntityTweens, Lens, do_resource};
    #[cfg(feature = "state")]
    pub use crate::{KEEP_PLAYING, wait_for_state};
    #[cfg(feature = "asset")]
    pub use crate::{do_asset, wait_for_asset};
    pub use crate::{wait_for_change, wait_for_release, wait_for_resource_change};
    pub use crate::{wait_for_event, wait_for_event_on, wait_for_message, wait_for_press};
}

#[cfg(all(doctest, feature = "serde", feature = "state", feature = "ui"))]
#[doc = include_str!("manual.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
