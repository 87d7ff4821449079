// Keeps the work in the address: `#code=` and the text, deflated, in URL-safe Base64, and the positions of the
// function and the block that are shown, unless they are 0.

import { MAX_LENGTH } from "./compiler.js";
import { forTab } from "./storage.js";

/** No character takes more than three bytes for each of its UTF-16 units. */
const MAX_BYTES = 3 * MAX_LENGTH;
/** Safari refuses more than a hundred changes of the address in half a minute. */
const DELAY_MS = 350;

/** The address lags behind the editor, so each entry of the history has a draft, which does not. This is its key. */
let draft;
let latest, timer;

async function encode({ text, site, block }) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${new URLSearchParams({ ...(site ? { site } : {}), ...(block ? { block } : {}), code })}`;
}

async function decode(code) {
  const tooLong = new RangeError("The link holds more code than the playground takes.");
  if (code.length > 2 * MAX_BYTES) throw tooLong;
  let size = 0;
  const chunks = [];
  const collect = new WritableStream({
    write(chunk) {
      if ((size += chunk.length) > MAX_BYTES) throw tooLong;
      chunks.push(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) =>
      byte.charCodeAt(0),
    );
    await new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeTo(collect);
    return await new Blob(chunks).text();
  } catch {
    throw size > MAX_BYTES
      ? tooLong
      : new Error("The link is damaged or cut short, so its code could not be read.");
  }
}

const newDraft = () => `draft ${Date.now()} ${Math.random()}`;

/** `how` is `pushState` or `replaceState`. */
function enter(how, key) {
  draft = key;
  history[how]({ draft }, "");
  forTab.set("last draft", draft);
}

/** The `{ text, site, block }` of this entry of the history, if it has any. Throws a message for the user. */
export async function read() {
  clearTimeout(timer);
  latest = undefined;
  // A reload that begins as the address changes can lose the entry's state.
  const isReload = !draft && performance.getEntriesByType("navigation")[0]?.type === "reload";
  enter("replaceState", history.state?.draft ?? (isReload ? forTab.get("last draft") : undefined) ?? newDraft());
  const kept = forTab.get(draft);
  if (kept || location.hash.length < 2) return kept;
  const fields = new URLSearchParams(location.hash.slice(1));
  const position = (name) => Number(fields.get(name)?.match(/^\d{1,6}$/) ?? 0);
  return { text: await decode(fields.get("code") ?? ""), site: position("site"), block: position("block") };
}

export function write(work) {
  latest = work;
  forTab.set(draft, work);
  clearTimeout(timer);
  timer = setTimeout(() => address(work), DELAY_MS);
}

/** Leaves the present work where Back finds it. */
export function push(work) {
  enter("pushState", newDraft());
  write(work);
}

/** Brings the address up to date and gives it, unless the text is too long for one. */
export async function address(work) {
  if (work.text.length > MAX_LENGTH) return undefined;
  const hash = await encode(work);
  if (work === latest) history.replaceState(history.state, "", hash);
  return new URL(hash, location.href).href;
}
