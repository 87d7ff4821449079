// How the picture fills its pane.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { choose, coroutine, settled, start, states, write } from "./browser.js";

const { visit, stop } = await start();
after(stop);

const laptop = { viewport: { width: 1440, height: 900 } };
const WAITS = coroutine("wait_until!(is_ready(n));\n".repeat(30));

/** The size of its text in pixels, whether all of it is in view, and how far it is scrolled. */
const view = (page) =>
  page.$eval("#diagram", (pane) => {
    const picture = pane.querySelector("svg");
    return {
      text: (12 * picture.getBoundingClientRect().width) / picture.viewBox.baseVal.width,
      isWhole: pane.scrollWidth <= pane.clientWidth && pane.scrollHeight <= pane.clientHeight,
      top: pane.scrollTop,
    };
  });

test("the picture of each example is whole, and can be read", () =>
  visit(laptop, async (page) => {
    for (const name of await page.$$eval("#sample :enabled", (options) => options.map(({ value }) => value))) {
      await choose(page, "#sample", name);
      const { text, isWhole } = await view(page);
      assert.ok(isWhole && text > 10.9, `${name}: ${text}`);
    }
  }));

test("a long script starts readable, and can be fitted, zoomed and dragged", () =>
  visit(laptop, async (page) => {
    await write(page, WAITS);
    assert.equal((await states(page)).length, 32);
    await page.click("#fit");
    const fitted = await view(page);
    assert.ok(fitted.isWhole && fitted.text < 6);
    await page.click("#zoom-in");
    await page.press("#diagram", "+");
    await page.click("#zoom-out");
    assert.ok(Math.abs((await view(page)).text / fitted.text - 1.25) < 0.01);

    const state = page.locator('#diagram [data-state="15"]');
    const before = await state.boundingBox();
    const [x, y] = [before.x + before.width / 2, before.y + before.height / 2];
    await page.mouse.move(x, y);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
    await page.waitForFunction((old) => document.querySelector('[data-state="15"]').getBoundingClientRect().width > old + 2, before.width);
    const zoomed = await state.boundingBox();
    assert.ok(Math.abs(zoomed.y + zoomed.height / 2 - y) < 3);

    const { top } = await view(page);
    await page.mouse.down();
    await page.mouse.move(x, y - 50, { steps: 3 });
    await page.mouse.up();
    assert.ok(Math.abs((await view(page)).top - top - 50) < 2);
    assert.equal(await state.getAttribute("aria-pressed"), "false");
  }));

test("an edit keeps the view, and another picture resets it", () =>
  visit(laptop, async (page) => {
    await write(page, `${WAITS}\n${WAITS.replace("demo", "other")}\n`);
    const first = await view(page);
    assert.ok(first.text > 10.9 && first.top === 0);
    await page.click("#zoom-in");
    await page.$eval("#diagram", (pane) => pane.scrollTo(0, 500));
    const moved = await view(page);
    await page.press("#editor .cm-content", "Enter");
    await settled(page);
    assert.deepEqual(await view(page), moved);
    await choose(page, "#coroutine", { label: "other" });
    assert.deepEqual(await view(page), first);
  }));

test("the pane can take the whole page", () =>
  visit(laptop, async (page) => {
    await page.click("#enlarge");
    assert.ok((await page.locator("#diagram").boundingBox()).width > 1400);
    await page.click("#enlarge");
    assert.ok(await page.isVisible("#editor"));
  }));

test("a state's arrows are marked on through the branch that they lead to", () =>
  visit(laptop, async (page) => {
    await page.click('#diagram .state:has-text("Looking")');
    const marked = await page.locator("#diagram .label.leaves").allTextContents();
    assert.deepEqual(marked.sort(), ["!cx.world.alarm", "cx.world.alarm"]);
  }));
