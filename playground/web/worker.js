// Runs the compiler off the page's thread, where it can be stopped.

import load, { analyse } from "./generated/compiler.js";

const loading = load({ module_or_path: new URL("compiler_bg.wasm", import.meta.url) });
loading.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ failure: `The compiler could not be loaded: ${error.message}` }),
);

onmessage = ({ data: { text, site, block } }) => {
  try {
    postMessage({ analysis: JSON.parse(analyse(text, site, block)) });
  } catch (error) {
    const isDeep = error instanceof RangeError || error.name === "InternalError";
    postMessage({
      failure: isDeep
        ? "This is nested too deeply for the browser."
        : `The compiler stopped on this input: ${error.message}`,
    });
  }
};
