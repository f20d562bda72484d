/** Taking back one edit of a flow's text, while keeping what another tab has changed since. */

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
  // Items are paired by their place, which is only sound if none was added, removed or moved.
  const isAligned = (list: Json[]) =>
    list.length === from.length &&
    list.every(
      (item, index) =>
        [index, -1].includes(from.findIndex((old) => identity(old) === identity(item))) ||
        identity(item) === undefined,
    );
  if (!isAligned(now) || !isAligned(to)) return CONFLICT;
  const items = now.map((item, index) => merged(item, from[index], to[index]));
  return items.includes(CONFLICT) ? CONFLICT : (items as Json[]);
}

/** The text `now` with the change from `from` to `to` made in it, or nothing if it has changed there too. */
export function withChange(now: string, from: string, to: string): string | undefined {
  if (now === from) return to;
  const flows = [now, from, to].map(parsed);
  const result = flows.every(isObject) ? merged(flows[0], flows[1], flows[2]) : CONFLICT;
  return result === CONFLICT ? undefined : flowText(result);
}
