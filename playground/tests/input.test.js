// What the page does with huge, malformed or hostile input.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { coroutine, start, states, write } from "./browser.js";

const { home, visit, stop } = await start();
after(stop);

async function assertWorks(page) {
  await write(page, coroutine("yield_!(1, state = Alive);"));
  assert.deepEqual(await states(page), ["Start", "Alive", "Done"]);
  assert.equal(await page.textContent("#problems"), "");
}

test("bad source gets a message, and the page goes on", () =>
  visit({}, async (page) => {
    for (const [text, message] of [
      ["fn open() {", /never closed/],
      ["fn f() {\n    if a {\n        g();\n    h();\n}", /^Line 2: .* missing after line 3/],
      ["fn", /unexpected end of input/],
      ["fn plain() {}", /No function here/],
      ["// x\n".repeat(30_000), /longer than the limit/],
      [coroutine(`${"(".repeat(20_000)}1${")".repeat(20_000)};`), /nested too deeply/],
      [coroutine(`${"{".repeat(1000)}1${"}".repeat(1000)};`), /nested too deeply/],
      [coroutine(`${"!".repeat(8000)}true;`), /nested too deeply/],
      [coroutine("macro_rules! half { () = }"), /expected `=>`/],
    ]) {
      await write(page, text);
      assert.match(await page.textContent("#problems"), message);
      await assertWorks(page);
    }
  }));

test("a machine that is too large to draw still has its enum", () =>
  visit({}, async (page) => {
    await write(page, coroutine("if n > 0 { return; } yield_!(n);\n".repeat(70)));
    assert.match(await page.textContent("#diagram"), /too large to draw/);
    assert.equal(await page.locator("#enum button").count(), 72);
    await assertWorks(page);
  }));

test("a bad link gets a message, and the page goes on", async () => {
  const encode = (text) => deflateSync(text).toString("base64url");
  for (const [fragment, message] of [
    ["code=%%%", /damaged/],
    ["something", /damaged/],
    [`code=${encode(coroutine("yield_!(1);")).slice(0, -8)}`, /damaged/],
    [`code=${encode(Buffer.alloc(100 << 20, "a"))}`, /more code than/],
  ]) {
    await visit({ address: `${home}#${fragment}` }, async (page) => {
      assert.match(await page.textContent("#notice"), message);
      await assertWorks(page);
    });
  }
});

test("source text stays text", () =>
  visit({}, async (page) => {
    const markup = "</text><img src=x>&lt;";
    await write(page, coroutine(`if n == "${markup}" { yield_!(1); }`));
    assert.ok(
      (await page.locator("#diagram .label").allTextContents()).some((label) => label.includes(markup)),
    );
    await write(
      page,
      `${coroutine("yield_!(1);")}\nimpl Tr for [u8; "${markup}"] { #[co::coroutine] fn f() {} }`,
    );
    assert.ok((await page.textContent("#coroutine")).includes(markup));
    assert.equal(await page.locator("main img[src=x]").count(), 0);
  }));
