// In rust-analyzer, a coroutine's body must behave as the same body in a plain function. `.ci/editor` runs this.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { FORMS, WORLD, plain } from "./forms.mjs";
import { CURSOR, Server, check } from "./server.mjs";

/** Bodies, each with a name that must be offered at the cursor. */
const COMPLETIONS = {
    "in a head": [
        ["if hero.$0 { yield_!(); }", "is_alive"],
        ["if hero.is$0 { yield_!(); }", "is_alive"],
        ["if let Mood::$0 = hero.mood { yield_!(); }", "Calm"],
        ["while cx.world.$0 { yield_!(); }", "score"],
        ["while go$0 { yield_!(); }", "gold"],
        ["match hero.$0 { _ => yield_!() }", "mood"],
        ["match hero.mo$0 { _ => yield_!() }", "mood"],
        ["for coin in hero.$0 { yield_!(); }", "bag"],
        ["for coin in hero.bag.$0 { yield_!(); }", "iter"],
        ["for coin in 0..hero.he$0 { yield_!(); }", "health"],
    ],
    "in a suspension": [
        ["yield_!(hero.$0);", "rest"],
        ["yield_!(Wait::$0);", "seconds"],
        ["yield_from!(hero.$0);", "rest"],
        ["yield_from!(crate::$0);", "recruit"],
        ["wait_until!(cx.world.$0);", "score"],
        ["yield_!($0);", "gold"],
    ],
    "before a yield": [
        ["cx.world.$0\nyield_!();", "score"],
        ["yield_!();\ncx.world.$0\nyield_from!(recruit());", "score"],
        ["loop {\ncx.world.$0\nyield_!();\n}", "score"],
        ["let score = cx.world.$0\nyield_!();", "score"],
        ["cx.world.$0\nwait_until!(gold > 1);", "score"],
        ["let mood = Mood::C$0\nyield_!();", "Calm"],
    ],
    "after a yield": [
        ["let friend: Hero = hero.clone();\nyield_!();\nfr$0", "friend"],
        ["let friend: Hero = hero.clone();\nyield_!();\ndrop($0);", "friend"],
        ["let friend = yield_from!(recruit());\nfriend.$0", "health"],
        ["yield_from!(train(hero)).$0", "health"],
    ],
    "in a body that does not parse": [
        ["yield_!();\nlet copy = $0;", "gold"],
        ["let friend = yield_from!(recruit());\nlet copy = ;\nfriend.$0", "health"],
        ["loop {\nlet copy = ;\nyield_!(hero.$0);\n}", "rest"],
        ["let = ;\nyield_!();\nhero.$0", "health"],
        ["let friend = yield_from!(recruit());\nif friend.$0\nyield_!();", "health"],
        ["yield_!();\nlet sum = gold + ;\ndrop(hero.$0, , 1);\nstruct", "health"],
    ],
};

/** Bodies with a `~` before each name that the rename at the cursor must change. */
const RENAMES = [
    "yield_!();\nlet ~few @ 1..=3 = gold else { return };\nhero.health = ~$0few;",
    "yield_!();\nif let [_, ~others @ ..] = &hero.bag[..] { drop(~$0others); }",
    "let ref mut ~coins: u32 = 1;\nhero.health = *~$0coins;\nyield_!();",
    "let mut ~coins: u32 = 1;\nyield_!();\nstd::mem::swap(&mut ~$0coins, &mut hero.health);",
    "let mut ~coins: u32 = 1;\nyield_!();\n~$0coins += 1;\nyield_!(Wait::seconds(~coins));\nhero.health = ~coins;",
    "let ~gold: u32 = gold + 1;\nyield_!();\nhero.health = ~$0gold;\nyield_!();\ncx.world.score = ~gold;",
    "let ~$0coins: u32 = 1;\nwait_until!(~coins > gold);\nprintln!(\"{~coins}\");",
    "for ~turn in 0..gold {\nyield_!(Wait::seconds(~$0turn));\nhero.health = ~turn;\n}",
    "let ~coins: u32 = 1;\nyield_!();\nlet = ;\nhero.health = ~$0coins;",
];

/** Uses all that the forms have, and compiles in each. */
const SOUND = `let mut coins: u32 = gold;
while coins > 0 {
    yield_!(hero.rest(), state = Resting);
    coins -= 1;
}
wait_while!(cx.world.score < coins, state = Waiting,);
if let few @ (1 | 2) = coins && let [_, others @ ..] = &hero.bag[..] {
    hero.health = few + others[0];
}`;

/** Coroutines whose types differ from those of the forms. */
const OTHERS = `${WORLD}
#[co::coroutine(yields = u32, answers = &str)]
pub fn ask(question: u32) -> Option<Hero> {
    let length: u32 = yield_!(question).parse().ok()?;
    yield_!(length);
    None
}

#[co::coroutine(yields = u32, answers = &str)]
pub fn interview((first, _): (u32, u32)) -> Option<u32> {
    let hired = yield_from!(ask(first))?;
    let mood = yield_from!(co::block! { yield_!(1); let hero = hired; hero.mood });
    Some(mood as u32)
}

#[co::coroutine(yields = T)]
pub fn each<T: Clone>(items: impl IntoIterator<Item = T>) {
    #[co::coroutine(yields = char)]
    fn letters() {
        yield_!('a');
    }
    for item in items {
        #[cfg(test)]
        yield_!(item.clone());
        for _letter in letters() {
            yield_!(item.clone());
        }
    }
}

#[co::coroutine(name = Door, derive(Clone))]
pub fn door(#[context] is_pushed: &mut bool) {
    let angle: f32 = 0.0;
    wait_until!(*is_pushed && angle < 1.0, state = Closed);
}

#[co::coroutine(yields = u32, answers = u32, name = Sum)]
pub fn sum() -> u32 {
    let mut total: u32 = yield_!(0);
    let mut double = || total *= 2;
    double();
    total
}

#[co::coroutine]
pub fn wait_for_score(#[context] cx: &mut Frame<'_, World>) {
    yield_from!(co::block! { wait_until!(cx.world.score > 0) });
    cx.world.score = 0;
}

impl Hero {
    #[co::coroutine(yields = u32)]
    pub fn heal(#[lent] &mut self) {
        yield_!(self.health);
        self.health += 1;
    }
}

pub mod without_imports {
    #[coroutine_core::coroutine(yields = u8)]
    pub fn one() {
        yield_!(1);
    }
}
`;

const server = new Server();

before(async () => {
    const modules = Object.entries(FORMS).map(([name, form]) => `pub mod ${name} { ${form(SOUND)} }`);
    check(OTHERS + modules.join("\n"));
    await server.start();
});
after(() => server.stop());

/** The methods, fields, locals and variants on offer, and the item `expected`. */
async function offers(source, expected) {
    const names = (await server.complete(source)).map((it) => [it.label.split("(")[0].trim(), it.kind]);
    const kept = names.filter(([name, kind]) => [2, 5, 6, 20].includes(kind) || name === expected);
    return [...new Set(kept.map(([name]) => name))].sort();
}

for (const [place, cases] of Object.entries(COMPLETIONS)) {
    for (const [body, expected] of cases) {
        let inPlainRust;
        for (const [name, form] of Object.entries(FORMS)) {
            test(`completes ${place} (${name}): ${JSON.stringify(body)}`, async () => {
                inPlainRust ??= await offers(plain(body), expected);
                assert.ok(inPlainRust.includes(expected), `a plain function has only ${inPlainRust}`);
                assert.deepEqual(await offers(form(body), expected), inPlainRust);
            });
        }
    }
}

async function assertRenames(marked) {
    const expected = marked.replace(CURSOR, "").replaceAll(/~\w+/g, "renamed");
    assert.equal(await server.rename(marked.replaceAll("~", ""), "renamed"), expected);
}

for (const [name, form] of Object.entries({ plain, ...FORMS })) {
    for (const body of RENAMES) {
        test(`renames a local (${name}): ${JSON.stringify(body)}`, () => assertRenames(form(body)));
    }
    for (const parameter of ["cx", "hero"]) {
        test(`renames the parameter ${parameter} (${name})`, () => {
            const source = form("hero.health = cx.world.score;\nyield_!();\ncx.world.score = hero.health;");
            const own = source.slice(WORLD.length).replaceAll(new RegExp(`\\b${parameter}\\b`, "g"), "~$&");
            const last = own.lastIndexOf("~") + 1;
            return assertRenames(WORLD + own.slice(0, last) + CURSOR + own.slice(last));
        });
    }
}

for (const [name, form] of Object.entries(FORMS)) {
    test(`finds no fault in a sound body (${name})`, async () => {
        assert.deepEqual(await server.problems(form(SOUND)), []);
    });
}

test("finds no fault in other kinds of coroutine", async () => {
    assert.deepEqual(await server.problems(OTHERS), []);
});

test("shows the attribute's errors, and those of types", async () => {
    const problems = async (body) => (await server.problems(FORMS.function(`${SOUND}\n${body}`))).join("\n");
    assert.match(await problems("let _ = || yield_!();"), /cannot suspend from inside a closure/);
    assert.match(await problems("wait_until!(gold);"), /expected bool, found u32/);
});

test("knows the types in a body, and the docs of its macros", async () => {
    for (const [text, shown] of [
        ["let $0hired", /hired: Hero/],
        ["let $0mood", /mood: Mood/],
        ["for $0item in", /item: T/],
        ["yield_!(question).$0parse", /fn parse/],
        ["self.$0health += 1", /health: u32/],
        ["$0yield_!(length)", /Suspends, and hands a value to the driver/],
    ]) {
        assert.match(await server.hover(OTHERS.replace(text.replace(CURSOR, ""), () => text)), shown);
    }
});

// Of a body with some syntax errors, rust-analyzer shows the attribute nothing.
for (const [state, source] of Object.entries({
    sound: OTHERS,
    refused: OTHERS.replaceAll(/^ *(yield_|wait_until)!/gm, "let _ = || yield_!();\n$&"),
    withheld: OTHERS.replaceAll(/^ *(yield_|wait_until)!/gm, "let = ;\n$&"),
})) {
    for (const [caller, shown] of [
        ["let $0it = each([1_u8]).next();", /it: Option<u8>/],
        ["let $0it = hero.heal().next();", /it: Option<u32>/],
        ["let $0it = ask(1).answer(\"\", &mut ());", /it: Step<u32, Option<Hero>>/],
        ["let $0it = recruit().step(cx);", /it: Step<Wait, Hero>/],
        ["let $0it = sum().answer(1, &mut ());", /it: Step<u32, u32>/],
        ["let $0it = door().clone();", /it: Door/],
        ["let $0it = door().step(&mut true);", /it: Step<Wait, \(\)>/],
        ...(state !== "withheld" ? [["let Door::$0Closed { .. } = door() else { return };", /Closed/]] : []),
        ...(state === "sound" ? [["let Door::Closed { angle: $0it } = door() else { return };", /it: f32/]] : []),
    ]) {
        test(`a caller sees the type of a ${state} coroutine: ${caller}`, async () => {
            const calling = `fn caller(cx: &mut Frame<'_, World>, hero: &mut Hero) { ${caller} }`;
            assert.match(await server.hover(source + calling), shown);
        });
    }
}
