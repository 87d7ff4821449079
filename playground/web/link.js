// Keeps the source in the address: `#code=` and the text, deflated, in URL-safe Base64.

import { MAX_LENGTH } from "./compiler.js";

/** No character takes more than three bytes for each of its UTF-16 units. */
const MAX_BYTES = 3 * MAX_LENGTH;
/** Safari refuses more than a hundred changes of the address in half a minute. */
const DELAY_MS = 350;
const DRAFT = `draft ${location.pathname}`;

let latest, timer;

async function encode({ text, sample }) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${new URLSearchParams(sample ? { example: sample, code } : { code })}`;
}

async function decode(code) {
  const tooLong = new RangeError("The link holds more code than the playground takes.");
  if (code.length > 2 * MAX_BYTES) throw tooLong;
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, next) {
      if ((size += chunk.length) > MAX_BYTES) throw tooLong;
      next.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) =>
      byte.charCodeAt(0),
    );
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw size > MAX_BYTES
      ? tooLong
      : new Error("The link is damaged or cut short, so its code could not be read.");
  }
}

/** The address lags behind the editor, so what a reload needs is also kept beside it. */
function keepDraft() {
  try {
    sessionStorage.setItem(DRAFT, JSON.stringify({ hash: location.hash, work: latest }));
  } catch {
    // Storage is off or full, and the address has to do.
  }
}

function draft() {
  try {
    const { hash, work } = JSON.parse(sessionStorage.getItem(DRAFT));
    return hash === location.hash ? work : undefined;
  } catch {
    return undefined;
  }
}

/** The `{ text, sample }` of the address, if it has any. Throws a message for the user. */
export async function read() {
  clearTimeout(timer);
  const kept = draft();
  if (kept || location.hash.length < 2) return kept;
  const fields = new URLSearchParams(location.hash.slice(1));
  return { text: await decode(fields.get("code") ?? ""), sample: fields.get("example") };
}

export function write(work) {
  latest = work;
  keepDraft();
  clearTimeout(timer);
  timer = setTimeout(() => address(work), DELAY_MS);
}

/** Brings the address up to date and gives it, unless the text is too long for one. */
export async function address(work) {
  if (work.text.length > MAX_LENGTH) return undefined;
  const hash = await encode(work);
  if (work === latest) {
    history.replaceState(null, "", hash);
    keepDraft();
  }
  return new URL(hash, location.href).href;
}
