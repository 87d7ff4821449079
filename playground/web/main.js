// Joins the editor, the compiler, the machine's views and the address.

import { Choice } from "./choice.js";
import { analyse } from "./compiler.js";
import { byId, copy, element, notify } from "./dom.js";
import { Editor, viewer } from "./editors.js";
import * as link from "./link.js";
import { MachineView } from "./machine.js";
import { FIRST, samples } from "./samples.js";
import { forGood } from "./storage.js";
import { offerThemes } from "./theme.js";

const MAX_PROBLEMS = 20;
/** The menu's entry for the text that was edited last, and its key in storage. */
const OWN = "own";

/** The entry of the list of coroutines whose machine is in view. */
let shown;
/** The last text that had no error, with its list of coroutines. */
let sound;
let isCompiling = false;
let isOutdated = false;
/** Opening a text is no edit. So a link that cannot be read stays in the address, for one thing. */
let isOpening = false;

const setUnity = viewer(byId("csharp"), "csharp", "Unity C#");
const view = new MachineView((index) => {
  const place = editor.placeOf("states", index);
  if (!place) return;
  // The place of a block's state may also be the edge of another block.
  const { position } = choice;
  editor.moveTo(place.from);
  choice.set(position);
});
const editor = new Editor(byId("editor"), {
  onEdit() {
    if (isOpening) return;
    choice.followsCursor = true;
    link.write(work());
    if (!exampleInEditor()) forGood.set(OWN, work());
    showOrigin();
    compile();
  },
  onMove() {
    choice.followsCursor = true;
    queueMicrotask(() => (choice.update() ? onChoose() : highlight()));
  },
});
const choice = new Choice(editor, onChoose);

const work = () => ({ text: editor.text, ...choice.position });
const example = (name) => ({ text: samples.get(name).text, site: 0, block: 0 });
const isSame = (one, other) => one && other && one.function === other.function && one.block === other.block;

function onChoose() {
  link.write(work());
  compile();
}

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
      await compileOnce();
    }
  } finally {
    isCompiling = false;
    byId("machine").ariaBusy = "false";
  }
}

async function compileOnce() {
  const failed = ({ message }) => ({ problems: [{ message }] });
  const { problems, coroutines, machine } = await analyse(work()).catch(failed);
  if (isOutdated) return;
  if (coroutines) choice.list(coroutines);
  if (choice.update()) return onChoose();
  if (!problems.length) sound = { ...editor.snapshot(), coroutines };

  const { entry } = choice;
  const isKept = !machine && isSame(entry, shown);
  const newest = machine ?? (isKept ? undefined : await beforeTheError(entry));
  if (isOutdated) return;
  if (newest) view.show(newest, { isAnother: !isSame(entry, shown) });
  else if (!isKept)
    view.clear(entry ? `${entry.path} is drawn once the error is mended.` : "There is no machine to show yet.");
  if (!isKept) editor.setPlaces("states", newest?.states.map(({ place }) => place) ?? []);
  shown = newest || isKept ? entry : undefined;
  byId("stale").hidden = Boolean(machine || !shown);
  highlight();
  report(problems, [
    coroutines?.length === 0 && "No function here has the attribute #[co::coroutine].",
    machine?.unset.length && `#[cfg] takes these as unset: ${machine.unset.join(", ")}.`,
  ]);
}

/** The machine that `entry` had in the last text without an error, if any. */
async function beforeTheError(entry) {
  const old = sound?.coroutines.find((other) => isSame(entry, other));
  if (!old) return undefined;
  const { text, now } = sound;
  const { machine } = await analyse({ text, site: old.site, block: old.block }).catch(() => ({}));
  for (const state of machine?.states ?? []) state.place = now(state.place);
  return machine;
}

function report(problems, remarks) {
  remarks.push(problems.length > MAX_PROBLEMS && `And ${problems.length - MAX_PROBLEMS} more.`);
  editor.underline(problems.filter(({ place }) => place));
  byId("problems").replaceChildren(
    ...problems.slice(0, MAX_PROBLEMS).map(listed),
    ...remarks.filter(Boolean).map((remark) => element("li", { className: "remark" }, remark)),
  );
}

function listed({ message, place }) {
  if (!place) return element("li", {}, message);
  const onclick = () => editor.moveTo(place.from, { takesFocus: true });
  return element("li", {}, element("button", { onclick }, `Line ${editor.lineAt(place.from)}: ${message}`));
}

/** Its name, if the text is that of an example and nothing else. */
function exampleInEditor() {
  const { text } = editor;
  return [...samples.keys()].find((name) => samples.get(name).text.replaceAll("\r\n", "\n") === text);
}

/** The menu and the C# follow from the text, so that neither can be wrong about it. */
function showOrigin() {
  const [name, own] = [exampleInEditor(), forGood.get(OWN)];
  const unity = samples.get(name)?.unity;
  byId("unity").hidden = !unity;
  if (unity) setUnity(unity);
  ownOption.hidden = ownOption.disabled = !own;
  byId("sample").value = name ?? (own?.text === editor.text ? OWN : "");
}

function open({ text, site, block }, { canBeUndone = true } = {}) {
  shown = sound = undefined;
  isOpening = true;
  editor.replace(text, { canBeUndone });
  isOpening = false;
  choice.list([]);
  choice.set({ site, block });
  showOrigin();
  compile();
}

/** An address without code is that of the first example. */
async function openAddress({ isFirst }) {
  try {
    open((await link.read()) ?? example(FIRST), { canBeUndone: !isFirst });
  } catch ({ message }) {
    notify(message);
    if (isFirst) open(example(FIRST), { canBeUndone: false });
  }
}

const ownOption = new Option("Your last edit", OWN);
byId("sample").append(
  Object.assign(new Option("Examples…", ""), { disabled: true }),
  ownOption,
  ...Array.from(samples, ([name, { title }]) => new Option(title, name)),
);
byId("sample").onchange = ({ target: { value } }) => {
  const chosen = value === OWN ? forGood.get(OWN) : example(value);
  if (!chosen) return showOrigin();
  const isLeavingWork = !exampleInEditor();
  link.push(chosen);
  open(chosen);
  if (isLeavingWork) notify("Back returns to your code.");
};
byId("copy-link").onclick = async () => {
  const address = await link.address(work());
  if (address) copy(address, "The link");
  else notify("This is too long for a link.");
};
offerThemes(byId("theme"));
addEventListener("popstate", () => openAddress({ isFirst: false }));
openAddress({ isFirst: true });
