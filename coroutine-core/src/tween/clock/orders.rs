//! What a tween on a scheduler can be told to do.

use alloc::rc::Rc;
use core::any::Any;

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::drive::LAST_MOMENT;
use super::plan::Speed;
use super::timeline::{Motion, Nanos, Phase, Progress, Retargeted, Timeline, Track};
use crate::Frame;
use crate::scheduler::complain;

#[derive(Clone)]
pub(crate) enum Order {
    Seek(Nanos),
    Complete,
    SetSpeed(Speed),
    Head { is_backward: bool },
    Retarget(Rc<dyn Any>, &'static str),
}

impl<K: Track + 'static, C: Callbacks<K::World>> Tween<K, C> {
    pub(super) fn obey(&mut self, order: &Order, cx: &mut Frame<'_, K::World>) -> Progress {
        match *order {
            Order::Seek(goal) => {
                self.seek(goal, cx)?;
                self.fire_update(cx);
            }
            Order::Complete if self.is_endless() => complain(format_args!(
                "an endless tween cannot complete; kill it instead"
            )),
            Order::Complete => {
                self.head(false);
                self.play_to(LAST_MOMENT, cx)?;
            }
            Order::SetSpeed(speed) => self.plan_mut().speed = speed,
            Order::Head { is_backward } => self.head(is_backward),
            Order::Retarget(ref end, name) => {
                self.on_bare_values(cx, |tween, world| tween.retarget(&**end, name, world))?;
            }
        }
        Ok(())
    }

    fn head(&mut self, is_backward: bool) {
        if self.plan().is_backward != is_backward {
            self.plan_mut().is_backward = is_backward;
        }
    }

    fn retarget(&mut self, end: &dyn Any, name: &str, world: &mut K::World) -> Progress {
        let plan = self.plan();
        let has_played = self.phase != Phase::Waiting && plan.runs > 0;
        let is_growing = plan.is_mirrored() == plan.is_backward;
        let heading = has_played.then(|| (self.track_share(self.position()), is_growing));
        match self.track.retarget(end, heading, world)? {
            Retargeted::Unchanged => {}
            Retargeted::Changed => {
                self.head(false);
                if has_played {
                    if let Some(plan) = &mut self.plan {
                        plan.run = 0;
                    }
                    self.phase = Phase::Playing;
                    self.halt_at(self.plan().delay);
                    self.show_run(self.position(), Motion::quiet(true), world)?;
                }
            }
            Retargeted::Refused(Some(wanted)) => complain(format_args!(
                "a tween of a `{wanted}` cannot be retargeted to a `{name}`"
            )),
            Retargeted::Refused(None) => complain(format_args!(
                "only a tween that moves one value to an end can be retargeted"
            )),
        }
        Ok(())
    }
}
