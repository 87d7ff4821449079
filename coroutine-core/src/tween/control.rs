//! Tweens are controlled by choosing some, and then giving each the same command.
//!
//! One that was started itself is paused and killed as the run that it is. One inside another instruction
//! takes those as commands too, and leaves its run going.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, type_name};
use core::fmt;
use core::time::Duration;

use super::clock::plan::Speed;
use super::index::{Command, Id};
use super::targets::{place::Place, place_of};
use super::{Target, TransformId};
use crate::scheduler::{IntoSelect, complain};
use crate::{Frame, Handle, Seconds, Select};

/// What [`Frame::tweens_of`] takes. `Kind` only tells the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` names nothing in the world `{W}`",
    note = "give a `TransformId`, or a `Target` such as `Field::new(|game: &mut Game| Some(&mut game.x))`"
)]
pub trait Subject<W, Kind> {
    fn locate(&self, world: &mut W) -> Vec<Place>;
}

pub enum ByTarget {}
pub struct ById<Marker>(Marker);

impl<T: Target> Subject<T::World, ByTarget> for T {
    fn locate(&self, world: &mut T::World) -> Vec<Place> {
        place_of(self, world).into_iter().collect()
    }
}

impl<T: TransformId<Marker>, Marker> Subject<T::World, ById<Marker>> for T {
    fn locate(&self, world: &mut T::World) -> Vec<Place> {
        let places = self.__places(world).into_iter().flatten();
        let identity = self.identity();
        let whole = identity.map(|_| Place::WHOLE.owned_by(identity));
        places.chain(whole).collect()
    }
}

impl<'a, W> Frame<'a, W> {
    /// The tweens of the runs with this handle, name, tag or owner: those that were started themselves,
    /// and those that a coroutine or a combinator is running.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use coroutine_core::prelude::*;
    /// let (mut x, mut scheduler) = (0.0_f32, Scheduler::new());
    /// let mut cx = scheduler.frame(&mut x);
    /// let slide = Tween::field(|x: &mut f32| Some(x), 10.0, Duration::from_secs(4));
    /// cx.prepare(slide).name("slide").start();
    ///
    /// cx.tweens("slide").seek(Duration::from_secs(1));
    /// assert_eq!(*cx.world, 2.5);
    /// ```
    pub fn tweens<'s, M>(&mut self, runs: impl IntoSelect<'s, M>) -> Tweens<'_, 'a, W> {
        self.catch_up();
        let runs = self.select(runs).into_iter();
        let chosen = Vec::from_iter(runs.flat_map(|run| self.tweens_in(run)));
        let own_run = |&id: &Id| self.tween_index().get(id).filter(|entry| entry.is_run)?.run;
        let runs = chosen.iter().filter_map(own_run).collect();
        Tweens {
            cx: self,
            chosen,
            runs,
        }
    }

    /// The tweens on a transform, given its id, or on one value, given its [`Target`]. Given the
    /// [`Field`](super::Field) of a whole object, they are those on any field that lies within it.
    ///
    /// A sequence or batch is found if any of its values is. One made by `Tween::setter` is not. A search
    /// looks only at the tweens and steps on its value.
    ///
    /// ```
    /// # use coroutine_core::prelude::*;
    /// use coroutine_core::tween::{Scale, Transform, TransformMut};
    ///
    /// #[derive(Clone, Copy)]
    /// struct Ship(usize);
    /// # impl TransformId for Ship {
    /// #     type World = [Transform; 2];
    /// #     fn transform<'w>(&self, ships: &'w mut Self::World) -> Option<TransformMut<'w>> {
    /// #         ships.get_mut(self.0).map(Into::into)
    /// #     }
    /// # }
    /// # let (mut ships, mut scheduler) = ([Transform::IDENTITY; 2], Scheduler::new());
    /// # let mut cx = scheduler.frame(&mut ships);
    ///
    /// for ship in [Ship(0), Ship(1)] {
    ///     cx.start(ship.do_translate([1.0, 2.0, 3.0], 1));
    ///     cx.start(ship.do_scale([2.0; 3], 1));
    /// }
    /// assert_eq!(cx.tweens_of(Ship(0)).kill(), 2);
    /// assert_eq!(cx.tweens_of(Scale::of(Ship(1))).kill(), 1);
    /// ```
    #[doc(alias = "DOKill", alias = "IsTweening", alias = "TweensByTarget")]
    pub fn tweens_of<Kind>(&mut self, subject: impl Subject<W, Kind>) -> Tweens<'_, 'a, W> {
        self.catch_up();
        let places = subject.locate(self.world);
        if places.iter().any(Place::is_unknown) {
            complain(format_args!(
                "the tweens on a value cannot be found, since its `Target` has neither an `identity` \
                 nor a `place`"
            ));
        }
        let chosen = self.tweens_on(&places, None);
        let runs = self.runs_of(&chosen);
        Tweens {
            cx: self,
            chosen,
            runs,
        }
    }

    /// Every tween, and nothing else.
    #[doc(
        alias = "PauseAll",
        alias = "PlayAll",
        alias = "KillAll",
        alias = "CompleteAll"
    )]
    pub fn all_tweens(&mut self) -> Tweens<'_, 'a, W> {
        self.tweens(Select::All)
    }
}

/// Some tweens, chosen by [`Frame::tweens`], [`Frame::tweens_of`] or [`Frame::all_tweens`].
///
/// Each action goes through them in start order, and returns how many it reached. It takes effect
/// before it returns, also on a paused tween. From a tween's own callback, pausing and killing
/// take effect when the callback returns, and the others at the end of the tween's step.
///
/// An action on a tween inside a coroutine or a combinator is on that tween alone. If it ends the tween,
/// the `yield_from!` returns in the run's next step.
#[must_use = "choosing tweens does nothing to them"]
pub struct Tweens<'c, 'a, W> {
    cx: &'c mut Frame<'a, W>,
    chosen: Vec<Id>,
    runs: Vec<Handle>,
}

impl<W> Tweens<'_, '_, W> {
    /// Gives each tween the command, unless it is a run and there is a way to `control` one.
    ///
    /// It skips a tween that has ended since it was chosen, as one's callback may end another.
    fn act(
        &mut self,
        command: Command,
        control: Option<fn(&mut Frame<'_, W>, Handle) -> usize>,
    ) -> usize {
        let (mut reached, mut told) = (0, None);
        for &id in &self.chosen {
            // Delivery takes a walk through the run, so all its tweens get their commands first.
            let run = self.cx.tween_index().get(id).and_then(|entry| entry.run);
            told.take_if(|told| Some(*told) != run)
                .inspect(|&told| self.cx.deliver_commands(told));
            let Some(entry) = self.cx.live_entry(id) else {
                continue;
            };
            reached += 1;
            if let (true, Some(run), Some(control)) = (entry.is_run, run, control) {
                control(self.cx, run);
            } else {
                self.cx.push_command(id, command.clone());
                told = run;
            }
        }
        told.inspect(|&told| self.cx.deliver_commands(told));
        reached
    }

    fn command(&mut self, command: Command) -> usize {
        self.act(command, None)
    }

    fn go_to_start(&mut self) {
        self.command(Command::SetDirection { is_backward: false });
        self.seek(Duration::ZERO);
    }

    /// How many were chosen.
    #[must_use]
    pub fn len(&self) -> usize {
        self.chosen.len()
    }

    /// Whether none was.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.chosen.is_empty()
    }

    /// The handles of those that were started themselves, in start order. After
    /// [`tweens_of`](Frame::tweens_of), also those of the runs that move the value with a tween inside.
    #[must_use]
    pub fn handles(&self) -> &[Handle] {
        &self.runs
    }

    /// Whether some were chosen, and all of them have come to an end and are being kept by
    /// [`auto_kill(false)`](super::Tween::auto_kill).
    #[must_use]
    #[doc(alias = "IsComplete")]
    pub fn is_complete(&self) -> bool {
        !self.is_empty()
            && self.runs.len() == self.len()
            && self.runs.iter().all(|&run| self.cx.is_idle(run))
    }

    /// Pauses them.
    pub fn pause(&mut self) -> usize {
        self.act(Command::Pause(true), Some(|cx, run| cx.pause(run)))
    }

    /// Ends their pause, as [`Frame::resume`] does.
    #[doc(alias = "resume")]
    pub fn play(&mut self) -> usize {
        self.act(Command::Pause(false), Some(|cx, run| cx.resume(run)))
    }

    /// Plays them towards their starts, from where they are, and ends their pause.
    ///
    /// At its start, not counting the delay, a tween ends with
    /// [`TweenEnd::Rewound`](super::TweenEnd::Rewound), or is kept if it has `auto_kill(false)`.
    /// On the way, `on_update` and a sequence's `call`s fire.
    #[doc(alias = "PlayBackwards", alias = "reverse")]
    pub fn play_backwards(&mut self) -> usize {
        self.command(Command::SetDirection { is_backward: true });
        self.play()
    }

    /// Plays them towards their ends again, from where they are, and ends their pause.
    #[doc(alias = "PlayForward")]
    pub fn play_forwards(&mut self) -> usize {
        self.command(Command::SetDirection { is_backward: false });
        self.play()
    }

    /// Gives them a new end value. Each plays again from where its value is now, without its delay
    /// or `on_start`, and a [spring](super::Tween::spring) keeps its velocity. A tween that loops or
    /// jumps keeps its time instead, as with [`retarget_in_time`](Self::retarget_in_time).
    ///
    /// The end that a tween has already changes nothing, unless it has completed and its value has left that
    /// end. So this can be called in every frame.
    ///
    /// `end` must be of the tween's type, except that a literal serves for any number, and an
    /// array for a vector or for Euler angles. For `do_look_at` it is a point, and for a rotation one
    /// number is degrees about z. Otherwise, or if the tween has no one end value, as
    /// a sequence, a path or a punch has not, it logs an error and goes on.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use coroutine_core::prelude::*;
    /// let (mut bar, mut scheduler) = (0.0, Scheduler::new());
    /// let fill = scheduler.start(&mut bar, Tween::field(|bar: &mut f32| Some(bar), 4.0, 1));
    /// scheduler.tick(&mut bar, Duration::from_millis(500));
    /// scheduler.frame(&mut bar).tweens(fill).retarget(10.0);
    /// scheduler.tick(&mut bar, Duration::from_millis(500));
    /// assert_eq!(bar, 6.0);
    /// ```
    #[doc(alias = "ChangeEndValue")]
    pub fn retarget<V: Any>(&mut self, end: V) -> usize {
        self.retarget_to(end, false)
    }

    /// Like [`retarget`](Self::retarget), but each gets to the new end when its run would have ended
    /// anyway. Called in every frame, it follows a moving goal and arrives on time.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use coroutine_core::prelude::*;
    /// let (mut coin, mut scheduler) = (0.0, Scheduler::new());
    /// let flight = scheduler.start(&mut coin, Tween::field(|coin: &mut f32| Some(coin), 4.0, 1));
    /// for purse in [5.0, 6.0, 7.0, 8.0] {
    ///     scheduler.frame(&mut coin).tweens(flight).retarget_in_time(purse);
    ///     scheduler.tick(&mut coin, Duration::from_millis(250));
    /// }
    /// assert_eq!((coin, scheduler.len()), (8.0, 0));
    /// ```
    pub fn retarget_in_time<V: Any>(&mut self, end: V) -> usize {
        self.retarget_to(end, true)
    }

    fn retarget_to<V: Any>(&mut self, end: V, is_in_time: bool) -> usize {
        let (end, name) = (Rc::new(end), type_name::<V>());
        self.command(Command::Retarget {
            end,
            name,
            is_in_time,
        })
    }

    /// Ends them where they are, as [`Frame::terminate`] does.
    #[doc(alias = "terminate")]
    pub fn kill(&mut self) -> usize {
        self.act(Command::Kill, Some(|cx, run| cx.terminate(run)))
    }

    /// Plays them to their ends now, firing every callback on the way, as one long frame would.
    ///
    /// An endless tween has no end: it logs an error and goes on.
    pub fn complete(&mut self) -> usize {
        self.command(Command::Complete)
    }

    /// Moves them to this time since their start, delay and loops included, and writes the values.
    ///
    /// No callback but `on_update` fires, and those later than `time` are still to come. A tween
    /// that is moved to its end completes in its next frame, so a paused one can be scrubbed there
    /// and back.
    #[doc(alias = "Goto")]
    pub fn seek(&mut self, time: impl Seconds) -> usize {
        self.command(Command::Seek(time.nanos()))
    }

    /// Moves them back to their start values, and pauses them.
    pub fn rewind(&mut self) -> usize {
        self.go_to_start();
        self.pause()
    }

    /// Plays them again, delay included, from the start values that they read the first time.
    pub fn restart(&mut self) -> usize {
        self.go_to_start();
        self.play()
    }

    /// Changes their [speed](super::Tween::speed). A factor that is negative or not finite logs an
    /// error, and reaches none.
    pub fn set_speed(&mut self, factor: f32) -> usize {
        match Speed::new(factor) {
            Ok(_) => self.command(Command::SetSpeed(factor)),
            Err(error) => {
                complain(format_args!("{error}"));
                0
            }
        }
    }
}

impl<W> fmt::Debug for Tweens<'_, '_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tweens").field(&self.runs).finish()
    }
}
