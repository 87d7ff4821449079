// The menu. The tests of cargo-coroutine compile and run each Rust file.

import fibonacci from "../samples/fibonacci.rs";
import fade from "../samples/fade.rs";
import fadeInUnity from "../samples/fade.cs";
import door from "../samples/door.rs";
import waves from "../samples/waves.rs";
import wavesInUnity from "../samples/waves.cs";
import guard from "../samples/guard.rs";
import guardInUnity from "../samples/guard.cs";
import tree from "../samples/tree.rs";
import shop from "../samples/shop.rs";
import boss from "../samples/boss.rs";

export const FIRST = "guard";

export const samples = new Map([
  ["fibonacci", { title: "Fibonacci", text: fibonacci }],
  ["fade", { title: "Fade out", text: fade, unity: fadeInUnity }],
  ["door", { title: "A door, as a named enum", text: door }],
  ["waves", { title: "Enemy waves", text: waves, unity: wavesInUnity }],
  ["guard", { title: "A guard on patrol", text: guard, unity: guardInUnity }],
  ["tree", { title: "Walking a tree", text: tree }],
  ["shop", { title: "A dialogue with answers", text: shop }],
  ["boss", { title: "A boss fight", text: boss }],
]);
