// Serves dist/ under a path, as a plain static host would, and opens it in a headless browser: Chromium, or
// Firefox with `PLAYGROUND_BROWSER=firefox`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium, firefox } from "playwright-core";

const BASE = "/some/deep/path/";
// Not every host knows the type of WebAssembly, so this one does not.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

function executable(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return process.env[variable] ?? found ?? assert.fail(`install ${names[0]}, or set ${variable} to its path`);
}

const BROWSERS = {
  chromium: {
    launch: () =>
      chromium.launch({ executablePath: executable("CHROMIUM", "chromium", "chromium-browser", "google-chrome") }),
    permissions: ["clipboard-read", "clipboard-write"],
  },
  firefox: {
    // This channel drives an unpatched Firefox, which has a preference in place of those permissions.
    // From 1.65 on, Playwright sends it a command that the ESR does not know.
    launch: () =>
      firefox.launch({
        channel: "moz-firefox",
        executablePath: executable("FIREFOX", "firefox", "firefox-esr"),
        firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
      }),
    permissions: [],
  },
};

const name = process.env.PLAYGROUND_BROWSER ?? "chromium";
/** The options of a test that needs what Playwright cannot do in an unpatched Firefox. */
export const needs = (ability) => ({ skip: name === "firefox" && `the driver has no ${ability}` });

export async function start() {
  const server = createServer(async ({ url }, response) => {
    const file = url.startsWith(BASE) ? url.slice(BASE.length) || "index.html" : "missing";
    const body = await readFile(new URL(`../dist/${file}`, import.meta.url)).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const home = `http://127.0.0.1:${server.address().port}${BASE}`;
  const { launch, permissions } = BROWSERS[name];
  const browser = await launch();

  /** Hands `use` a fresh page, and fails if that throws an error or loads anything from elsewhere. */
  async function visit({ address = home, ...options }, use) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 860 },
      permissions,
      ...options,
    });
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) || request.url().startsWith(home) || faults.push(request.url()),
    );
    try {
      await page.goto(address);
      await settled(page);
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  }
  return { home, visit, stop: () => browser.close().then(() => server.close()) };
}

export const settled = (page) => page.waitForSelector('#machine[aria-busy="false"]');

/** Replaces the source by pasting. */
export async function write(page, text) {
  await page.focus("#editor .cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
  await settled(page);
}

export const source = async (page) => (await page.locator("#editor .cm-line").allTextContents()).join("\n");

/** Clicks the button, and gives what it copied. */
export async function copied(page, button) {
  await page.evaluate(() => (document.getElementById("notice").textContent = ""));
  await page.click(button);
  await page.waitForSelector("#notice:has-text('copied')");
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function choose(page, menu, option) {
  await page.selectOption(menu, option);
  await settled(page);
}

export const states = (page) => page.locator("#diagram .name").allTextContents();
export const coroutine = (body) => `#[co::coroutine(yields = u32)]\nfn demo(n: u32) {\n${body}\n}`;
