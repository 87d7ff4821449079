// Joins the editor, the compiler, the machine's views and the address.

import { analyse } from "./compiler.js";
import { byId, copy, element, notify } from "./dom.js";
import { Editor, viewer } from "./editors.js";
import * as link from "./link.js";
import { MachineView } from "./machine.js";
import { FIRST, samples } from "./samples.js";
import { offerThemes } from "./theme.js";

const MAX_PROBLEMS = 20;

/** The example that the text began as. */
let sample;
/** The position of the coroutine that is shown. */
let chosen = 0;
let isCompiling = false;
let isOutdated = false;
/** A link that cannot be read stays in the address until there is an edit to put there. */
let isOpening = false;

const setUnity = viewer(byId("csharp"), "csharp", "Unity C#");
const view = new MachineView((index) => {
  const place = editor.placeOf("states", index);
  if (place) editor.moveTo(place.from);
});
const editor = new Editor(byId("editor"), {
  onEdit() {
    if (!isOpening) link.write(work());
    compile();
  },
  onMove() {
    if ([-1, chosen].includes(editor.indexAtCursor("coroutines"))) queueMicrotask(highlight);
    else compile();
  },
});

const work = () => ({ text: editor.text, sample });

function highlight() {
  const index = editor.indexAtCursor("states");
  editor.highlight(editor.placeOf("states", index));
  view.highlight(index);
}

/** Compiles the newest text, and shows no result for an older one. */
async function compile() {
  isOutdated = true;
  if (isCompiling) return;
  isCompiling = true;
  byId("machine").ariaBusy = "true";
  try {
    while (isOutdated) {
      isOutdated = false;
      const failed = ({ message }) => ({ problems: [{ message }] });
      const analysis = await analyse({ text: editor.text, cursor: editor.cursor, chosen }).catch(failed);
      if (!isOutdated) show(analysis);
    }
  } finally {
    isCompiling = false;
    byId("machine").ariaBusy = "false";
  }
}

function show({ problems, coroutines, machine, ...analysis }) {
  if (coroutines) {
    chosen = analysis.chosen;
    editor.setPlaces(
      "coroutines",
      coroutines.map(({ place }) => place),
    );
    byId("coroutine").replaceChildren(
      ...coroutines.map(({ path }, index) => new Option(path, index, false, index === chosen)),
    );
    byId("coroutine").hidden = coroutines.length < 2;
  }
  if (machine)
    editor.setPlaces(
      "states",
      machine.states.map(({ place }) => place),
    );
  view.show(machine);
  highlight();

  const remarks = [];
  if (coroutines?.length === 0) remarks.push("No function here has the attribute #[co::coroutine].");
  if (machine?.unset.length) remarks.push(`#[cfg] takes these as unset: ${machine.unset.join(", ")}.`);
  if (problems.length > MAX_PROBLEMS) remarks.push(`And ${problems.length - MAX_PROBLEMS} more.`);
  editor.underline(problems.filter(({ place }) => place));
  byId("problems").replaceChildren(
    ...problems.slice(0, MAX_PROBLEMS).map(listed),
    ...remarks.map((remark) => element("li", { className: "remark" }, remark)),
  );
}

function listed({ message, place }) {
  if (!place) return element("li", {}, message);
  const onclick = () => editor.moveTo(place.from, { takesFocus: true });
  return element("li", {}, element("button", { onclick }, `Line ${editor.lineAt(place.from)}: ${message}`));
}

function open(opened) {
  sample = samples.has(opened.sample) ? opened.sample : undefined;
  chosen = 0;
  const unity = samples.get(sample)?.unity;
  byId("unity").hidden = !unity;
  setUnity(unity ?? "");
  byId("sample").value = sample ?? "";
  editor.text = opened.text;
  compile();
}

const example = (name) => ({ text: samples.get(name).text, sample: name });

async function openAddress(fallback) {
  const opened = (await link.read().catch(({ message }) => notify(message))) ?? fallback;
  if (!opened) return;
  isOpening = true;
  open(opened);
  isOpening = false;
}

const heading = Object.assign(new Option("Examples…", ""), { disabled: true });
byId("sample").append(heading, ...Array.from(samples, ([name, { title }]) => new Option(title, name)));
byId("sample").onchange = ({ target }) => open(example(target.value));
byId("coroutine").onchange = ({ target }) =>
  editor.moveTo(editor.placeOf("coroutines", Number(target.value)).from);
byId("copy-link").onclick = async () => {
  const address = await link.address(work());
  if (address) copy(address, "The link");
  else notify("This is too long for a link.");
};
offerThemes(byId("theme"));
addEventListener("hashchange", () => openAddress());
openAddress(example(FIRST));
