use bevy_reflect::GetPath;
use coroutine_bevy::{RunList, RunListPlugin};

use crate::support::*;

#[test]
fn reflection_alone_reaches_a_runs_state_locals_and_entity() {
    #[co::coroutine(derive(Debug))]
    fn patrol(laps: u32) {
        yield_!(Wait::seconds(laps), state = Walking);
        yield_!(Wait::seconds(laps));
    }

    let mut app = unstarted_app();
    app.add_plugins(RunListPlugin);
    let guard = spawn(&mut app, Script::new(patrol(3)));
    app.update();

    let types = app.world().resource::<AppTypeRegistry>().read();
    let registration = types.get_with_short_type_path("RunList").unwrap();
    assert!(registration.data::<ReflectResource>().is_some());
    let list = app.world().resource::<RunList>();
    let text = |path| list.path::<String>(path).unwrap();
    assert_eq!(list.path(".0[0].entity"), Ok(&Some(guard)));
    assert_eq!(text(".0[0].name"), "patrol");
    assert!(text(".0[0].states[0]").contains("Walking"));
    assert!(text(".0[0].locals[0]").contains("laps: 3"));
}
