// Storage keys. Two widgets of one flow, or one widget with other inputs, never share a conversation.
import type { AskbackChat } from "../element.js";
import { connectedWidgets, keyPrefixOf } from "./place.js";

/** FNV-1a of a value's JSON. Comparing content lets a framework set an equal object on each render. */
export function digest(value: unknown): string {
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify(value)) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

export interface Keys {
  /** The key of the conversation. */
  own: string;
  /** The key of the same widget's conversation with no inputs and no values. Those with some add to it. */
  plain: string;
}

/** Whether a key is that of any conversation of the same widget. */
export const isOfWidget = (key: string, { plain }: Keys): boolean =>
  key === plain || key.startsWith(`${plain} with `);

function prefixOf(element: AskbackChat): string {
  const { flowId, flow } = element;
  return keyPrefixOf(element, flowId ?? Object(flow).id ?? digest([flow]));
}

function givenSuffixOf({ inputs, values }: AskbackChat): string {
  const given = [inputs, values].map((map) =>
    Object.entries(map ?? {})
      .filter(([, value]) => value !== undefined)
      .sort(([one], [other]) => (one < other ? -1 : 1)),
  );
  return given.flat().length ? ` with ${digest(given)}` : "";
}

/** Each widget's number among those that are set alike. It keeps that number when it is moved. */
const numbers = new WeakMap<AskbackChat, { settings: string; number: number }>();

function numberOf(element: AskbackChat): number {
  // Launchers come first, so that one which is on every page finds its conversation beside an inline panel too.
  const widgets = [...connectedWidgets].sort((one, other) => +one.inline - +other.inline);
  for (const widget of widgets) {
    const settings = prefixOf(widget) + givenSuffixOf(widget);
    if (numbers.get(widget)?.settings === settings) continue;
    const taken = widgets.map((other) => numbers.get(other)).filter((other) => other?.settings === settings);
    let number = 0;
    while (taken.some((other) => other?.number === number)) number++;
    numbers.set(widget, { settings, number });
  }
  return numbers.get(element)?.number ?? 0;
}

export function keysOf(element: AskbackChat): Keys {
  const number = numberOf(element);
  const plain = prefixOf(element) + (number ? ` #${number}` : "");
  return { own: plain + givenSuffixOf(element), plain };
}
