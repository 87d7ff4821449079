// The menu of coroutines and their blocks, and which one is chosen.

import { byId } from "./dom.js";

export class Choice {
  /** The positions of a function and of a block in it, where block 0 is the function itself. */
  position = { site: 0, block: 0 };
  /** The cursor chooses once the user has moved it, and until the menu or a link does. */
  followsCursor = false;
  #editor;
  #listed = [];

  constructor(editor, onChoose) {
    this.#editor = editor;
    byId("coroutine").onchange = ({ target: { selectedIndex } }) => {
      const { site, block } = this.#listed[selectedIndex];
      editor.moveTo(editor.placeOf("coroutines", selectedIndex).from);
      this.set({ site, block });
      onChoose();
    };
  }

  set(position) {
    [this.position, this.followsCursor] = [position, false];
  }

  /** The chosen entry of the list, if it has one. */
  get entry() {
    return this.#listed.find(({ site, block }) => site === this.position.site && block === this.position.block);
  }

  /** The blocks of a function with an error are not known, so it keeps those that it had. */
  list(coroutines) {
    const old = this.#listed.map((entry, at) => ({ ...entry, place: this.#editor.placeOf("coroutines", at) }));
    const blocksOf = ({ site, path }) =>
      old.filter((entry) => entry.block && entry.function === path).map((entry) => ({ ...entry, site }));
    this.#listed = coroutines.flatMap((entry) => [entry, ...(entry.isRefused ? blocksOf(entry) : [])]);
    const places = this.#listed.map(({ place }) => place);
    this.#editor.setPlaces("coroutines", places);
    byId("coroutine").replaceChildren(...this.#listed.map(({ path }) => new Option(path)));
    byId("coroutine").hidden = this.#listed.length < 2;
  }

  /** Brings the choice in line with the cursor and the list. Gives whether that changed it. */
  update() {
    const before = this.entry;
    const entry =
      (this.followsCursor ? this.#listed[this.#editor.indexAtCursor("coroutines")] : undefined) ??
      before ??
      this.#listed.findLast(({ site, block }) => site <= this.position.site && !block);
    if (entry) this.position = { site: entry.site, block: entry.block };
    byId("coroutine").selectedIndex = this.#listed.indexOf(entry);
    return entry !== before;
  }
}
