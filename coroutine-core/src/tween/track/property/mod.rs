//! The track that moves one value from its start to its end, or lays an offset on it.

pub(crate) mod offset;
mod retarget;
#[cfg(feature = "serde")]
pub(crate) mod save;
mod settings;
pub(crate) mod way;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::any::{Any, type_name};
use core::mem;
use core::ops::Range;

use glam::Vec3;

use super::Found;
use super::pace::Pace;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Gone, Heading, Moment, Nanos, Progress, Retargeted, Role, Track, Written, share,
};
use crate::tween::curve::{Curve, Ease, Easing};
use crate::tween::index::context::{Conflicts, Context};
use crate::tween::index::losses::Losses;
use crate::tween::index::{OffsetAction, Side};
use crate::tween::targets::{Target, place::Place, place_of};
use crate::tween::value::blend::{Blend, Builtin};
use crate::tween::value::color::ColorSpace;
use offset::{Offset, Pattern};
use way::{Bend, Jump, Way};

/// What has yet to be done to `start` and `end` when the delay ends.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pending {
    read_start: bool,
    add_start_to_end: bool,
    swap: bool,
}

/// What few tweens need, kept apart so that the others stay small.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Extras<V, E> {
    /// Any curve but an [`Ease`].
    pub(crate) curve: Option<E>,
    pub(crate) color: Option<ColorSpace>,
    pub(crate) jump: Option<Jump<V>>,
    /// With this, `end` is a strength.
    pub(crate) offset: Option<Offset<V>>,
    /// Whether the target has yet to be asked for the end value.
    pub(crate) aims: bool,
    pub(crate) found: Found<V>,
    pub(crate) way: Way<V>,
    bend: Option<Bend<V>>,
    /// The run of an incremental tween that goes from `start` to `end`.
    first_run: u64,
}

/// The track of a [`Tween`](crate::Tween) that moves, punches or shakes the value of the target `T`.
///
/// `E` is other than the default only for a curve of your own, and `B` for a colour or a blend.
#[derive(Clone)]
pub struct Property<T: Target, E = Easing, B = Builtin> {
    pub(crate) target: T,
    pub(crate) start: T::Value,
    pub(crate) end: T::Value,
    pub(crate) pace: Pace,
    pub(crate) pending: Pending,
    pub(crate) ease: Ease,
    pub(crate) blend: B,
    pub(crate) extras: Option<Box<Extras<T::Value, E>>>,
}

impl<T: Target, E, B> Property<T, E, B> {
    pub(crate) fn extras(&mut self) -> &mut Extras<T::Value, E> {
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                curve: None,
                color: None,
                jump: None,
                offset: None,
                aims: false,
                found: Found::Unwanted,
                way: Way::Direct,
                bend: None,
                first_run: 0,
            })
        })
    }

    /// The same with other types of curve and blend.
    pub(crate) fn map<F, C>(
        self,
        curve: impl FnOnce(E) -> Option<F>,
        blend: impl FnOnce(B) -> C,
    ) -> Property<T, F, C> {
        let extras = self.extras.map(|extras| {
            Box::new(Extras {
                curve: extras.curve.and_then(curve),
                color: extras.color,
                jump: extras.jump,
                offset: extras.offset,
                aims: extras.aims,
                found: extras.found,
                way: extras.way,
                bend: extras.bend,
                first_run: extras.first_run,
            })
        });
        Property {
            target: self.target,
            start: self.start,
            end: self.end,
            pace: self.pace,
            pending: self.pending,
            ease: self.ease,
            blend: blend(self.blend),
            extras,
        }
    }

    fn offset(&self) -> Option<&Offset<T::Value>> {
        self.extras.as_ref()?.offset.as_ref()
    }

    fn jump(&self) -> Option<&Jump<T::Value>> {
        self.extras.as_ref()?.jump.as_ref()
    }

    /// Notes that the end value stands for these Euler angles.
    pub(crate) fn keep_angles(&mut self, degrees: Vec3) {
        if degrees.abs().cmpge(Vec3::splat(180.0)).any() {
            self.extras().way = Way::Angles(degrees);
        }
    }
}

impl<T: Target, E: Curve, B: Blend<T::Value>> Property<T, E, B> {
    /// Writes all of a value but the components that it has lost.
    fn write(&self, mut value: T::Value, losses: &Losses, world: &mut T::World) -> Written {
        if !losses.is_none() {
            let found = self.target.get(world).ok_or(Gone)?;
            let lost = losses.among(self.blend.components());
            lost.for_each(|index| self.blend.copy_component(&mut value, &found, index));
        }
        self.target.set_and_locate(world, value).ok_or(Gone)
    }

    fn begin_extras(&mut self, world: &mut T::World) {
        let Some(extras) = &mut self.extras else {
            return;
        };
        if let Found::Unread = extras.found {
            extras.found = self.target.get(world).map_or(Found::Unwanted, Found::Value);
        }
        if mem::take(&mut extras.aims)
            && let Some(end) = self.target.aim(world)
        {
            self.end = end;
        }
        if let Way::Angles(degrees) = extras.way {
            let is_reversed = self.pending.swap;
            extras.way = match self.pending.add_start_to_end {
                true => Way::Turn {
                    degrees,
                    is_reversed,
                },
                false => Way::Direct,
            };
        }
    }
}

impl<T, E, B> Track for Property<T, E, B>
where
    T: Target + 'static,
    E: Curve + 'static,
    B: Blend<T::Value> + 'static,
{
    type World = T::World;

    fn summary(&self) -> String {
        let kind = match self.offset().map(|offset| offset.pattern) {
            Some(Pattern::Punch { .. }) => "punch",
            Some(_) => "shake",
            None if self.spring().is_some() => "spring",
            None if self.jump().is_some() => "jump",
            None => "move",
        };
        format!("{kind} of {}", self.label())
    }

    #[inline]
    fn length(&self) -> Nanos {
        self.pace.length
    }

    fn is_endless(&self) -> bool {
        self.pace.is_endless()
    }

    fn scale_time(&mut self, speed: Speed) {
        self.pace.scale_time(speed);
    }

    #[inline]
    fn role(&self) -> Option<Role> {
        Some(self.offset().map_or(Role::Moves, |_| Role::Adds))
    }

    fn label(&self) -> &'static str {
        self.target.label()
    }

    fn components(&self) -> usize {
        self.blend.components()
    }

    fn visit_places(&self, world: &mut T::World, visit: &mut dyn FnMut(Place, Range<usize>)) {
        place_of(&self.target, world).inspect(|&place| visit(place, 0..self.components()));
    }

    fn read_velocity(
        &mut self,
        conflicts: &Conflicts<'_>,
        cx: &mut Context<'_, '_, T::World>,
    ) -> bool {
        let sets_out_from_there = self.pending.read_start && !self.pending.swap;
        let is_wanted =
            sets_out_from_there && self.spring().is_some() && matches!(self.way(), Way::Direct);
        if is_wanted
            && let [Some(before), Some(after)] = [Side::Before, Side::After].map(|side| {
                cx.peek(conflicts, side);
                self.target.get(cx.frame.world)
            })
        {
            self.extras().way = Way::Carried([before, after]);
        }
        is_wanted
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        self.target.expect(world);
        if self.offset().is_some() {
            return Ok(());
        }
        let is_first_time = self.pending.read_start;
        if is_first_time {
            self.start = self.target.get(world).ok_or(Gone)?;
        }
        self.begin_extras(world);
        let pending = mem::take(&mut self.pending);
        if pending.add_start_to_end
            && let Some(offsets) = self.offsets()
        {
            self.end = offsets.add(&self.start, &self.end, 1.0);
        }
        if pending.swap {
            mem::swap(&mut self.start, &mut self.end);
        }
        if self.pace.is_unmeasured() {
            self.measure();
        }
        if is_first_time {
            self.validate_velocity();
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.offset().is_some() || !self.pending.read_start && !self.pace.is_unmeasured()
    }

    fn become_step(&mut self) {
        if !self.pending.read_start || self.pending.swap {
            self.extras().found = Found::Unread;
        }
    }

    fn undo_jumps(&mut self, losses: &Losses, world: &mut T::World) -> Progress {
        let found = match self.extras.as_ref().map(|extras| &extras.found) {
            _ if self.offset().is_some() => return Ok(()),
            Some(Found::Value(found)) => found,
            _ if self.has_begun() => &self.start,
            _ => return Ok(()),
        };
        self.write(found.clone(), losses, world).map(drop)
    }

    fn has_fast_path(&self) -> bool {
        self.extras.as_ref().is_none_or(|extras| {
            matches!(extras.way, Way::Direct) && extras.offset.is_none() && extras.bend.is_none()
        })
    }

    #[inline(always)]
    fn show_inside(&mut self, t: f32, world: &mut T::World) -> Written {
        match self.plainly_inside(t) {
            Some(value) => self.target.set_and_locate(world, value).ok_or(Gone),
            None => self.write_inside(t, world).ok_or(Gone),
        }
    }

    #[inline(always)]
    fn show_plainly(&mut self, t: f32, world: &mut T::World) -> Option<usize> {
        let value = self.ease.is_cheap().then(|| self.plainly_inside(t))??;
        self.target.set_and_locate(world, value)
    }

    fn show(&mut self, moment: Moment<'_>, cx: &mut Context<'_, '_, T::World>) -> Written {
        let t = share(moment.at, self.pace.length, moment.motion);
        let Some(offset) = self
            .extras
            .as_mut()
            .and_then(|extras| extras.offset.as_mut())
        else {
            return self.write(self.value(t, moment.lap), moment.losses, cx.frame.world);
        };
        if !moment.motion.is_peek {
            offset.shown = t;
            if t >= 1.0 {
                cx.end_offset();
            }
        }
        self.target.get(cx.frame.world).map(|_| 0).ok_or(Gone)
    }

    fn draw(&mut self, act: OffsetAction, world: &mut T::World) {
        let (Some(extras), Some(offsets)) = (&mut self.extras, self.blend.offsets()) else {
            return;
        };
        let Some(offset) = &mut extras.offset else {
            return;
        };
        let value = match act {
            OffsetAction::Save => {
                let is_seen = 0.0 < offset.shown && offset.shown < 1.0;
                offset.bare = is_seen.then(|| self.target.get(world)).flatten();
                None
            }
            OffsetAction::Apply => (offset.bare.as_ref().and_then(|_| self.target.get(world)))
                .map(|found| offset.displaced(&found, &self.end, 1.0, &offsets)),
            OffsetAction::NoteDrawn => {
                offset.drawn = offset.bare.as_ref().and_then(|_| self.target.get(world));
                None
            }
            OffsetAction::KeepWrites => {
                return offset.keep_writes(self.target.get(world), &self.blend);
            }
            OffsetAction::Restore => offset.bare.take(),
            #[cfg(feature = "serde")]
            OffsetAction::RemoveSaved => (offset.stuck.take()).and_then(|stuck| {
                let displace = |value: &_, sign| offset.displaced(value, &self.end, sign, &offsets);
                Some(stuck.bare(self.target.get(world)?, displace, &self.blend))
            }),
        };
        value.and_then(|value| self.target.set(world, value));
    }

    fn retarget(
        &mut self,
        end: &dyn Any,
        heading: Option<Heading>,
        world: &mut T::World,
    ) -> Result<Retargeted, Gone> {
        if self.offset().is_some() {
            return Ok(Retargeted::Refused(None));
        }
        if let (Some(own), Some(point)) = (self.target.point_mut(), retarget::convert(end)) {
            *own = point;
            let end = self.target.aim(world).ok_or(Gone)?;
            let retargeted = self.retarget_to(end, heading, world);
            // It aims from where it is when its delay ends.
            self.extras().aims = !self.has_begun();
            return retargeted;
        }
        match retarget::convert(end) {
            Some(end) => self.retarget_to(end, heading, world),
            None => Ok(Retargeted::Refused(Some(type_name::<T::Value>()))),
        }
    }
}
