//! The same work on other executors. A function here returns a closure that runs one frame.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use async_executor::LocalExecutor;
use cosync::{Cosync, CosyncInput};
use futures_executor::LocalPool;
use futures_task::LocalSpawn;

use crate::{Crowd, work};

type Closure = Box<dyn FnMut(&mut u64)>;

fn closure(mut count: u64) -> Closure {
    Box::new(move |world| work(world, &mut count))
}

fn closure_loop(mut closures: Vec<Closure>) -> impl FnMut() {
    let mut world = 0;
    move || {
        for closure in std::hint::black_box(&mut closures) {
            closure(&mut world);
        }
    }
}

/// Only the awake ones exist, so their boxes lie side by side.
pub fn closures(crowd: Crowd) -> impl FnMut() {
    closure_loop(
        crowd
            .ids()
            .filter(|&id| crowd.is_awake(id))
            .map(closure)
            .collect(),
    )
}

/// All are made, and the loop is over the awake ones, whose boxes lie among the others.
pub fn closures_among_sleepers(crowd: Crowd) -> impl FnMut() {
    let (mut awake, mut asleep) = (Vec::new(), Vec::new());
    for id in crowd.ids() {
        let list = if crowd.is_awake(id) {
            &mut awake
        } else {
            &mut asleep
        };
        list.push(closure(id));
    }
    let mut frame = closure_loop(awake);
    move || {
        std::hint::black_box(&asleep);
        frame();
    }
}

/// Each sleeps for its length of time, again and again. They wake in no particular order.
pub fn closures_in_a_heap(waits: Vec<Duration>, frame: Duration) -> impl FnMut() {
    let nanos = |time: Duration| time.as_nanos() as u64;
    let sleeper = |(id, wait)| (closure(id), nanos(wait));
    let mut sleepers: Vec<_> = (0..).zip(waits).map(sleeper).collect();
    let deadlines = sleepers
        .iter()
        .zip(0_u32..)
        .map(|(&(_, wait), id)| Reverse((wait, id)));
    let (mut deadlines, mut now, mut world) = (deadlines.collect::<BinaryHeap<_>>(), 0, 0);
    move || {
        now += nanos(frame);
        while let Some(mut first) = deadlines.peek_mut()
            && let Reverse((at, id)) = &mut *first
            && *at <= now
        {
            let (closure, wait) = &mut sleepers[*id as usize];
            closure(&mut world);
            *at = now + *wait;
        }
    }
}

/// What a general executor needs to have frames: a world, and the wakers to call for the next one.
#[derive(Default)]
struct Stage {
    world: Cell<u64>,
    wakers: RefCell<Vec<Waker>>,
}

impl Stage {
    async fn actor(self: Rc<Self>, mut count: u64, awake: bool) {
        if !awake {
            pending::<()>().await;
        }
        loop {
            let mut world = self.world.get();
            work(&mut world, &mut count);
            self.world.set(world);
            let mut waited = false;
            poll_fn(|cx| {
                if std::mem::replace(&mut waited, true) {
                    return Poll::Ready(());
                }
                self.wakers.borrow_mut().push(cx.waker().clone());
                Poll::Pending
            })
            .await;
        }
    }

    fn begin_frame(&self) {
        self.wakers.borrow_mut().drain(..).for_each(Waker::wake);
    }
}

pub fn local_pool(crowd: Crowd) -> impl FnMut() {
    let (mut pool, stage) = (LocalPool::new(), Rc::new(Stage::default()));
    for id in crowd.ids() {
        let actor = Box::new(Rc::clone(&stage).actor(id, crowd.is_awake(id)));
        pool.spawner().spawn_local_obj(actor.into()).unwrap();
    }
    move || {
        stage.begin_frame();
        pool.run_until_stalled();
    }
}

pub fn async_executor(crowd: Crowd) -> impl FnMut() {
    let (executor, stage) = (LocalExecutor::new(), Rc::new(Stage::default()));
    for id in crowd.ids() {
        executor
            .spawn(Rc::clone(&stage).actor(id, crowd.is_awake(id)))
            .detach();
    }
    move || {
        stage.begin_frame();
        while executor.try_tick() {}
    }
}

pub fn cosync(crowd: Crowd) -> impl FnMut() {
    let (mut pool, mut world) = (Cosync::new(), 0);
    for mut count in crowd.ids() {
        pool.queue(move |mut input: CosyncInput<u64>| async move {
            if !crowd.is_awake(count) {
                pending::<()>().await;
            }
            loop {
                work(&mut input.get(), &mut count);
                cosync::yield_now().await;
            }
        });
    }
    move || {
        let before = world;
        pool.run(&mut world);
        assert_ne!(world, before);
    }
}
