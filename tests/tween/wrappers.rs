//! The wrapper that the docs of `Instruction` show must change nothing about what it wraps.

use std::fmt;

use coroutine_core::inspect::Location;
use coroutine_core::prelude::*;
use coroutine_core::scheduler::Startable;
use coroutine_core::{Handle, all, race};

use crate::stage::{Game, Stage, X, Y, errors_of, say, to};

struct Wrapper<I>(I);

macro_rules! pass_on {
    ($($method:ident)*) => {$(
        fn $method(&mut self, cx: &mut Cx) {
            self.0.$method(cx);
        }
    )*};
}

impl<Cx, I: Instruction<Cx>> Instruction<Cx> for Wrapper<I> {
    type Yield = I::Yield;
    type Output = I::Output;

    fn step(&mut self, cx: &mut Cx) -> Step<I::Yield, I::Output> {
        self.0.step(cx)
    }

    pass_on!(on_started on_paused on_resumed on_terminated on_done relay);

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        self.0.inspect(visit);
    }

    fn describe_error(&self, output: &I::Output, text: &mut dyn fmt::Write) -> fmt::Result {
        self.0.describe_error(output, text)
    }
}

fn clean_up(cx: &mut Frame<'_, Game>, name: &'static str) {
    cx.finally(move |cx, ending| cx.world.log.push(format!("{name} {ending:?}")));
}

#[co::coroutine]
fn slide(#[context] cx: &mut Frame<'_, Game>) {
    clean_up(cx, "slide");
    cx.start_child(to(Y, 90.0, 9000).on_kill(say(String::from("y ends"))));
    yield_from!(to(X, 4.0, 250).on_kill(say("x ends")));
    yield_from!(all(to(X, 8.0, 300), to(X, 1.0, 300).punch(1)));
}

#[co::coroutine]
fn scene(#[context] cx: &mut Frame<'_, Game>) -> Result<(), &'static str> {
    clean_up(cx, "scene");
    yield_from!(slide());
    cx.world.log.push("slid".into());
    yield_from!(race(Wait::seconds(0.25), slide()));
    Err("out of lines")
}

#[co::coroutine]
fn play(#[context] cx: &mut Frame<'_, Game>, child: impl Startable<Game, Yield = Wait>) {
    clean_up(cx, "play");
    yield_from!(child);
    cx.world.log.push("played".into());
    yield_!();
}

type Meddling = fn(&mut Frame<'_, Game>, Handle) -> usize;

const MEDDLINGS: [Meddling; 7] = [
    |_, _| 0,
    |cx, run| cx.terminate(run),
    |cx, run| cx.pause(run),
    |cx, run| cx.tweens(run).complete(),
    |cx, _| cx.tweens_of(X).kill(),
    |cx, _| cx.tweens_of(X).seek(0.05),
    |cx, _| usize::from(cx.start(to(X, 0.0, 100)) != cx.start(Wait::NextFrame)),
];

/// All that can be seen of a run that is meddled with in one frame, and resumed two frames later.
fn history(instruction: impl Startable<Game>, meddle: Meddling, at: usize) -> Vec<String> {
    let mut seen = Vec::new();
    let errors = errors_of(|| {
        let (mut stage, run) = Stage::playing(instruction);
        for frame in 0..16 {
            let reached = (frame == at).then(|| meddle(&mut stage.cx(), run));
            (frame == at + 2).then(|| stage.cx().resume(run));
            let (x, runs) = (stage.tick(100), stage.scheduler.runs());
            let locations = Vec::from_iter(runs.iter().map(|run| &run.locations));
            seen.push(format!("{reached:?} {x} {:?} {locations:?}", stage.game));
        }
    });
    [seen, errors].concat()
}

#[test]
fn a_wrapper_changes_nothing() {
    let undisturbed = history(Wrapper(scene()), MEDDLINGS[0], 0);
    assert!(undisturbed.last().unwrap().contains("out of lines"));
    for (meddle, at) in MEDDLINGS
        .into_iter()
        .flat_map(|it| (0..9).map(move |at| (it, at)))
    {
        assert_eq!(
            history(Wrapper(scene()), meddle, at),
            history(scene(), meddle, at)
        );
        assert_eq!(
            history(play(Wrapper(scene())), meddle, at),
            history(play(scene()), meddle, at)
        );
        assert_eq!(
            history(
                play(Wrapper(race(
                    Wrapper(Wait::seconds(0.45)),
                    Wrapper(slide())
                ))),
                meddle,
                at
            ),
            history(play(race(Wait::seconds(0.45), slide())), meddle, at)
        );
    }
}
