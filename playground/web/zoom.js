// How large the picture is drawn, and which part of it is in view.

import { byId } from "./dom.js";

/** The picture's text has 12 pixels. It is not shrunk below 11 unless that is asked for. */
const READABLE = 11 / 12;
const [LEAST, MOST, STEP] = [0.02, 4, 1.25];
/** A press that moves less than this many pixels is a click. */
const SLACK = 4;

const whole = ({ across, down }) => Math.min(across, down, 1);
const readable = (room) => (whole(room) >= READABLE ? whole(room) : Math.max(Math.min(room.across, 1), READABLE));

export class Zoom {
  #pane = byId("diagram");
  /** Gives the scale, from those at which the picture would fill the pane. */
  #rule = readable;
  #scale = 1;

  constructor() {
    const actions = {
      "+": () => this.#zoom(STEP),
      "-": () => this.#zoom(1 / STEP),
      0: () => this.#follow(whole),
    };
    byId("zoom-in").onclick = actions["="] = actions["+"];
    byId("zoom-out").onclick = actions["-"];
    byId("fit").onclick = actions[0];
    byId("enlarge").onclick = ({ target }) => {
      target.ariaPressed = String(document.body.classList.toggle("enlarged"));
    };
    this.#pane.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => ctrlKey || metaKey || actions[key]?.());
    // A pinch on a touchpad arrives in the same way.
    const onWheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoom(STEP ** -Math.max(-1, Math.min(event.deltaY / 25, 1)), event);
    };
    this.#pane.addEventListener("wheel", onWheel, { passive: false });
    this.#pane.onpointerdown = (event) => this.#drag(event);
    new ResizeObserver(() => this.update()).observe(this.#pane, { box: "border-box" });
  }

  /** For another picture: all of it if it can be read so, and else its start. */
  reset() {
    this.#follow(readable);
    const [pane, start] = [this.#pane, this.#pane.querySelector(".state")].map((it) => it?.getBoundingClientRect());
    if (start) this.#pane.scrollBy(start.left + start.width / 2 - pane.left - pane.width / 2, 0);
    this.#pane.scrollTop = 0;
  }

  update() {
    const picture = this.#pane.querySelector("svg");
    for (const id of ["zoom-in", "zoom-out", "fit"]) byId(id).disabled = !picture;
    byId("scale").hidden = !picture;
    if (!picture) return;
    const { width, height } = picture.viewBox.baseVal;
    const { clientWidth, offsetHeight } = this.#pane;
    this.#scale = this.#rule({ across: (clientWidth - 1) / width, down: (offsetHeight - 1) / height });
    this.#pane.style.setProperty("--width", `${width * this.#scale}px`);
    byId("scale").textContent = `${Math.round(100 * this.#scale)}%`;
  }

  #follow(rule) {
    this.#rule = rule;
    this.update();
  }

  /** What is under the pointer, or else in the middle of the pane, stays there. */
  #zoom(factor, pointer) {
    const picture = this.#pane.querySelector("svg");
    if (!picture) return;
    const [pane, before] = [this.#pane, picture].map((it) => it.getBoundingClientRect());
    const x = pointer?.clientX ?? pane.left + pane.width / 2;
    const y = pointer?.clientY ?? pane.top + pane.height / 2;
    const scale = Math.max(Math.min(LEAST, this.#scale), Math.min(this.#scale * factor, MOST));
    this.#follow(() => scale);
    const after = picture.getBoundingClientRect();
    const growth = after.width / before.width;
    this.#pane.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  }

  /** A finger scrolls the pane by itself. */
  #drag(press) {
    const pane = this.#pane;
    if (press.pointerType !== "mouse" || press.button !== 0 || !press.target.closest("svg")) return;
    const { scrollLeft, scrollTop } = pane;
    pane.onpointermove = ({ clientX, clientY, buttons }) => {
      if (!buttons) return void (pane.onpointermove = null);
      const [x, y] = [clientX - press.clientX, clientY - press.clientY];
      // The capture also keeps the release from choosing a state.
      if (Math.hypot(x, y) > SLACK) pane.setPointerCapture(press.pointerId);
      if (pane.hasPointerCapture(press.pointerId)) pane.scrollTo(scrollLeft - x, scrollTop - y);
    };
  }
}
