// The right-hand side: one machine as a diagram, an enum and an expansion.

import { byId, copy, element, patch } from "./dom.js";
import { viewer } from "./editors.js";
import { Zoom } from "./zoom.js";

const token = (kind, text) => element("span", { className: `tok-${kind}` }, text);

function diagram({ svg, whyNoSvg, states }) {
  if (!svg) return element("p", {}, `${whyNoSvg}. Mermaid can still be copied.`);
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  for (const card of picture.querySelectorAll(".state")) {
    const { name, line } = states[card.dataset.state];
    Object.assign(card, { role: "button", tabIndex: 0, ariaLabel: `${name}, line ${line}` });
    card.ariaPressed = "false";
  }
  return picture;
}

function variant({ name, locals, held, child }, index) {
  const fields = [
    ...locals.map((local) => [local]),
    ...held.map((local) => [local, token("comment", " /* if it has a destructor */")]),
    ...(child ? [[child]] : []),
  ];
  const list = fields.flatMap((field, at) => [at ? ", " : " { ", ...field]);
  const button = element("button", { ariaPressed: "false" }, token("typeName", name));
  for (const part of list) button.append(part);
  button.append(list.length ? " }," : ",");
  button.dataset.state = index;
  return button;
}

/** Scrolls its own pane only, where `scrollIntoView` would move the whole page on a phone. */
function reveal(pane, node) {
  const [outer, inner] = [pane, node].map((box) => box.getBoundingClientRect());
  const gap = (start, end) =>
    Math.min(inner[start] - outer[start] - 16, 0) || Math.max(inner[end] - outer[end] + 24, 0);
  pane.scrollBy(gap("left", "right"), gap("top", "bottom"));
}

/** Marks the arrows from a state, and on through the branches that they lead to. */
function markWays(pane, state) {
  const nodes = new Set([String(state)]);
  for (const from of nodes) {
    for (const { classList, dataset } of pane.querySelectorAll(`[data-from="${from}"]`)) {
      classList.add("leaves");
      if (pane.querySelector(`[data-branch="${dataset.to}"]`)) nodes.add(dataset.to);
    }
  }
}

export class MachineView {
  #machine;
  #zoom = new Zoom();
  #setExpansion = viewer(byId("expansion"), "rust", "Expansion");

  constructor(onChoose) {
    const choose = (event) => {
      const state = event.target.closest("[data-state]");
      if (!state) return;
      event.preventDefault();
      onChoose(Number(state.dataset.state));
    };
    byId("enum").onclick = byId("diagram").onclick = choose;
    byId("diagram").onkeydown = (event) => void (["Enter", " "].includes(event.key) && choose(event));
    byId("copy-mermaid").onclick = () => copy(this.#machine.mermaid, "The Mermaid text");
    byId("download-svg").onclick = () => {
      const href = URL.createObjectURL(new Blob([this.#machine.svg], { type: "image/svg+xml" }));
      element("a", { href, download: `${this.#machine.name}.svg` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
  }

  /** An edit of the same machine keeps the zoom. */
  show(machine, { isAnother }) {
    patch(byId("diagram"), [diagram(machine)]);
    const name = machine.enumName ?? machine.name.replace(/(?:^|_)+(.)/gu, (_, letter) => letter.toUpperCase());
    const head = element("div", {}, token("keyword", "enum "), token("typeName", name), " {");
    patch(byId("enum"), [head, ...machine.states.map(variant), element("div", {}, "}")]);
    this.#setExpansion(machine.expansion);
    this.#offer(machine);
    if (isAnother) {
      this.#zoom.reset();
      for (const pane of [byId("enum"), byId("expansion").querySelector(".cm-scroller")]) pane.scrollTo(0, 0);
    } else this.#zoom.update();
  }

  clear(message) {
    byId("diagram").replaceChildren(element("p", {}, message));
    byId("enum").replaceChildren();
    this.#setExpansion("");
    this.#offer(undefined);
    this.#zoom.reset();
  }

  #offer(machine) {
    byId("download-svg").disabled = !machine?.svg;
    byId("copy-mermaid").disabled = !machine;
    this.#machine = machine;
  }

  /** -1 is no state. */
  highlight(index) {
    for (const pane of [byId("diagram"), byId("enum")]) {
      const chosen = pane.querySelector(`[data-state="${index}"]`);
      for (const node of pane.querySelectorAll('[aria-pressed="true"]')) node.ariaPressed = "false";
      for (const node of pane.querySelectorAll(".leaves")) node.classList.remove("leaves");
      markWays(pane, index);
      if (!chosen) continue;
      chosen.ariaPressed = "true";
      reveal(pane, chosen);
    }
  }
}
