// Measures how long an edit of a 100-line coroutine takes to show: from the key to the next frame after
// the diagram has changed.

import { coroutine, settled, start, write } from "./browser.js";

const phase = (index) => `    let goal${index} = pick(n);
    while distance(goal${index}) > 1 {
        step_towards(goal${index});
        yield_!(n, state = Walking${index});
    }
    yield_from!(attack(goal${index}));
    if is_hurt() {
        yield_!(0, state = Resting${index});
    }
    log(n);`;
const bodies = {
  "a script, 32 states": Array.from({ length: 10 }, (_, index) => phase(index)).join("\n"),
  "a yield on each line, 102 states": Array.from(
    { length: 100 },
    (_, index) => `    yield_!(n + ${index});`,
  ).join("\n"),
};

const { visit, stop } = await start();
for (const [name, body] of Object.entries(bodies)) {
  await visit({}, async (page) => {
    await write(page, coroutine(body));
    await page.keyboard.press("ControlOrMeta+Home");
    await page.evaluate(() => {
      let pressed;
      window.times = [];
      addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
      const record = () =>
        requestAnimationFrame(() => setTimeout(() => window.times.push(performance.now() - pressed)));
      new MutationObserver(record).observe(document.getElementById("diagram"), { subtree: true, characterData: true });
    });
    // A new line changes the line of every state.
    for (let edit = 1; edit <= 21; edit++) {
      await page.keyboard.press("Enter");
      await page.waitForFunction((count) => window.times.length >= count, edit, { polling: 150 });
      await settled(page);
    }
    const times = (await page.evaluate(() => window.times)).sort((a, b) => a - b);
    console.log(`${name}: least ${times[0].toFixed(0)} ms, median ${times[10].toFixed(0)} ms`);
  });
}
await stop();
