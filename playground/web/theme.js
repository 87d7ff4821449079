// Light or dark: as the system has it, until the button says otherwise.

import { forGood } from "./storage.js";

export function offerThemes(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const show = () => (button.ariaPressed = String(isDark()));
  button.onclick = () => {
    root.theme = isDark() ? "light" : "dark";
    show();
    forGood.set("theme", root.theme);
  };
  root.theme = forGood.get("theme") ?? "";
  system.onchange = show;
  show();
}
