// Bundles web/ into dist/, and with --serve serves that. `cargo run -p playground` calls it, after it has
// put the compiler into web/generated/.

import { rm } from "node:fs/promises";
import * as esbuild from "esbuild";

await rm("dist", { recursive: true, force: true });
const context = await esbuild.context({
  entryPoints: [
    "index.html",
    "icon.svg",
    "style.css",
    "main.js",
    "worker.js",
    "generated/compiler_bg.wasm",
  ].map((name) => `web/${name}`),
  entryNames: "[name]",
  outdir: "dist",
  loader: { ".html": "copy", ".svg": "copy", ".wasm": "copy", ".rs": "text", ".cs": "text" },
  bundle: true,
  format: "esm",
  minify: true,
});
await context.rebuild();
console.log(`Built ${process.cwd()}/dist`);

if (process.argv.includes("--serve")) {
  const { port } = await context.serve({ host: "127.0.0.1", servedir: "dist" });
  console.log(`Serving it at http://127.0.0.1:${port}/ (Ctrl-C stops)`);
} else {
  await context.dispose();
}
