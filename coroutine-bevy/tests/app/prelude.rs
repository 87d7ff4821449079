//! Two globs that have one name make it an error to use that name.

#![allow(unused_imports)]

mod both {
    pub use bevy_app::prelude::*;
    pub use bevy_asset::prelude::*;
    pub use bevy_color::prelude::*;
    pub use bevy_curve::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_input::prelude::*;
    pub use bevy_reflect::prelude::*;
    pub use bevy_sprite::prelude::*;
    pub use bevy_state::prelude::*;
    pub use bevy_text::prelude::*;
    pub use bevy_time::prelude::*;
    pub use bevy_transform::prelude::*;
    pub use bevy_ui::prelude::*;
    pub use coroutine_bevy::prelude::*;
}

use both::{Despawned, Ending, Frame, Lens, Scheduler, Select, Sequence, Step, Ticket, Tween};
use both::{Ease, Event, Handle, Time, Transform};
use both::{TweenEnd, Wait, Winner, all, all_many, race, race_many, timeout, wait_for};
