/**
 * A switch in the form, such as a field's type, takes out of the flow what no longer applies. That is set
 * aside here until the page is closed, and comes back when the switch does.
 */

import { at, flowKey } from "./editing.js";
import { asObject, asText, type Json, type Path } from "./json.js";

const aside = new Map<string, Json | undefined>();

/** A place by the ids and names on the way to it, which outlast a change of order. */
function keyOf(path: Path): string {
  const pieces = path.map((key, depth) => {
    const { id, name } = asObject(typeof key === "number" && at(path.slice(0, depth + 1)));
    return asText(id ?? name ?? key);
  });
  return [flowKey.value, ...pieces, ""].join("\n");
}

/** Sets `held` aside as the form `from` of a place, and gives what was set aside as its form `to`. */
export function swapped(path: Path, from: string, held: Json | undefined, to: string): Json | undefined {
  aside.set(keyOf(path) + from, held);
  return aside.get(keyOf(path) + to);
}

/** Runs a change that renames the item at `path`, and keeps what is set aside inside it. */
export function renamingAside(path: Path, rename: () => void): void {
  const before = keyOf(path);
  rename();
  for (const [key, held] of [...aside].filter(([key]) => key.startsWith(before))) {
    aside.delete(key);
    aside.set(keyOf(path) + key.slice(before.length), held);
  }
}
