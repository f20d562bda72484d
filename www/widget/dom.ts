type Attributes = Record<string, string | number | boolean | null | undefined>;
type Child = Node | string | false | null | undefined;

/** Sets attributes; `false`, `null` and `undefined` remove one. */
export function set(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
}

/** Builds an element. Strings become text nodes, so nothing here can be read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  set(element, attributes);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** A decorative icon: one stroked path on a 24-unit square. */
export function icon(outline: string): SVGSVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  set(picture, { viewBox: "0 0 24 24", "aria-hidden": "true" });
  set(picture.appendChild(document.createElementNS(namespace, "path")), { d: outline });
  return picture;
}

/** Styles a shadow root. A constructed sheet passes `style-src 'self'`, which a `<style>` does not. */
export function adopt(root: ShadowRoot, css: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

/** The language tag that a widget asks for: its `locale`, or else that of the page around it. */
export const localeOf = (element: Element): string =>
  element.getAttribute("locale") || (element.closest("[lang]")?.getAttribute("lang") ?? "");

/** The language of a tag: `zh` for `zh-CN`. */
export const languageOf = (tag: string): string => tag.toLowerCase().replace(/[-_].*/, "");

/** The speech bubble of the launcher and the header. */
export const BUBBLE =
  "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-4.5L8 20.5V17H7a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8.5 10.5c1.7 2.2 5.3 2.2 7 0";
