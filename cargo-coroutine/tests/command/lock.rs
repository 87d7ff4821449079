//! `cargo coroutine lock`, on packages that it really builds. Each has many edits, since a build takes time.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Output, command, output};

struct Game(PathBuf);

impl Game {
    /// A package with this `main.rs`.
    fn new(name: &str, code: &str) -> Self {
        let game = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        _ = fs::remove_dir_all(&game.0);
        fs::create_dir_all(game.0.join("src")).unwrap();
        fs::copy(checkout.join("Cargo.lock"), game.0.join("Cargo.lock")).unwrap();
        let manifest = format!(
            "workspace = {{}}
            package = {{ name = '{name}', edition = '2024' }}
            features = {{ hard = [] }}
            [dependencies]
            coroutine-core = {{ path = '{}', features = ['serde'] }}
            serde = {{ version = '1', features = ['derive'] }}",
            checkout.join("coroutine-core").display()
        );
        game.write("Cargo.toml", &manifest);
        game.edit(code);
        game
    }

    fn write(&self, path: &str, text: &str) {
        let attribute = "#[co::coroutine(derive(Serialize, Deserialize))] ";
        let derive = "#[derive(serde::Serialize, serde::Deserialize)] ";
        let text = text
            .replace("@fn", &format!("{attribute}fn"))
            .replace("@pub", &format!("{attribute}pub"));
        fs::write(self.0.join(path), text.replace('§', derive)).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    /// An `@` before a function stands for the attribute, and a `§` for serde's derives.
    fn edit(&self, code: &str) {
        let head = "#![deny(warnings)] #![allow(unused)] use coroutine_core::prelude::*; fn main() {} fn pay<T>(_: T) {}";
        self.write("src/main.rs", &format!("{head}\n{code}"));
    }

    #[track_caller]
    fn run(&self, line: &str, code: i32) -> String {
        let mut command = command();
        command
            .args(line.split(' '))
            .current_dir(self.0.join("src"));
        let Output {
            code: actual, err, ..
        } = output(command.env("CARGO_TARGET_DIR", self.0.with_file_name("target")));
        assert_eq!(actual, Some(code), "{err}");
        err
    }
}

/// The code before and after, in which each `«old|new»` is one of the two.
fn versions(code: &str) -> [String; 2] {
    let version = |side: usize| {
        let mut parts = code.split("«");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| {
            let (choice, rest) = part.split_once("»").unwrap();
            text + choice.split('|').nth(side).unwrap() + rest
        })
    };
    [version(0), version(1)]
}

const BREAKING: &str = r#"
@fn float() { let speed = «1.5|90»; yield_!(); pay(speed); }
@fn array() { let all = [«1, 2|1, 2, 3»]; yield_!(); pay(all); }
§struct Loot { gold: u32, «|gems: u32» }
@fn field(loot: Option<Vec<Loot>>) { yield_!(); pay(loot); }
§enum Order { Rest, Chase { speed: «u32|u8» }, «Flee|» }
@fn variant(order: Order) { yield_!(); pay(order); }
§enum Tree { Node(Box<Tree>, Box<Tree>), Leaf(«i64|u64») }
@fn recursive(tree: Tree) { yield_!(); pay(tree); }
@fn walk() { yield_!(); }
@fn sing() { yield_!(); }
@fn in_local() { let child = «walk|sing»(); yield_!(); yield_from!(child); }
@fn in_race(#[context] cx: &mut Frame<'_>) { yield_from!(co::race(walk(), «walk|sing»()), state = S); }
@fn in_block(#[context] cx: &mut Frame<'_>) { yield_from!(co::block! { let n = «1|true»; yield_!(); pay(n); }); }
@fn conditional() { «|#[cfg(feature = "hard")] let bonus = 1;» yield_!(); «|#[cfg(feature = "hard")] pay(bonus);» }
macro_rules! quest { ($name:ident, $gold:expr) => { @fn $name() { let gold = $gold; yield_!(); pay(gold); } } }
quest!(of_macro, «1|String::new()»);
#[path = "../elsewhere.rs"] mod elsewhere;
§struct Npc(«u8|bool»);
#[co::coroutines] impl Npc { #[coroutine(derive(Serialize, Deserialize))] fn talk(self) { yield_!(); pay(self); } }
#[co::coroutine(name = Door, derive(Serialize, Deserialize))] fn door(code: «String|char») { yield_!(); pay(code); }
#[co::coroutine(yields = u8, answers = u8, derive(Serialize, Deserialize))] fn question() { yield_!(«1|2», state = S); }
@fn removed() { «yield_!(Wait::Forever);|» yield_!(); }
§struct Reward { items: Vec<u8>, gold: u8 }
@fn emptied(reward: Reward) { «drop(reward.items);|» yield_!(); pay(reward.gold); «|pay(reward.items);» }
@fn borrowed(all: Vec<u8>) { «|let first = &all[0];» yield_!(); pay(all.len()); «|pay(*first);» }
@fn «gone|other»(«|unlike: u8») {}
#[test] fn coroutine_lock() { co::Registry::<()>::new().add_serde("«walk|stroll»", walk).add_signal::<«u8|bool»>("hit").lock(); }
"#;

#[test]
fn every_edit_that_breaks_a_save_fails_the_check() {
    let ([old, new], module) = (
        versions(BREAKING),
        versions("use super::*; @fn by_path(«|n: u8») {}"),
    );
    let game = Game::new("breaking", &old);
    game.write("elsewhere.rs", &module[0]);
    assert!(!game.run("lock --features hard", 0).contains("warning"));
    assert_eq!(game.run("lock --check", 0), "");

    game.edit(&new);
    game.write("elsewhere.rs", &module[1]);
    let (lock, told) = (game.read("coroutines.lock"), game.run("lock --check", 1));
    for expected in [
        "`float::Yield1` would be refused: in `speed`: invalid type: floating point",
        "`array::Yield1` would be refused: in `all`: invalid length 2",
        "`field::Yield1` would be refused: in `loot`: missing field `gems`",
        "`variant::Yield1` would be refused: in `order`: invalid value: integer `4294967295`",
        "`recursive::Yield1` would be refused: in `tree`",
        "`in_local::Yield1` would be refused: in `child`",
        "`in_race::S` would be refused: in `child`",
        "`in_block::Yield1` would be refused: in `child`",
        "`conditional::Yield1` would be refused: they have no value for `bonus`",
        "`of_macro::Yield1` would be refused: in `gold`",
        "`by_path::Start` would be refused: they have no value for `n`",
        "`talk::Yield1` would be refused: in `self`",
        "`door::Yield1` would be refused: in `code`",
        "a question that has changed",
        "`removed::Yield1` would be refused",
        "`reward~items` was saved after",
        "the code that borrows `first` has not run",
        "`breaking::gone` is gone",
        "the registered run \"walk\" is gone",
        "saves of the registered value \"hit\" would be refused",
        "help: if `bonus` is new, put `#[saved(default)]`",
        "--> src/main.rs:3:1",
    ] {
        assert!(told.contains(expected), "{expected} is not in\n{told}");
    }
    assert_eq!(game.read("coroutines.lock"), lock);

    assert!(
        game.run("lock", 0)
            .contains("warning: saves in `float::Yield1`")
    );
    game.run("lock --check", 0);
}

const HARMLESS: &str = r#"
@fn walk(steps: «u8|u64») { for _ in 0..«3|30» { yield_!(); } pay(steps); }
@fn boxed() { yield_from!(«walk(1)|Box::new(walk(1))», state = S); }
@fn mended() { yield_!(); pay("«welcom|welcome»"); «|yield_!(Wait::Forever);» }
§struct Loot { #[serde(alias = "coins")] gold: std::num::NonZero<u32>, «|#[serde(default)] gems: u32,» when: std::time::Duration }
§enum Order { «|Flee,» Rest(std::net::SocketAddr) }
@fn grown(loot: Loot, order: Order, «old: String|#[saved(default)] new: u8») { yield_!(); pay((loot, order, «old|new»)); }
@fn restarted(#[context] cx: &mut Frame<'_>) { «|#[saved(restart)]» yield_from!(«walk(1)|co::timeout(5, mended())», state = S); }
@fn waiting(#[context] cx: &mut Frame<'_>) { let task = cx.start_task(mended()); yield_from!(co::all_many([walk(1)])); pay(task); }
@fn lent(name: &str) { yield_!(); pay(name.len()); }
@fn generic<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) { yield_!(); pay(value); }
@fn concrete() { yield_from!(generic(1_u8)); }
mod «before|after» { use super::*; @fn moved() { yield_!(); } }
#[cfg(test)] @fn of_a_test(n: «u8|bool») { yield_!(); pay(n); }
"#;

#[test]
fn edits_that_keep_every_save_pass() {
    let [old, new] = versions(HARMLESS);
    let game = Game::new("harmless", &old);
    assert_eq!(game.run("lock", 0).lines().count(), 1);
    game.edit(&new);
    assert!(game.run("lock --check", 0).contains("found no break"));
}

const RENAMED: &str = r#"
@pub fn «quest|voyage»(«gold|coins»: u32, name: String) {
    let «tips|extras» = vec![1];
    for «day|leg» in 0..3 {
        co::yield_!((), state = «Away|AtSea»);
        pay((«gold|coins», «day|leg», «tips|extras».len(), name.len()));
    }
}
@fn parent() { yield_from!(«quest|voyage»(1, String::new()), state = S); }
@fn rewritten() { pay(«1|2»); let () = yield_!(Wait::seconds(«1|2»)); pay(«1|2»); yield_!(); }
"#;

#[test]
fn fix_writes_the_aliases_that_it_can_work_out_and_no_other() {
    let twins = "@fn twins(«a: u8, b|c: u8, d»: u8) { yield_!(); pay(«(a, b)|(c, d)»); }\n";
    let [old, new] = versions(&format!("{RENAMED}{twins}"));
    let game = Game::new("renamed", &old);
    game.run("lock", 0);
    game.edit(&new.replace('\n', "\r\n"));
    let told = game.run("lock --fix", 1);
    assert_eq!(
        told.matches("error: saves in `").count(),
        told.matches("error: saves in `twins").count(),
        "{told}"
    );
    let source = game.read("src/main.rs");
    for expected in [
        "#[saved(alias = \"quest\")] pub fn voyage(#[saved(alias = \"gold\")] coins: u32",
        "    #[saved(alias = \"tips\")]\r\n    let extras",
        "    #[saved(alias = \"day\")]\r\n    for leg",
        "        #[saved(alias = \"Away\")]\r\n        co::yield_!",
        "let () = #[saved(alias = \"Yield1#",
        "fn twins(c: u8, d: u8)",
    ] {
        assert!(source.contains(expected), "{expected} is not in\n{source}");
    }
}

const UNJUDGED: &str = r#"
§#[serde(tag = "kind")] enum Order { Rest, «Flee|Run» { to: f32 } }
@fn tagged(order: Order) { yield_!(); pay(order); }
"#;

#[test]
fn what_cannot_be_judged_fails_until_it_is_settled() {
    let [old, new] = versions(UNJUDGED);
    let unreached = "@fn generic<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) {}
        fn outer() { @fn inner() {} }
        struct Npc; impl Npc { @fn alone() {} }";
    let game = Game::new("unjudged", &format!("{old}{unreached}"));
    assert!(game.run("lock", 0).contains("warning: cannot judge"));
    let told = game.run("lock --check", 1);
    for what in ["tagged.order", "generic", "inner", "alone"] {
        assert!(
            told.contains(&format!("error: cannot judge the saves of `{what}`")),
            "{told}"
        );
    }

    let examples =
        r#""examples": {"tagged.order": [{"kind": "Rest"}, {"kind": "Flee", "to": 1.5}]}"#;
    game.write(
        "coroutines.lock",
        &game
            .read("coroutines.lock")
            .replace(r#""examples": {}"#, examples),
    );
    game.edit(&old);
    game.run("lock", 0);
    game.run("lock --check", 0);
    game.edit(&new);
    assert!(
        game.run("lock --check", 1)
            .contains("unknown variant `Flee`")
    );
}

#[test]
fn a_lock_of_the_last_release_gives_the_aliases_that_an_upgrade_needs() {
    let game = Game::new(
        "upgraded",
        "@fn door() {\n    yield_!(Wait::seconds(1.5));\n}",
    );
    let states = r#"[{"name": "Start", "named": true}, {"name": "Yield1", "named": false}]"#;
    let door =
        format!(r#"{{"path": "door", "fingerprint": "231cb8a4c180902d", "states": {states}}}"#);
    game.write(
        "coroutines.lock",
        &format!(r#"{{"version": 1, "coroutines": [{door}]}}"#),
    );
    assert!(
        game.run("lock --check", 1)
            .contains("an earlier release wrote them")
    );
    assert!(
        game.run("lock --fix", 1)
            .contains("it has no types to judge")
    );
    let alias = r#"#[saved(alias = "Yield1#231cb8a4c180902d")]"#;
    assert!(
        game.read("src/main.rs")
            .contains(&format!("{alias}\n    yield_!"))
    );
    game.run("lock", 0);
    game.run("lock --check", 0);

    game.write("src/main.rs", &game.read("src/main.rs").replace(alias, ""));
    assert!(game.run("lock --check", 1).contains(alias));
}

#[test]
fn a_lock_or_a_build_that_is_of_no_use_is_named() {
    let game = Game::new("useless", "@fn quest() { missing(); }");
    assert!(
        game.run("lock --check", 1)
            .contains("make it with `cargo coroutine lock`")
    );
    assert!(
        game.run("lock --features soft", 1)
            .contains("no package has the feature `soft`")
    );
    assert!(
        game.run("lock", 1)
            .contains("cannot find function `missing`")
    );
    let cycle = r#"{"version": 2, "saves": {"a": [{"same as": "b"}]}, "shapes": {"b": [{"same as": "b"}]}}"#;
    for (lock, expected) in [
        ("{", "is no lock file"),
        (cycle, "is part of itself"),
        ("\u{feff}{\"version\": 9}", "is of version 9"),
    ] {
        game.write("coroutines.lock", lock);
        assert!(game.run("lock", 1).contains(expected), "{lock}");
    }
}
