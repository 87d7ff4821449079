// Runs the WebAssembly build that is named on the command line.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const scene = instance.exports.main(0, 0);
console.log(scene ? `scene ${scene} has other bits in WebAssembly` : "WebAssembly gives the bits on record");
process.exit(scene);
