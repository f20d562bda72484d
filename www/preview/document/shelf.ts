/**
 * The flows that this browser keeps. A new, imported or shared flow is put beside the others, never over
 * one. Each has its own storage key, so that two tabs do not undo each other's work.
 */

import { batch, computed, signal } from "@preact/signals";
import { asObject, asText, formatted, type Json, parsed } from "./json.js";
import { localesOf, textIn } from "./locales.js";
import { keysUnder, PREFIX, read, write } from "./storage.js";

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
  /** Whether the browser's storage has it as it is here; or the write failed, or another tab deleted it. */
  storage: "saved" | "failed" | "deleted";
}

function revived(key: string, stored: Json | undefined): Shelved {
  const { text, setup } = asObject(stored);
  const { inputs, opening, clock } = asObject(setup);
  const typed = Object.entries(asObject(inputs)).map(([name, value]) => [name, asText(value)]);
  return {
    key,
    text: asText(text),
    setup: { inputs: Object.fromEntries(typed), opening: asText(opening), clock: asText(clock) },
    storage: "saved",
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

function newKey(): string {
  return `flow:${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
}

/** Opens a flow beside the others, or the one that already has this very text. */
export function add(text: string): void {
  const twin = shelf.value.find((flow) => flow.text === text);
  const key = twin?.key ?? newKey();
  batch(() => {
    if (!twin) shelf.value = [...shelf.value, revived(key, { text })];
    open(key);
    save();
  });
}

export function addEmpty(locale: string): void {
  add(`${formatted({ id: "my-flow", locale, steps: [] }, 0)}\n`);
}

export function update(change: Partial<Pick<Shelved, "text" | "setup">>): void {
  const { key, text, setup } = { ...current.value, ...change };
  const storage = write(key, { text, setup }) ? "saved" : "failed";
  shelf.value = shelf.value.map((flow) => (flow.key === key ? { key, text, setup, storage } : flow));
}

export function save(): void {
  update({});
}

export function remove(key: string): void {
  write(key, undefined);
  shelf.value = shelf.value.filter((flow) => flow.key !== key);
}

export function titleOf({ text }: { text: string }): string {
  const flow = asObject(parsed(text));
  return (
    asText(textIn(flow.name, localesOf(flow)[0])) ||
    asText(flow.id) ||
    (/"id"\s*:\s*"([^"]+)/.exec(text)?.[1] ?? "…")
  );
}

/** Takes over what another tab wrote under `key`, or deleted there. What only this tab has is never lost. */
function takeOver(key: string): void {
  const [own, theirs] = [shelf.value.find((flow) => flow.key === key), read(key)];
  const next = shelf.value.filter((flow) => flow !== own);
  const isOpen = own === current.value;
  if (theirs !== undefined) next.push(revived(key, theirs));
  const left: Shelved | undefined =
    own?.storage === "failed"
      ? { ...own, key: newKey() }
      : own && theirs === undefined && isOpen
        ? { ...own, storage: "deleted" }
        : undefined;
  batch(() => {
    if (left) next.push(left);
    openKey.value = left && isOpen ? left.key : current.value.key;
    shelf.value = next.sort((one, other) => (one.key < other.key ? -1 : 1));
  });
}

export function followOtherTabs(): void {
  addEventListener("storage", ({ key }) => {
    // No key means that the storage was cleared.
    if (key === null) for (const flow of shelf.value) takeOver(flow.key);
    else if (key.startsWith(`${PREFIX}flow:`)) takeOver(key.slice(PREFIX.length));
  });
}

/** Has the browser ask before a flow that could not be saved is closed. */
export function guardUnsaved(): void {
  addEventListener("beforeunload", (event) => {
    if (shelf.value.some(({ storage }) => storage === "failed")) event.preventDefault();
  });
}
