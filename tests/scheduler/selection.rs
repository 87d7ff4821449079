//! Names, tags, owners and children.

use coroutine_core::prelude::*;
use coroutine_core::{Event, Handle, Owner, Select};

use crate::rig::{Rig, World, act, every_frame, once, probe, say, waiter};

fn three_runs() -> Rig {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    cx.prepare(every_frame("a"))
        .name("walk")
        .owner(Owner(1))
        .start();
    cx.prepare(every_frame("b"))
        .name("fade")
        .tag("ui")
        .owner(Owner(1))
        .start();
    cx.prepare(every_frame("c"))
        .tag("ui")
        .tag("fade")
        .owner(Owner(2))
        .start();
    rig.log();
    rig
}

#[test]
fn runs_are_controlled_by_name_tag_owner_or_all() {
    let cases = [
        (Select::from("walk"), 1, "1 b, 1 c", "3 b, 3 c"),
        (Select::from("fade"), 2, "1 a", "3 a"),
        (Select::from("ui"), 2, "1 a", "3 a"),
        (Select::from("none"), 0, "1 a, 1 b, 1 c", "3 a, 3 b, 3 c"),
        (Select::from(Owner(1)), 2, "1 c", "3 c"),
        (Select::All, 3, "", ""),
    ];
    for (runs, count, while_paused, after_end) in cases {
        let mut rig = three_runs();
        assert_eq!(rig.cx().pause(runs), count);
        rig.tick(1);
        assert_eq!(rig.log(), while_paused);
        assert_eq!(rig.cx().resume(runs), count);
        rig.tick(1);
        assert_eq!(rig.log(), "2 a, 2 b, 2 c");
        assert_eq!(rig.cx().terminate(runs), count);
        rig.tick(1);
        assert_eq!(rig.log(), after_end);
        assert_eq!(rig.cx().select(runs), []);
    }
}

#[test]
fn labels_and_owners_can_change_and_do_not_pass_to_the_next_run() {
    let mut rig = three_runs();
    let mut cx = rig.cx();
    let run = cx.select("walk")[0];
    assert!(cx.set_name(run, format!("run {}", 2)) && cx.add_tag(run, "ui"));
    assert!(cx.set_owner(run, Owner(7)));
    assert_eq!(
        (cx.name(run), cx.owner(run)),
        (Some("run 2"), Some(Owner(7)))
    );
    assert_eq!((cx.select("walk").len(), cx.select("ui").len()), (0, 3));
    assert!(cx.add_tag(run, "ui") && cx.remove_tag(run, "ui") && cx.remove_tag(run, "run 2"));
    assert_eq!((cx.select("run 2").len(), cx.select("ui").len()), (1, 2));

    cx.terminate(Owner(7));
    let next = cx.start(every_frame("d"));
    assert_eq!((cx.name(next), cx.owner(next)), (None, None));
    assert_eq!(cx.select("run 2"), []);
}

#[test]
fn a_run_ends_with_its_owner_before_it_can_step_again() {
    let mut rig = Rig::new();
    rig.scheduler
        .set_owner_check(|world, owner| !world.gone.contains(&owner));
    rig.start(act(|cx| cx.world.gone.push(Owner(1))));
    let mut cx = rig.cx();
    cx.prepare(every_frame("awake")).owner(Owner(1)).start();
    cx.prepare(once("due", Wait::seconds(0.1)))
        .owner(Owner(1))
        .start();
    let asleep = cx
        .prepare(once("asleep", Wait::Forever))
        .owner(Owner(1))
        .start();
    cx.prepare(every_frame("other")).owner(Owner(2)).start();
    rig.start(waiter(asleep));
    rig.log();
    rig.tick(2);
    assert_eq!(
        rig.log(),
        "1 acted, 1 other, 2 went on, 2 other, 2 woke in Update: Terminated"
    );

    rig.cx()
        .prepare(every_frame("too late"))
        .owner(Owner(1))
        .start();
    assert_eq!((rig.log(), rig.scheduler.len()), (String::new(), 1));
}

#[test]
fn a_registered_coroutine_starts_by_its_name() {
    let mut rig = Rig::new();
    rig.scheduler.register("Fade", || every_frame("fade"));
    rig.scheduler.register("Blink", || every_frame("blink"));
    let run = rig.cx().start_named("Fade").unwrap();
    assert_eq!(rig.cx().select("Fade"), [run]);
    assert_eq!(rig.log(), "0 fade");
    assert_eq!(
        rig.cx().start_named("fade").unwrap_err().to_string(),
        "no coroutine is registered as `fade`; the known names are `Blink`, `Fade`"
    );
}

/// Starts a child, which starts a grandchild. Returns all three.
fn family(rig: &mut Rig) -> [Handle; 3] {
    #[co::coroutine]
    fn child(#[context] cx: &mut Frame<'_, World>) {
        let grandchild = cx.start_child(probe("grandchild", Wait::Forever, 1));
        cx.world.handles.push(grandchild);
        yield_from!(probe("child", Wait::Forever, 1));
    }
    #[co::coroutine]
    fn parent(#[context] cx: &mut Frame<'_, World>) {
        let child = cx.start_child(child());
        cx.world.handles.push(child);
        yield_from!(probe("parent", Wait::seconds(1), 1));
    }

    let parent = rig.start(parent());
    rig.log();
    [parent, rig.world.handles[1], rig.world.handles[0]]
}

#[test]
fn children_pause_with_their_parent_and_keep_their_own_pause() {
    let mut rig = Rig::new();
    let [parent, child, grandchild] = family(&mut rig);
    rig.cx().pause(parent);
    assert_eq!(
        rig.log(),
        "0 parent.on_paused, 0 child.on_paused, 0 grandchild.on_paused"
    );
    rig.cx().resume(child);
    rig.cx().pause(grandchild);
    assert_eq!(rig.log(), "");
    rig.cx().resume(parent);
    assert_eq!(rig.log(), "0 parent.on_resumed, 0 child.on_resumed");
    assert!(rig.cx().is_paused(grandchild));
}

#[test]
fn children_end_with_their_parent_however_it_ends() {
    let children = "grandchild.on_terminated, grandchild.drop, 0 child.on_terminated, child.drop";
    let mut rig = Rig::new();
    let [parent, ..] = family(&mut rig);
    rig.cx().terminate(parent);
    assert_eq!(
        rig.log(),
        format!("0 {children}, 0 parent.on_terminated, parent.drop")
    );

    let mut rig = Rig::new();
    let [parent, ..] = family(&mut rig);
    rig.cx().stop(parent);
    assert_eq!(rig.log(), "grandchild.drop, child.drop, parent.drop");

    let mut rig = Rig::new();
    family(&mut rig);
    rig.tick(10);
    assert!(rig.log().contains("10 child.on_terminated") && rig.scheduler.is_empty());
}

#[test]
fn a_child_of_a_paused_or_ended_parent_follows_it_at_once() {
    let mut rig = Rig::new();
    let parent = rig.start(once("parent", Wait::Forever));
    rig.cx().pause(parent);
    let child = rig
        .cx()
        .prepare(every_frame("child"))
        .parent(parent)
        .start();
    rig.tick(2);
    assert!(rig.cx().is_paused(child));
    rig.cx().terminate(parent);
    let mut cx = rig.cx();
    let late = cx.prepare(every_frame("late")).parent(parent);
    late.on(Event::Terminated, |cx| say(cx, "never ran"))
        .start();
    assert_eq!(rig.log(), "0 parent, 0 child, 2 never ran");
}

#[test]
fn a_plain_start_outlives_its_starter() {
    let mut rig = Rig::new();
    let starter = rig.start(act(|cx| _ = cx.start(every_frame("free"))));
    rig.tick(1);
    rig.cx().terminate(starter);
    rig.tick(1);
    assert_eq!(rig.log(), "1 free, 1 acted, 2 free");
}
