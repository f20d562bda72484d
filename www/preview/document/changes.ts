/** What differs between two versions of a flow, place by place. */

import { diffArrays } from "diff";
import { asObject, asText, isObject, type Json, same } from "./json.js";

/** A step on the way to a change: a key of the flow file, or the id or name of an item. */
export type Crumb = { key: string } | { name: string };

/** With no `before` it was added, and with no `after` removed. */
export interface Change {
  place: Crumb[];
  before?: Json;
  after?: Json;
}

function nameOf(item: Json): string {
  return asText(asObject(item).id ?? asObject(item).name);
}

export function changesBetween(
  before: Json | undefined,
  after: Json | undefined,
  place: Crumb[] = [],
): Change[] {
  if (same(before, after)) return [];
  if (isObject(before) && isObject(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      changesBetween(before[key], after[key], [...place, { key }]),
    );
  }
  const [olds, news] = [before ?? [], after ?? []];
  if (!Array.isArray(olds) || !Array.isArray(news) || ![...olds, ...news].every(isObject))
    return [{ place, before, after }];
  if (![...olds, ...news].every(nameOf)) {
    return Array.from({ length: Math.max(olds.length, news.length) }).flatMap((_, index) =>
      changesBetween(olds[index], news[index], [...place, { name: `${index + 1}` }]),
    );
  }
  // A name says what kind of thing it is, so it stands in for the list's own key.
  const named = (list: Json[], name: string) => list.find((item) => nameOf(item) === name);
  const [oldNames, newNames] = [olds.map(nameOf), news.map(nameOf)];
  const isReordered = diffArrays(oldNames, newNames).some(
    ({ added, value }) => added && value.some((name) => oldNames.includes(name)),
  );
  return [
    ...(isReordered ? [{ place, before: oldNames, after: newNames }] : []),
    ...[...new Set([...newNames, ...oldNames])].flatMap((name) =>
      changesBetween(named(olds, name), named(news, name), [...place.slice(0, -1), { name }]),
    ),
  ];
}
