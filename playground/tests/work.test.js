// The page loses nothing that was written in it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { choose, copied, coroutine, settled, source, start, states, write } from "./browser.js";

const { home, visit, stop } = await start();
after(stop);

const MINE = coroutine("yield_!(1, state = Mine);");
const drawn = (page, state) => page.waitForSelector(`#diagram .name:text-is("${state}")`);

test("Back and Forward move between one's own code and an example, even after a reload", () =>
  visit({}, async (page) => {
    await write(page, MINE);
    await choose(page, "#sample", "door");
    await page.reload();
    await drawn(page, "Slamming");
    await write(page, coroutine("yield_!(1, state = Second);"));
    await page.goBack();
    await drawn(page, "Mine");
    assert.equal(await source(page), MINE);
    await page.goForward();
    await drawn(page, "Second");
  }));

test("Back works when the browser stores nothing", () =>
  visit({}, async (page) => {
    await page.evaluate(() => (Storage.prototype.setItem = () => {
      throw new Error("full");
    }));
    await write(page, MINE);
    await choose(page, "#sample", "door");
    await page.goBack();
    await drawn(page, "Mine");
  }));

test("the menu has the last edit, in a later tab too", () =>
  visit({}, async (page) => {
    assert.ok(await page.$eval('#sample [value="own"]', (option) => option.hidden));
    await write(page, MINE);
    await choose(page, "#sample", "door");
    await choose(page, "#sample", "waves");
    const later = await page.context().newPage();
    await page.close();
    await later.goto(home);
    await settled(later);
    await choose(later, "#sample", { label: "Your last edit" });
    assert.equal(await source(later), MINE);
  }));

test("undo takes back an example, but not the first text", () =>
  visit({}, async (page) => {
    const undo = () => page.press("#editor .cm-content", "ControlOrMeta+z");
    const first = await source(page);
    await undo();
    assert.equal(await source(page), first);
    await write(page, MINE);
    await choose(page, "#sample", "door");
    await undo();
    assert.equal(await source(page), MINE);
  }));

test("the C# stands only beside the text that it is the same as", () =>
  visit({}, async (page) => {
    await visit({ address: await copied(page, "#copy-link") }, async (page) =>
      assert.ok(await page.isVisible("#unity")),
    );
    await write(page, MINE);
    assert.ok(await page.isHidden("#unity"));
    assert.equal(await page.inputValue("#sample"), "own");
    const address = await copied(page, "#copy-link");
    await visit({ address: `${address}&example=guard` }, async (page) => assert.ok(await page.isHidden("#unity")));
    await page.press("#editor .cm-content", "ControlOrMeta+z");
    assert.ok(await page.isVisible("#unity"));
  }));

test("a link and a reload keep the coroutine that is chosen", () =>
  visit({}, async (page) => {
    await write(page, `${MINE}\n#[co::coroutine] fn other() { yield_!((), state = Other); }\n`);
    await choose(page, "#coroutine", { label: "other" });
    const address = await copied(page, "#copy-link");
    await page.reload();
    await drawn(page, "Other");
    for (const [site, state] of [
      ["1", "Other"],
      ["99", "Other"],
      ["x", "Mine"],
    ]) {
      await visit({ address: address.replace("site=1", `site=${site}`) }, async (page) =>
        assert.deepEqual(await states(page), ["Start", state, "Done"]),
      );
    }
  }));
