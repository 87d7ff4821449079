//! A tween carries out its commands in the order given, before it next moves.
//!
//! In the middle of a step it takes only those that stop it, since the others would move it from under
//! the callback that gave them.

use core::any::Any;

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::drive::LAST_MOMENT;
use super::plan::Speed;
use super::run::TweenEnd;
use super::timeline::{Heading, Motion, Phase, Progress, Retargeted, Timeline, Track, share};
use crate::scheduler::complain;
use crate::tween::index::Command;
use crate::tween::index::context::Context;

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// Carries out all commands that wait for it.
    pub(super) fn run_commands(&mut self, cx: &mut Context<'_, '_, K::World>) -> Progress {
        // A callback that one command fires may give the next, so this could go on for ever.
        for _ in 0..cx.frame.commands_for(cx.id) {
            if let Some(command) = cx.frame.next_command(cx.id, |_| true) {
                self.run_command(command, cx)?;
            }
        }
        Ok(())
    }

    /// Carries out those that cannot wait for the end of its step. None of them writes a value.
    #[inline]
    pub(super) fn run_urgent_commands(&mut self, cx: &mut Context<'_, '_, K::World>) {
        let is_urgent = |command: &Command| {
            matches!(
                command,
                Command::GiveUp(_) | Command::Kill | Command::Pause(_)
            )
        };
        while let Some(command) = cx.frame.next_command(cx.id, is_urgent) {
            _ = self.run_command(command, cx);
        }
    }

    fn run_command(&mut self, command: Command, cx: &mut Context<'_, '_, K::World>) -> Progress {
        self.leave_fast_path();
        match command {
            _ if self
                .plan()
                .ending
                .is_some_and(|end| end != TweenEnd::Replaced) => {}
            Command::GiveUp(place) => self.give_up(place, cx.frame.world),
            Command::Reassert => self.reassert(cx),
            Command::Kill => self.plan_mut().ending = Some(TweenEnd::Killed),
            Command::Pause(is_paused) => self.plan_mut().is_paused = is_paused,
            Command::Seek(goal) => {
                self.reclaim(cx);
                self.seek(goal, cx)?;
                self.fire_update(cx.frame);
            }
            Command::Complete if self.plan().ending.is_some() => {}
            Command::Complete if self.is_endless() => complain(format_args!(
                "an endless tween cannot complete; kill it instead"
            )),
            Command::Complete => {
                self.set_direction(false);
                self.play_to(LAST_MOMENT, cx)?;
            }
            Command::SetSpeed(factor) => {
                self.plan_mut().speed = Speed::new(factor).unwrap_or(Speed::NORMAL)
            }
            Command::SetDirection { is_backward } => {
                self.set_direction(is_backward);
                if is_backward || self.phase != Phase::Complete {
                    self.reclaim(cx);
                }
            }
            Command::Retarget {
                end,
                name,
                is_in_time,
            } => self.retarget(&*end, name, is_in_time, cx)?,
        }
        Ok(())
    }

    fn set_direction(&mut self, is_backward: bool) {
        if self.plan().is_backward != is_backward {
            self.plan_mut().is_backward = is_backward;
        }
    }

    fn retarget(
        &mut self,
        end: &dyn Any,
        name: &str,
        is_in_time: bool,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Progress {
        let (plan, length) = (self.plan(), self.track.length());
        let has_played = self.phase != Phase::Waiting && plan.runs > 0;
        let into_run = self.position().saturating_sub(self.run_start()).min(length);
        let heading = has_played.then(|| Heading {
            t: share(
                self.mirror(into_run),
                length,
                Motion::quiet(!plan.is_mirrored()),
            ),
            is_growing: plan.is_mirrored() == plan.is_backward,
            lap: plan.lap(),
            is_over: self.phase == Phase::Complete || plan.ending.is_some(),
            loops: plan.runs > 1,
            is_in_time,
        });
        let into_run = match self.track.retarget(end, heading, cx.frame.world)? {
            Retargeted::Restarted => {
                self.plan
                    .iter_mut()
                    .for_each(|plan| (plan.run, plan.forgotten) = (0, 0));
                None
            }
            // One that goes at a speed has another length now.
            Retargeted::Bent => Some(
                u128::from(into_run) * u128::from(self.track.length()) / u128::from(length.max(1)),
            ),
            Retargeted::Unchanged => return Ok(()),
            Retargeted::Refused(wanted) => {
                match wanted {
                    Some(wanted) => complain(format_args!(
                        "a tween of a `{wanted}` cannot be retargeted to a `{name}`"
                    )),
                    None => complain(format_args!(
                        "only a tween that moves one value to an end can be retargeted"
                    )),
                }
                return Ok(());
            }
        };
        self.set_direction(false);
        self.reclaim(cx);
        if has_played {
            self.halt_at(
                self.run_start()
                    .saturating_add(into_run.unwrap_or(0) as u64),
            );
            if into_run.is_none() {
                self.phase = Phase::Playing;
                self.show_run(self.position(), Motion::quiet(true), cx)?;
            }
        }
        Ok(())
    }
}
