//! One run that moves many values.

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::{SliceTarget, TweenEnd};

use crate::stage::{Game, Stage, Value, Y, ms, to};

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Values;

impl SliceTarget for Values {
    type World = Game;
    type Item = f32;

    fn slice<'w>(&self, game: &'w mut Game) -> Option<&'w mut [f32]> {
        Some(&mut game.values)
    }
}

#[test]
fn a_batch_moves_each_value_as_a_tween_of_its_own_would() {
    const COUNT: usize = 700;
    let (delay, duration) = (|i: usize| i as u64 / 2, |i: usize| 50 + i as u64 % 7 * 90);
    let end = |i: usize| 0.1 * i as f32;
    for &ease in Ease::ALL {
        let [mut batched, mut apart] = [(); 2].map(|()| Stage::new());
        batched.game.values = vec![1.0; COUNT + 1];
        apart.game = batched.game.clone();
        let batch = Tween::batch(Values, (0..COUNT).map(end), 0).ease(ease);
        batched.cx().start(
            batch
                .delays(|i| ms(delay(i)))
                .durations(|i| ms(duration(i))),
        );
        for i in 0..COUNT {
            apart.cx().start(
                to(Value(i), end(i), duration(i))
                    .delay(ms(delay(i)))
                    .ease(ease),
            );
        }
        for _ in 0..14 {
            for stage in [&mut batched, &mut apart] {
                stage.scheduler.tick(&mut stage.game, ms(70) + ms(1) / 7);
            }
            for (found, expected) in batched.game.values.iter().zip(&apart.game.values) {
                assert!(
                    (found - expected).abs() < 2e-3,
                    "{ease:?}: {found} for {expected}"
                );
            }
        }
        assert_eq!(batched.game, apart.game);
        assert!(batched.scheduler.is_empty());
    }
}

#[test]
fn a_batch_loops_seeks_and_nests() {
    let batch = Tween::batch(Values, [8.0, 8.0], ms(400)).starts(|i| 4.0 * i as f32);
    let steps = Sequence::new().interval(ms(200)).then(batch.speed(2.0));
    let (mut stage, handle) = Stage::playing(steps.yoyo().repeat(2));
    let trace: [f32; 8] = std::array::from_fn(|_| (stage.tick(99), stage.y()).1.round());
    assert_eq!(trace, [0.0, 0.0, 6.0, 8.0, 6.0, 4.0, 0.0, 0.0]);
    stage.cx().tweens(handle).seek(ms(300));
    assert_eq!(stage.game.values, [4.0, 6.0]);
}

#[test]
fn a_batch_ends_if_its_slice_is_too_short_and_is_found_by_any_of_its_values() {
    let mut stage = Stage::new();
    let task = stage.cx().start_task(Tween::batch(Values, [1.0; 2], 1));
    assert_eq!(stage.cx().tweens_of(Y).handles().len(), 1);
    stage.game.values.pop();
    stage.tick(10);
    assert_eq!(task.take_output(), Some(TweenEnd::TargetGone));
    let empty = stage.cx().start_task(Tween::batch(Values, [], 1));
    assert_eq!(empty.take_output(), Some(TweenEnd::Completed));
}
