/** Making one edit in a flow that has changed since: for an undo beside another tab, and for two authors' versions. */

import { asObject, flowText, isObject, type Json, parsed, same } from "./json.js";

const CONFLICT = Symbol();
type Merged = Json | undefined | typeof CONFLICT;

function identity(item: Json | undefined): Json | undefined {
  return asObject(item).id ?? asObject(item).name;
}

/** `now`, with the change from `from` to `to` made in it. */
function merged(now: Json | undefined, from: Json | undefined, to: Json | undefined): Merged {
  if (same(now, from)) return to;
  if (same(from, to) || same(now, to)) return now;
  if (isObject(now) && isObject(from) && isObject(to)) {
    const members = Object.keys({ ...now, ...to }).map((key) => [key, merged(now[key], from[key], to[key])]);
    return members.some(([, member]) => member === CONFLICT) ? CONFLICT : Object.fromEntries(members);
  }
  if (!Array.isArray(now) || !Array.isArray(from) || !Array.isArray(to)) return CONFLICT;
  // Pairing items by their place follows a renaming, but is only sound if none was added, removed or moved.
  const isAligned = (list: Json[]) =>
    list.length === from.length &&
    list.every(
      (item, index) =>
        [index, -1].includes(from.findIndex((old) => identity(old) === identity(item))) ||
        identity(item) === undefined,
    );
  if (!isAligned(now) || !isAligned(to)) return mergedByName(now, from, to);
  const items = now.map((item, index) => merged(item, from[index], to[index]));
  return items.includes(CONFLICT) ? CONFLICT : (items as Json[]);
}

/** The same for lists of steps, fields or tools, to which either side may have added, or from which removed. */
function mergedByName(now: Json[], from: Json[], to: Json[]): Merged {
  const isNamed = (list: Json[]) => list.every(identity) && new Set(list.map(identity)).size === list.length;
  if (![now, from, to].every(isNamed)) return CONFLICT;
  const isReordered = (list: Json[]) => {
    const places = list
      .map((item) => from.map(identity).indexOf(identity(item)))
      .filter((place) => place >= 0);
    return places.some((place, index) => place < (places[index - 1] ?? 0));
  };
  if (isReordered(now) && isReordered(to)) return CONFLICT;
  const [leading, following] = isReordered(to) ? [to, now] : [now, to];
  const names = leading.map(identity);
  for (const [index, name] of following.map(identity).entries()) {
    // What only the other list has goes in front of the item that follows it there.
    const next = following
      .slice(index)
      .map(identity)
      .find((later) => names.includes(later));
    if (next !== name) names.splice(next === undefined ? names.length : names.indexOf(next), 0, name);
  }
  const items = names.map((name) => {
    const named = (list: Json[]) => list.find((item) => identity(item) === name);
    return merged(named(now), named(from), named(to));
  });
  return items.includes(CONFLICT) ? CONFLICT : (items.filter((item) => item !== undefined) as Json[]);
}

/** The text `now` with the change from `from` to `to` made in it, or nothing if it has changed there too. */
export function withChange(now: string, from: string, to: string): string | undefined {
  if (now === from) return to;
  const flows = [now, from, to].map(parsed);
  const result = flows.every(isObject) ? merged(flows[0], flows[1], flows[2]) : CONFLICT;
  return result === CONFLICT ? undefined : flowText(result);
}
