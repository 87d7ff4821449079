// The browser's two stores, either of which may be off or full. What they refuse lasts until the page is left.

function store(name) {
  const refused = new Map();
  return {
    get(key) {
      try {
        return refused.get(key) ?? JSON.parse(window[name].getItem(`${location.pathname} ${key}`)) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      refused.set(key, value);
      try {
        // An older value must not outlive one that does not fit.
        window[name].removeItem(`${location.pathname} ${key}`);
        window[name].setItem(`${location.pathname} ${key}`, JSON.stringify(value));
        refused.delete(key);
      } catch {
        // It stays in `refused`.
      }
    },
  };
}

export const forTab = store("sessionStorage");
export const forGood = store("localStorage");
