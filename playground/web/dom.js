// Everything reaches the page as nodes and text, and nothing as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Gives `parent` these children, but keeps the nodes that it has: new ones cost styling and layout. */
export function patch(parent, children) {
  const old = [...parent.childNodes];
  children.forEach((child, index) => {
    const node = old[index];
    if (!node) parent.append(child);
    else if (node.isEqualNode(child)) return;
    else if (node.nodeName !== child.nodeName) node.replaceWith(child);
    else if (node instanceof Text) node.data = child.data;
    else {
      for (const name of node.getAttributeNames()) if (!child.hasAttribute(name)) node.removeAttribute(name);
      for (const { name, value } of child.attributes) {
        if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      }
      patch(node, [...child.childNodes]);
    }
  });
  for (const node of old.slice(children.length)) node.remove();
}

let timer;

/** Shows a message for a few seconds. */
export function notify(message) {
  byId("notice").textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => (byId("notice").textContent = ""), 2000 + 80 * message.length);
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} is copied.`);
  } catch {
    // There is no clipboard on a plain http host.
    prompt(`${what}:`, text);
  }
}
