// Light or dark: as the system has it, until the button says otherwise.

export function offerThemes(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const show = () => (button.ariaPressed = String(isDark()));
  button.onclick = () => {
    root.theme = isDark() ? "light" : "dark";
    show();
    withStorage((storage) => storage.setItem("theme", root.theme));
  };
  withStorage((storage) => (root.theme = storage.getItem("theme") ?? ""));
  system.onchange = show;
  show();
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is off, so the choice lasts until the page is left.
  }
}
