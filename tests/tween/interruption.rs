//! Finding tweens by what they move, and reversing them.

use coroutine_core::prelude::*;
use coroutine_core::tween::{
    Field, Place, Scale, Target, TargetExt, Transform, TransformMut, Translation, TweenEnd,
};
use coroutine_core::{Ease, Mark};

use crate::stage::{Game, Stage, X, errors_of, ms, say, say_x, to};

#[derive(Clone, Default)]
struct Fleet {
    ships: [Transform; 2],
    glow: [f32; 2],
}

/// An id, with an identity if `KNOWN`.
#[derive(Clone, Copy)]
struct Ship<const KNOWN: bool>(usize);

impl<const KNOWN: bool> TransformId for Ship<KNOWN> {
    type World = Fleet;

    fn transform<'w>(&self, fleet: &'w mut Fleet) -> Option<TransformMut<'w>> {
        fleet.ships.get_mut(self.0).map(Into::into)
    }

    fn identity(&self) -> Option<Mark> {
        KNOWN.then(|| Mark::of(&self.0))
    }
}

/// Another value of a ship.
struct Glow(usize);

impl Target for Glow {
    type World = Fleet;
    type Value = f32;

    fn get(&self, fleet: &mut Fleet) -> Option<f32> {
        Some(fleet.glow[self.0])
    }

    fn set(&self, fleet: &mut Fleet, glow: f32) -> Option<()> {
        fleet.glow[self.0] = glow;
        Some(())
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(&self.0))
    }

    fn place(&self, fleet: &mut Fleet) -> Option<Place> {
        Some(Place::of(&fleet.glow[self.0]))
    }
}

fn finds_by_id_part_and_field<const KNOWN: bool>() {
    let (mut fleet, mut scheduler) = (Fleet::default(), Scheduler::new());
    let mut cx = scheduler.frame(&mut fleet);
    let (ship, other) = (Ship::<KNOWN>(0), Ship::<KNOWN>(1));
    let rise = cx.start(Tween::target(Translation::of(ship).y(), 1.0, 1));
    let grow = cx.start(ship.do_scale([2.0; 3], 1).delay(5));
    let stranger = cx.start(other.do_scale([2.0; 3], 1));
    let x = Tween::field(
        |fleet: &mut Fleet| Some(&mut fleet.ships[0].translation.x),
        1.0,
        1,
    );
    let slide = cx.start(x);
    let both = Sequence::new().then(other.do_rotate_2d(9.0, 1));
    let both = cx.start(both.then(ship.do_scale([1.0; 3], 1).punch(2)));

    assert_eq!(cx.tweens_of(ship).handles(), [rise, grow, slide, both]);
    assert_eq!(cx.tweens_of(other).handles(), [stranger, both]);
    assert_eq!(cx.tweens_of(Scale::of(ship)).handles(), [grow, both]);
    assert_eq!(cx.tweens_of(Translation::of(ship).x()).handles(), [slide]);
    let whole = Field::new(|fleet: &mut Fleet| Some(&mut fleet.ships[0].translation));
    assert_eq!(cx.tweens_of(whole).kill(), 2);
    assert_eq!(cx.all_tweens().handles(), [grow, stranger, both]);
    assert_eq!(cx.tweens_of(Ship::<KNOWN>(7)).kill(), 0);
}

#[test]
fn tweens_are_found_by_their_id_their_part_and_their_field() {
    finds_by_id_part_and_field::<false>();
    finds_by_id_part_and_field::<true>();
}

#[test]
fn an_identity_gathers_the_values_of_one_object_and_places_tell_them_apart() {
    let (mut fleet, mut scheduler) = (Fleet::default(), Scheduler::new());
    let mut cx = scheduler.frame(&mut fleet);
    let glow = cx.start(Tween::target(Glow(0), 1.0, 1));
    let grow = cx.start(Ship::<true>(0).do_scale([2.0; 3], 1));
    cx.start(Tween::target(Glow(1), 1.0, 1));
    assert_eq!(cx.tweens_of(Ship::<true>(0)).handles(), [glow, grow]);
    assert_eq!(cx.tweens_of(Glow(0)).handles(), [glow]);
}

#[test]
fn a_target_that_cannot_be_compared_says_so() {
    struct Nameless;

    impl Target for Nameless {
        type World = Game;
        type Value = f32;

        fn get(&self, game: &mut Game) -> Option<f32> {
            X.get(game)
        }

        fn set(&self, game: &mut Game, value: f32) -> Option<()> {
            X.set(game, value)
        }
    }

    let errors = errors_of(|| {
        let (mut stage, _) = Stage::playing(Tween::target(Nameless, 1.0, 1));
        stage.cx().start(Tween::target(Nameless, 2.0, 1));
        assert_eq!(stage.cx().tweens_of(Nameless).kill(), 0);
    });
    assert_eq!(errors.len(), 2);
    assert!(errors[0].contains("`Nameless` has neither an `identity` nor a `place`"));
}

#[test]
fn playing_backwards_retraces_the_way_and_ends_at_the_start() {
    let steps = Sequence::new()
        .then(to(X, 4.0, 200).ease(Ease::InQuad))
        .call(say_x("call"))
        .then(to(X, 8.0, 100).repeat(2).on_complete(say("step done")))
        .on_complete(say("done"));
    let mut stage = Stage::new();
    let task = stage.cx().start_task(steps.delay(ms(50)));
    assert_eq!(stage.trace(100), [0.25, 2.25, 6.0, 6.0]);
    stage.cx().all_tweens().play_backwards();
    assert_eq!(stage.trace(100), [6.0, 2.25, 0.25, 0.0]);
    assert_eq!(task.take_output(), Some(TweenEnd::Rewound));
    assert_eq!(stage.game.log, ["call 4", "call 4"]);
}

#[test]
fn a_kept_tween_goes_to_and_fro_as_a_hover_does() {
    let (mut stage, hover) = Stage::playing(to(X, 4.0, 200).auto_kill(false));
    for _ in 0..2 {
        assert_eq!(stage.trace(100), [2.0, 4.0, 4.0]);
        stage.cx().tweens(hover).play_backwards();
        assert_eq!(stage.trace(100), [2.0, 0.0, 0.0]);
        stage.cx().tweens(hover).play_forwards();
    }
}

#[test]
fn on_update_sees_each_frames_value_once_and_comes_before_on_complete() {
    let tween = || {
        to(X, 4.0, 200)
            .on_update(say_x("at"))
            .on_complete(say("done"))
    };
    let (mut alone, _) = Stage::playing(tween());
    let (mut nested, _) = Stage::playing(Sequence::new().then(tween()).interval(1));
    for stage in [&mut alone, &mut nested] {
        stage.trace::<4>(100);
        assert_eq!(stage.game.log, ["at 0", "at 2", "at 4", "done"]);
    }
}
