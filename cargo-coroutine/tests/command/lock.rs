//! `cargo coroutine lock`.

use std::fs;

use tempfile::TempDir;

use crate::support::{Output, command, output};

struct Game(TempDir);

impl Game {
    /// A package whose `src/quests.rs` has these functions, locked.
    fn locked(functions: &str) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        fs::create_dir(game.0.path().join("src")).unwrap();
        game.write(
            "Cargo.toml",
            "workspace = {}\npackage = { name = 'game', edition = '2024' }",
        );
        game.write("src/main.rs", "mod quests; fn main() {}");
        game.edit(functions);
        let locked = game.run("lock");
        assert_eq!(locked.code, Some(0), "{}", locked.err);
        game
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.0.path().join(path), text).unwrap();
    }

    fn lock(&self) -> String {
        fs::read_to_string(self.0.path().join("coroutines.lock")).unwrap()
    }

    /// Each `@` stands for the attribute.
    fn edit(&self, functions: &str) {
        let attribute = "#[co::coroutine(derive(Serialize, Deserialize))]\n";
        self.write("src/quests.rs", &functions.replace('@', attribute));
    }

    fn run(&self, line: &str) -> Output {
        output(
            command()
                .args(line.split(' '))
                .current_dir(self.0.path().join("src")),
        )
    }
}

fn checked(old: &str, new: &str) -> Output {
    let game = Game::locked(old);
    game.edit(new);
    game.run("lock --check")
}

const QUEST: &str =
    "@fn quest(gold: u32) { for day in 0..3 { yield_!((), state = Away); pay(gold); } }";

#[test]
fn a_break_names_the_state_the_local_and_the_attribute_and_that_mends_it() {
    for (broken, mended, what, attribute) in [
        (
            "@fn quest(gold: u32) { let bonus = 1; for day in 0..3 { yield_!((), state = Away); pay(gold + bonus); } }",
            ("let bonus", "#[saved(default)] let bonus"),
            "saves in `quest::Away` would be refused: they have no value for `bonus`",
            "#[saved(default)]",
        ),
        (
            &QUEST.replace("gold", "coins"),
            ("(coins:", "(#[saved(alias = \"gold\")] coins:"),
            "saves in `quest::Away` would be refused: they have no value for `coins`",
            "#[saved(alias = \"gold\")]",
        ),
        (
            &QUEST.replace("day", "turn"),
            ("for", "#[saved(alias = \"day\")] for"),
            "they have no value for `turn_iter`",
            "#[saved(alias = \"day\")]",
        ),
        (
            &QUEST.replace("day", "_"),
            ("for", "#[saved(alias = \"day\")] for"),
            "they have no value for `iter`",
            "#[saved(alias = \"day\")]",
        ),
        (
            &QUEST
                .replace("yield_", "let gold = 2; yield_")
                .replace("} }", "} pay(gold); }"),
            ("let gold", "#[saved(default)] let gold"),
            "they have no value for `gold`",
            "on whichever `gold` is new",
        ),
        (
            &QUEST.replace("Away", "AtSea"),
            ("yield_", "#[saved(alias = \"Away\")] yield_"),
            "saves in `quest::Away` would be refused: the state is gone",
            "#[saved(alias = \"Away\")]",
        ),
        (
            &QUEST.replace("quest", "voyage"),
            ("fn", "#[saved(alias = \"quest\")] fn"),
            "`quest` of `src/quests.rs` is gone",
            "#[saved(alias = \"quest\")]",
        ),
        (
            &QUEST.replace("for", "let _lock = lock(); for"),
            ("let _lock", "#[saved(default)] let _lock"),
            "no value for `_lock`, which they need if it has a destructor",
            "#[saved(default)]",
        ),
    ] {
        let Output { code, err, .. } = checked(QUEST, broken);
        assert!(
            code == Some(1) && err.contains(what) && err.contains(attribute),
            "{err}"
        );
        let Output { code, err, .. } = checked(QUEST, &broken.replace(mended.0, mended.1));
        assert!(code == Some(0) && !err.contains("refused"), "{err}");
    }
}

#[test]
fn other_breaks_are_found() {
    let parent =
        "@fn a() {} @fn b() {} @fn quest() { yield_from!(race(a(), wait(1)), state = S); }";
    let shadow = "@fn quest(n: u32) { let n = n / 2; yield_!((), state = S); pay(n); }";
    for (old, new, what) in [
        (
            QUEST,
            QUEST.replace("0..3", "(0..3).rev()"),
            "no value for `day_iter`",
        ),
        (
            QUEST,
            QUEST.replace("u32", "String"),
            "`gold` was a `u32`, and is now a `String`",
        ),
        (
            QUEST,
            QUEST.replace("pay(gold)", "pay(gold + day)"),
            "no value for `day`",
        ),
        (
            parent,
            parent.replace("race(a", "race(b"),
            "they run `a`, where the state now runs `b`",
        ),
        (
            parent,
            parent.replace("wait(1)", "b()"),
            "made of other coroutines",
        ),
        (shadow, shadow.replace("/ 2", "/ 3"), "#[saved(alias = \"n#"),
        (
            parent,
            parent.replace("a(), wait(1)", "wait(1), a()"),
            "no value for `child`",
        ),
    ] {
        let Output { code, err, .. } = checked(old, &new);
        assert!(code == Some(1) && err.contains(what), "{err}");
    }
}

#[test]
fn an_ordinary_edit_passes_and_the_check_writes_nothing() {
    let game = Game::locked(QUEST);
    let lock = game.lock();
    assert_eq!(game.run("lock --check").err, "");
    for edited in [
        QUEST.replace("0..3", "0..30"),
        QUEST.replace("pay(gold)", "pay(1)"),
        QUEST.replace("u32", "u64"),
        QUEST.replace(
            "for",
            "let line = format!(\"{gold}\"); log(&line); yield_!((), state = New); for",
        ),
        format!("mod moved {{ {QUEST} }}"),
    ] {
        game.edit(&edited);
        let Output { code, err, .. } = game.run("lock --check");
        assert!(code == Some(0) && err.contains("found no break"), "{err}");
    }
    assert_eq!(game.lock(), lock);
}

#[test]
fn an_unnamed_state_is_warned_of_and_can_be_rescued() {
    let old = "@fn quest(gold: u32) { yield_!(); pay(gold); }";
    let Output { code, err, .. } = checked(old, &old.replace("pay(gold);", "pay(\n    gold,\n);"));
    assert!(
        code == Some(0) && err.starts_with("warning: `quest` has a state with no name"),
        "{err}"
    );

    let new = old.replace("(gold)", "(gold * 2)");
    let Output { code, err, .. } = checked(old, &new);
    assert_eq!(code, Some(1), "{err}");
    let attribute = err
        .split('`')
        .find(|part| part.starts_with("#[saved"))
        .unwrap();
    let mended = new.replace(
        "yield_!()",
        &format!("{attribute} yield_!((), state = Away)"),
    );
    assert_eq!(checked(old, &mended).code, Some(0));
}

#[test]
fn only_what_can_be_saved_and_is_shipped_is_locked() {
    let game = Game::locked(&format!(
        "{QUEST} #[co::coroutine] fn effect() {{ yield_!(); }}"
    ));
    let lock = game.lock();
    assert!(
        lock.contains("day_iter#range") && !lock.contains("effect"),
        "{lock}"
    );
    fs::create_dir(game.0.path().join("tests")).unwrap();
    game.write(
        "tests/a.rs",
        "#[co::coroutine(derive(Serialize))] fn trial() {}",
    );
    assert_eq!((game.run("lock").code, game.lock()), (Some(0), lock));
}

#[test]
fn a_lock_that_cannot_be_read_is_named_and_kept() {
    let game = Game::locked(QUEST);
    game.write(
        "coroutines.lock",
        &format!("\u{feff}{}", game.lock().replace('\n', "\r\n")),
    );
    assert_eq!(game.run("lock --check").err, "");
    for (text, reason) in [
        ("<<<<<<< HEAD", "is no lock file"),
        ("{\"version\": 9}", "is of version 9"),
    ] {
        game.write("coroutines.lock", text);
        for line in ["lock", "lock --check"] {
            let Output { code, err, .. } = game.run(line);
            assert!(code == Some(1) && err.contains(reason), "{err}");
        }
        assert_eq!(game.lock(), text);
    }
    let Output { code, err, .. } = game.run("lock --check --file 1.0.lock");
    assert!(
        code == Some(1) && err.contains("there is no `1.0.lock`"),
        "{err}"
    );
}

#[test]
fn a_coroutine_that_is_refused_leaves_the_lock_alone() {
    let game = Game::locked(QUEST);
    let lock = game.lock();
    game.edit("@fn quest() { let f = || yield_!(); }");
    let Output { code, err, .. } = game.run("lock");
    assert!(code == Some(1) && err.contains("src/quests.rs:2"), "{err}");
    assert_eq!(game.lock(), lock);
}
