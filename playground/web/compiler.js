// The page's side of the worker.

/** The longest source, in UTF-16 units. */
export const MAX_LENGTH = 100_000;
const PATIENCE_SECONDS = 10;

let worker;

function reply(timeout) {
  return new Promise((resolve, reject) => {
    const slow = () =>
      reject(new Error(`The compiler was stopped after ${PATIENCE_SECONDS} seconds. Try less code.`));
    const timer = timeout && setTimeout(slow, timeout);
    worker.onerror = () => reject(new Error("The compiler could not be loaded."));
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      if (data.failure) reject(new Error(data.failure));
      else resolve(data.analysis);
    };
  });
}

/** Gives what `analyse` in wasm/src/lib.rs does, or throws a message for the user. One call at a time. */
export async function analyse(request) {
  if (request.text.length > MAX_LENGTH) {
    throw new Error(
      `This is longer than the limit of ${MAX_LENGTH.toLocaleString("en")} characters. Use \`cargo coroutine\` for it.`,
    );
  }
  try {
    if (!worker) {
      worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      await reply();
    }
    worker.postMessage(request);
    return await reply(PATIENCE_SECONDS * 1000);
  } catch (error) {
    // After a trap its memory cannot be trusted.
    worker?.terminate();
    worker = undefined;
    throw error;
  }
}
