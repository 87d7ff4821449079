use crate::support::*;

#[test]
fn a_script_in_a_bundle_starts_on_its_whole_entity_and_ends_with_it() {
    #[co::coroutine]
    fn greet(#[context] cx: &mut Frame<'_, World>) {
        let name = cx.world.get::<Name>(cx.entity().unwrap()).unwrap();
        say(cx, &name.to_string());
        yield_from!(cutscene("a"));
    }

    let mut app = app();
    let child = (Script::new(greet()), Name::new("child"));
    let parent = command(&mut app, |commands| commands.spawn(children![child]).id());
    app.world_mut().despawn(parent);
    assert_eq!(log(&mut app), ["1 child", "1 a", "1 a Terminated"]);
}

#[test]
fn replacing_or_removing_a_script_ends_its_run_and_no_other() {
    let mut app = app();
    let mut entity = app.world_mut().spawn(Script::new(cutscene("a")));
    entity.start_coroutine(cutscene("other"));
    entity.insert(Script::new(cutscene("b"))).remove::<Script>();
    let expected = "1 a, 1 other, 1 a Terminated, 1 b, 1 b Terminated";
    assert_eq!(log(&mut app).join(", "), expected);
}

#[test]
fn a_script_can_hand_over_to_another_in_its_first_step() {
    #[co::coroutine]
    fn idle(#[context] cx: &mut Frame<'_, World>, me: Entity) {
        cx.world
            .entity_mut(me)
            .insert(Script::new(cutscene("attack")));
        yield_from!(cutscene("idle"));
    }

    let mut app = app();
    let entity = spawn(&mut app, Script::for_entity(idle));
    let run = app.world().get::<Script>(entity).unwrap().ticket().handle();
    let runs = scheduler(&app).runs();
    assert!(runs.iter().map(|run| run.handle).eq(run));
    assert_eq!(runs[0].name, "cutscene");
}

#[test]
fn starts_chain_with_bevys_own_methods() {
    let mut app = app();
    let queued = command(&mut app, |commands| {
        let mut entity = commands.spawn_empty();
        (entity
            .start_coroutine(cutscene("a"))
            .insert(Transform::IDENTITY))
        .start_coroutine(cutscene("b"))
        .id()
    });
    (app.world_mut().entity_mut(queued))
        .start_coroutine(cutscene("c"))
        .remove::<Transform>();
    assert_eq!(log(&mut app), ["1 a", "1 b", "1 c"]);
    app.world_mut().despawn(queued);
    assert!(scheduler(&app).is_empty());
}

#[cfg(feature = "serde")]
#[test]
fn a_loaded_script_is_still_the_one_that_the_component_ends() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn patrol() {
        yield_!(Wait::Forever);
    }

    let mut app = app();
    app.register_coroutine("patrol", patrol);
    let [replaced, removed] = [(); 2].map(|()| spawn(&mut app, Script::new(patrol())));
    reload(&mut app);
    (app.world_mut().entity_mut(replaced)).insert(Script::new(cutscene("flee")));
    app.world_mut().entity_mut(removed).remove::<Script>();
    assert!(
        scheduler(&app)
            .runs()
            .iter()
            .map(|run| &run.name)
            .eq(["cutscene"])
    );
}
