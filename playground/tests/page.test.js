// What the page does for someone who uses it.

import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { after, test } from "node:test";
import { choose, copied, coroutine, needs, settled, source, start, states, write } from "./browser.js";

const { visit, stop } = await start();
after(stop);

const highlighted = async (page) => (await page.locator(".chosen-yield").allTextContents()).join("");

test("an edit changes the diagram, the enum and the expansion", () =>
  visit({}, async (page) => {
    assert.match(await page.textContent("header"), /does not type-check or run/);
    await write(page, coroutine("let torch = light();\nyield_!(1, state = Lit);\nyield_!(n);"));
    assert.deepEqual(await states(page), ["Start", "Lit", "Yield2", "Done"]);
    assert.equal(
      await page.textContent('#enum [data-state="1"]'),
      "Lit { n, torch /* if it has a destructor */ },",
    );
    assert.match(await page.textContent("#expansion"), /fn demo\(/);
    assert.ok(await page.locator("#editor .tok-keyword").count());
  }));

test("every example is in the menu, and compiles", () =>
  visit({}, async (page) => {
    const files = await readdir(new URL("../samples", import.meta.url));
    for (const name of files.filter((file) => file.endsWith(".rs")).map((file) => file.slice(0, -3))) {
      await page.selectOption("#sample", name);
      await settled(page);
      assert.equal(await page.textContent("#problems"), "", name);
      assert.ok(await page.isHidden("#stale"), name);
      assert.equal(await page.isVisible("#unity"), files.includes(`${name}.cs`), name);
    }
  }));

test("a state and its yield highlight each other, after any characters", () =>
  visit({}, async (page) => {
    await write(page, coroutine('say("é🦀");\nyield_!(1, state = One);\nyield_!(2, state = Two);'));
    await page.click('#diagram [data-state="2"]');
    assert.equal(await highlighted(page), "yield_!(2, state = Two)");
    await page.click('#editor .cm-line:has-text("One")', { position: { x: 30, y: 8 } });
    await page.waitForSelector('#diagram [data-state="1"][aria-pressed="true"]');
    assert.match(await page.textContent('#enum [aria-pressed="true"]'), /^One/);
  }));

test("the cursor and the menu choose among several coroutines", () =>
  visit({}, async (page) => {
    await page.selectOption("#coroutine", { label: "walk_to" });
    await settled(page);
    assert.deepEqual(await states(page), ["Start", "Stepping", "Done"]);
    await page.click('#editor .cm-line:has-text("Looking")');
    await page.waitForSelector('#diagram .name:text("Looking")');
  }));

test("an error is underlined, and the last picture stays and still points at its yields", () =>
  visit({}, async (page) => {
    await write(page, coroutine("yield_!(1, state = Kept);"));
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("End");
    await page.keyboard.insertText(" let f = || yield_!(0);");
    await settled(page);
    assert.match(
      await page.textContent("#problems"),
      /^Line 2: `yield_!` cannot suspend from inside a closure/,
    );
    assert.equal(await page.textContent(".cm-lintRange-error"), "yield_");
    assert.ok(await page.isVisible("#stale"));
    await page.click('#diagram .state:has-text("Kept")');
    assert.equal(await highlighted(page), "yield_!(1, state = Kept)");
  }));

test("with an error in the source, the menu and the picture name the same coroutine", needs("downloads"), () =>
  visit({}, async (page) => {
    for (const error of ["fn open() {\n", "let f = || yield_!(0);\n"]) {
      await choose(page, "#sample", "boss");
      await page.click('#editor .cm-line:has-text("let mut angle")', { position: { x: 4, y: 8 } });
      await page.keyboard.insertText(error);
      await settled(page);
      assert.notEqual(await page.textContent("#problems"), "");
      for (const [label, state] of [
        ["hurt_to", "Holding"],
        ["spiral", "Reloading"],
      ]) {
        await choose(page, "#coroutine", { label });
        assert.equal(await page.textContent("#diagram .title"), label);
        const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download-svg")]);
        assert.equal(download.suggestedFilename(), `${label}.svg`);
        await page.click(`#diagram .state:has-text("${state}")`);
        assert.match(await highlighted(page), new RegExp(`^\\w+!\\(.*state = ${state}\\)$`));
      }
      assert.ok(await page.isVisible("#stale"));
    }
  }));

test("a coroutine that has never compiled shows no other's picture", () =>
  visit({}, async (page) => {
    await write(page, `#[co::coroutine] fn bad() { || yield_!(); }\n${coroutine("yield_!(1);")}`);
    await choose(page, "#coroutine", { label: "bad" });
    assert.equal(await page.textContent("#diagram"), "bad is drawn once the error is mended.");
    assert.equal(await page.textContent("#enum"), "");
    assert.ok((await page.isDisabled("#download-svg")) && (await page.isDisabled("#copy-mermaid")));
  }));

test("a block is listed, chosen like a coroutine, and kept through an error in it", () =>
  visit({}, async (page) => {
    await write(page, coroutine("yield_from!(co::block! {\nyield_!(n, state = Inner);\n}, state = Outer);"));
    assert.deepEqual(await page.locator("#coroutine option").allTextContents(), ["demo", "demo, block on line 3"]);
    await page.click('#diagram .state:has-text("Outer")');
    await settled(page);
    assert.deepEqual(await states(page), ["Start", "Outer", "Done"]);
    await page.click('#editor .cm-line:has-text("Inner")');
    await page.waitForSelector('#diagram .name:text("Inner")');
    const address = await copied(page, "#copy-link");
    await page.click('#editor .cm-line:has-text("Inner")');
    await page.keyboard.insertText("let");
    await settled(page);
    assert.ok(await page.isVisible("#stale"));
    assert.deepEqual(await states(page), ["Start", "Inner", "Done"]);
    await visit({ address }, async (page) => assert.deepEqual(await states(page), ["Start", "Inner", "Done"]));
  }));

test("the enum has the name that `name =` gives", () =>
  visit({}, async (page) => {
    await write(page, "#[co::coroutine(name = Gate)] fn swing_open() { yield_!(); }");
    assert.match(await page.textContent("#enum"), /^enum Gate \{/);
  }));

test("each pane shows that it has the focus", () =>
  visit({}, async (page) => {
    const ringed = new Set();
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      const { pane, hasRing } = await page.evaluate(() => {
        const node = document.activeElement;
        const isRinged = (it) => it && parseInt(getComputedStyle(it).outlineWidth) >= 2 && getComputedStyle(it).outlineStyle !== "none";
        const hasRing = node === document.body || !document.hasFocus() || isRinged(node) || isRinged(node.closest("section"));
        return { pane: node.closest("[id]")?.id, hasRing };
      });
      assert.ok(hasRing, pane);
      ringed.add(pane);
    }
    for (const pane of ["editor", "csharp", "diagram", "enum", "expansion"]) assert.ok(ringed.has(pane), pane);
  }));

test("a link carries the source, and a reload at once loses nothing", async () => {
  const text = coroutine('say("é🦀 #&=%");\nyield_!(1, state = Shared);');
  let address;
  await visit({}, async (page) => {
    await write(page, text);
    await page.reload();
    await settled(page);
    assert.equal(await source(page), text);
    address = await copied(page, "#copy-link");
  });
  await visit({ address }, async (page) => assert.equal(await source(page), text));
  await visit({}, async (page) => {
    await page.evaluate((address) => (location.href = address), address);
    await page.waitForSelector('#diagram .name:text("Shared")');
  });
});

test("the diagram is downloaded as SVG and copied as Mermaid", needs("downloads"), () =>
  visit({}, async (page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download-svg")]);
    assert.equal(download.suggestedFilename(), "patrol.svg");
    assert.match(await readFile(await download.path(), "utf8"), /^<svg xmlns=[^]*>Walking</);
    assert.match(await copied(page, "#copy-mermaid"), /^stateDiagram-v2\n[^]*Walking/);
  }));

test("the keyboard leaves the editor, and chooses a state", () =>
  visit({}, async (page) => {
    await page.focus("#editor .cm-content");
    const isOnLooking = () => page.evaluate(() => document.activeElement.ariaLabel?.startsWith("Looking"));
    for (let presses = 0; presses < 15 && !(await isOnLooking()); presses++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.match(await highlighted(page), /state = Looking/);
    assert.ok(await isOnLooking());
  }));

test("it follows the system's theme until another is chosen", needs("colour schemes"), () =>
  visit({ colorScheme: "dark" }, async (page) => {
    const red = () =>
      page.$eval("#diagram .paper", (paper) => Number(getComputedStyle(paper).fill.match(/\d+/)));
    assert.ok((await red()) < 60);
    await page.click("#theme");
    await page.reload();
    await settled(page);
    assert.equal(await red(), 255);
  }));

test("it fits a phone's width", () =>
  visit({ viewport: { width: 360, height: 740 } }, async (page) => {
    assert.equal(await page.$eval("html", (it) => it.scrollWidth - it.clientWidth), 0);
    for (const pane of ["#editor", "#diagram", "#enum", "#expansion"]) {
      const { width, height } = await page.locator(pane).boundingBox();
      assert.ok(width > 320 && height > 100, pane);
    }
  }));

test("on a phone, choosing a coroutine or a state leaves the diagram in view", () =>
  visit({ viewport: { width: 360, height: 740 } }, async (page) => {
    await choose(page, "#sample", "boss");
    await page.$eval("#picture", (picture) => picture.scrollIntoView());
    const top = async () => {
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      return (await page.locator("#picture").boundingBox()).y;
    };
    const before = await top();
    await choose(page, "#coroutine", { label: "hurt_to" });
    assert.equal(await top(), before);
    // `page.click` may scroll the page itself.
    const { x, y, width, height } = await page.locator('#diagram .state:has-text("Holding")').boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    assert.match(await highlighted(page), /state = Holding/);
    assert.equal(await top(), before);
    assert.ok(await page.$eval("#editor .cm-scroller", (editor) => editor.scrollTop > 0));
  }));
