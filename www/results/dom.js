// Building elements. A text always becomes a text node, so nothing that a visitor wrote is read as HTML.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined | ((event: Event) => unknown)>} attributes A function listens.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined && value !== false) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...nodes(children));
  return made;
}

/** @type {(children: (Child | Child[])[]) => (Node | string)[]} */
const nodes = (children) => children.flat().flatMap((child) => child || []);

/**
 * Replaces what an element holds, unless that would change nothing. The focus stays on the same id.
 * @param {HTMLElement} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const next = element("div", {}, ...children);
  if (next.innerHTML === parent.innerHTML) return;
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...next.childNodes);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * A drop-down list.
 * @param {string} label
 * @param {[value: string, name: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @returns {HTMLSelectElement}
 */
export function select(label, options, chosen, choose) {
  /** @type {HTMLSelectElement} */
  const list = element(
    "select",
    { "aria-label": label, change: () => choose(list.value) },
    options.map(([value, name]) => element("option", { value, selected: value === chosen }, name)),
  );
  return list;
}
