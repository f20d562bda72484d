/** A flow being edited may have any shape, so it is read and changed by path, with no trust in its types. */

import stringify from "json-stringify-pretty-compact";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type Path = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: Json | undefined): string {
  return typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
}

/** The value in a JSON text, or `undefined` if it has none. */
export function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function formatted(value: unknown, maxLength = 76): string {
  return stringify(value, { maxLength });
}

/** A flow's file. The steps come last, so that a setting added later is not buried under them. */
export function flowText(flow: Json | undefined): string {
  const { steps, ...settings } = asObject(flow);
  return `${formatted({ ...settings, steps })}\n`;
}

/** Whether two values are equal, whatever the order of their keys. */
export function same(left: Json | undefined, right: Json | undefined): boolean {
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((item, index) => same(item, right[index]));
  if (!isObject(left) || !isObject(right)) return left === right;
  return Object.keys({ ...left, ...right }).every((key) => same(left[key], right[key]));
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const key of path) {
    if (typeof key === "number") value = asList(value)[key];
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** A copy of `root` with `value` at `path`, or with nothing there if it is `undefined`. */
export function withValue(root: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === "number") return asList(root).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  const { [key]: _removed, ...others } = asObject(root);
  return inner === undefined ? others : { ...asObject(root), [key]: inner };
}

/** A copy with a key renamed in its place. */
export function withKeyRenamed(object: JsonObject, from: string, to: string): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key === from ? to : key, value]));
}

/** A path as the core writes it in errors: `steps[0].fields[1].type`. */
export function pathText(path: Path): string {
  const piece = (key: string | number, index: number) =>
    typeof key === "number" ? `[${key}]` : index ? `.${key}` : key;
  return path.map(piece).join("");
}

/** Whether the place `inner` is `outer` or lies inside it. */
export function isWithin(inner: string, outer: string): boolean {
  return outer === "" || (inner.startsWith(outer) && /^([.[]|$)/.test(inner.slice(outer.length)));
}

/** The path of what is at a place that the core names, if anything is there. */
export function pathTo(value: Json | undefined, place: string, from: Path = []): Path | undefined {
  if (pathText(from) === place) return from;
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(asObject(value));
  const key = keys.find((key) => isWithin(place, pathText([...from, key])));
  return key === undefined ? undefined : pathTo(valueAt(value, [key]), place, [...from, key]);
}

/** What someone means by typing `text` for a value of any type: JSON if it is that, and else the text. */
export function literal(text: string): Json {
  const value = parsed(text);
  return value === undefined ? text : value;
}

/** The inverse of {@link literal}. */
export function literalText(value: Json | undefined): string {
  if (value === undefined) return "";
  return typeof value === "string" && parsed(value) === undefined ? value : formatted(value, Infinity);
}

/** `base`, or else the first of `base_2`, `base_3`… that is not taken. */
export function freeName(base: string, taken: readonly string[]): string {
  if (!taken.includes(base)) return base;
  const stem = base.replace(/_\d+$/, "");
  for (let count = 2; ; count++) if (!taken.includes(`${stem}_${count}`)) return `${stem}_${count}`;
}

/** A title as a name of a to z, digits and `separator`. It is empty for a title in another script. */
export function nameFrom(title: string, separator: "_" | "-"): string {
  const words =
    title
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return words.slice(0, 5).join(separator).slice(0, 48);
}
