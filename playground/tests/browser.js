// Serves dist/ under a path, as a plain static host would, and opens it in headless Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const BASE = "/some/deep/path/";
// Not every host knows the type of WebAssembly, so this one does not.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

function executable() {
  const folders = process.env.PATH.split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("install Chromium, or set CHROMIUM to its path");
}

export async function start() {
  const server = createServer(async ({ url }, response) => {
    const name = url.startsWith(BASE) ? url.slice(BASE.length) || "index.html" : "missing";
    const body = await readFile(new URL(`../dist/${name}`, import.meta.url)).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
      .end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const home = `http://127.0.0.1:${server.address().port}${BASE}`;
  const browser = await chromium.launch({ executablePath: executable() });

  /** Hands `use` a fresh page, and fails if that throws an error or loads anything from elsewhere. */
  async function visit({ address = home, ...options }, use) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 860 },
      permissions: ["clipboard-read", "clipboard-write"],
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
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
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
