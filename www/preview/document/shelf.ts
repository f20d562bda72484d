/**
 * The flows that this browser keeps. A new, imported or shared flow is put beside the others, never over
 * one. Each has its own storage key, so that two tabs do not undo each other's work.
 */

import { batch, computed, signal } from "@preact/signals";
import { asObject, asText, formatted, type Json, parsed } from "./json.js";
import { keysUnder, PREFIX, read, unsaved, write } from "./storage.js";

/** How a flow is tried. Values are as typed. */
export interface Setup {
  inputs: Record<string, string>;
  opening: string;
  /** A wall-clock time, `YYYY-MM-DDTHH:MM`, or empty for the real one. */
  clock: string;
}

export interface Shelved {
  key: string;
  text: string;
  setup: Setup;
}

function revived(key: string, stored: Json | undefined): Shelved {
  const { text, setup } = asObject(stored);
  const { inputs, opening, clock } = asObject(setup);
  const typed = Object.entries(asObject(inputs)).map(([name, value]) => [name, asText(value)]);
  return {
    key,
    text: asText(text),
    setup: { inputs: Object.fromEntries(typed), opening: asText(opening), clock: asText(clock) },
  };
}

function stored(): Shelved[] {
  return keysUnder("flow:")
    .sort()
    .map((key) => revived(key, read(key)));
}

export const shelf = signal(stored());
const openKey = signal(asText(read("open", "sessionStorage") ?? read("open")));

export const current = computed(
  () => shelf.value.find(({ key }) => key === openKey.value) ?? shelf.value.at(-1) ?? revived("", {}),
);

export function open(key: string): void {
  openKey.value = key;
  write("open", key);
  write("open", key, "sessionStorage");
}

/** Opens a flow beside the others, or the one that already has this very text. */
export function add(text: string): void {
  const twin = shelf.value.find((flow) => flow.text === text);
  const key = twin?.key ?? `flow:${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  batch(() => {
    if (!twin) shelf.value = [...shelf.value, revived(key, { text })];
    open(key);
    update({});
  });
}

export function addEmpty(locale: string): void {
  add(`${formatted({ id: "my-flow", locale, steps: [] }, 0)}\n`);
}

export function update(change: Partial<Omit<Shelved, "key">>): void {
  const { key, text, setup } = { ...current.value, ...change };
  shelf.value = shelf.value.map((flow) => (flow.key === key ? { key, text, setup } : flow));
  unsaved.value = !write(key, { text, setup });
}

export function remove(key: string): void {
  write(key, undefined);
  shelf.value = shelf.value.filter((flow) => flow.key !== key);
}

export function titleOf({ text }: { text: string }): string {
  const { name, id } = asObject(parsed(text));
  return asText(name) || asText(id) || (/"id"\s*:\s*"([^"]+)/.exec(text)?.[1] ?? "…");
}

/** Takes over what another tab writes. A flow that it deletes stays here, where it may be open. */
export function followOtherTabs(): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(`${PREFIX}flow:`) || newValue === null) return;
    const flow = revived(key.slice(PREFIX.length), parsed(newValue));
    const others = shelf.value.filter((other) => other.key !== flow.key);
    shelf.value = [...others, flow].sort((left, right) => (left.key < right.key ? -1 : 1));
  });
}
