// A flow's plain text as DOM nodes.
import type { Message } from "../../entries/index.js";
import { withRunsIsolated } from "../direction.js";
import { h } from "../dom.js";

/**
 * A text whose parts stay together. French puts a space before some punctuation and inside quotation marks, where a
 * line must not break; and a number or an address must not be turned around by right-to-left text.
 */
export const unbroken = (text: string): Node | string =>
  withRunsIsolated(text.replace(/(«) | (?=[?!:;»](?![\w)(]))/g, "$1\u00a0"));

/** A link that opens beside the conversation. Any other kind of address could run code, and stays text. */
export function anchor(url: string, ...label: (Node | string)[]): Node {
  return /^(https?:\/\/|mailto:|tel:)/i.test(url)
    ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer nofollow" }, ...label)
    : h("span", {}, ...label);
}

/** A message, or its part from `from` to `to`, with the links that the flow's owner wrote. */
export function linked({ text, links }: Message, from = 0, to = text.length): (Node | string)[] {
  const nodes: (Node | string)[] = [];
  let position = from;
  for (const { start, end, label, url } of links ?? []) {
    if (start < from || end > to) continue;
    nodes.push(unbroken(text.slice(position, start)), anchor(url, label));
    position = end;
  }
  return [...nodes, unbroken(text.slice(position, to))];
}
