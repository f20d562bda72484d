/**
 * The flows that this browser keeps. A new, imported or shared flow is put beside the others, never over
 * one. Each has its own storage key, so that two tabs do not undo each other's work.
 */

import { batch, computed, signal } from "@preact/signals";
import { language } from "../words/index.js";
import { asObject, asText, formatted, type Json, parsed, same } from "./json.js";
import { localesOf, textIn } from "./locales.js";
import { keysUnder, PREFIX, read, write } from "./storage.js";

/** How a flow is tried. Values are as typed. */
export interface Setup {
  inputs: Record<string, string>;
  opening: string;
  /** A wall-clock time, `YYYY-MM-DDTHH:MM`, or empty for the real one. */
  clock: string;
}

/** The version on the server that a flow was last published as, or opened from. */
export interface Published {
  id: string;
  version: string;
  text: string;
  /** Whether it was read with a client's key, which is shown no secret. */
  byClient: boolean;
}

export const NEW_FLOW_ID = "my-flow";

export interface Shelved {
  key: string;
  text: string;
  setup: Setup;
  /** When its text last changed, in milliseconds since 1970. */
  editedAt: number;
  published?: Published;
  /** Whether the browser's storage has it as it is here; or the write failed, or another tab deleted it. */
  storage: "saved" | "failed" | "deleted";
}

export function revived(key: string, stored: Json | undefined): Shelved {
  const { text, setup, editedAt, published } = asObject(stored);
  const { id, version, text: source, byClient } = asObject(published);
  const { inputs, opening, clock } = asObject(setup);
  const typed = Object.entries(asObject(inputs)).map(([name, value]) => [name, asText(value)]);
  return {
    key,
    text: asText(text),
    setup: { inputs: Object.fromEntries(typed), opening: asText(opening), clock: asText(clock) },
    // A key starts with the time at which its flow was added.
    editedAt: Number(editedAt) || Number.parseInt(key.slice("flow:".length, -4), 36) || 0,
    published: id
      ? { id: asText(id), version: asText(version), text: asText(source), byClient: byClient === true }
      : undefined,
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

/** Puts a flow beside the others, under a new key, which it returns. */
export function shelve(flow: Pick<Shelved, "text"> & Partial<Shelved>): string {
  const key = newKey();
  batch(() => {
    shelf.value = [...shelf.value, { ...revived(key, {}), ...flow, key }];
    update({}, key);
  });
  return key;
}

/** Opens a flow beside the others, or the one that already has this very text. */
export function add(text: string): void {
  const twin = shelf.value.find((flow) => flow.text === text);
  batch(() => {
    open(twin?.key ?? shelve({ text }));
    save();
  });
}

export function addEmpty(): void {
  add(`${formatted({ id: NEW_FLOW_ID, locale: language.value, steps: [] }, 0)}\n`);
}

/** Whether it is a new flow that nothing has been put in. */
export function isUntouched({ text }: Shelved): boolean {
  const { locale: _locale, ...rest } = asObject(parsed(text));
  return same(rest, { id: NEW_FLOW_ID, steps: [] });
}

export function update(change: Partial<Omit<Shelved, "key" | "storage">>, key = current.value.key): void {
  const old = shelf.value.find((flow) => flow.key === key);
  if (!old) return;
  const editedAt = change.text === undefined ? old.editedAt : Date.now();
  const { key: _key, storage: _storage, ...content } = { ...old, editedAt, ...change };
  const storage = write(key, content) ? "saved" : "failed";
  shelf.value = shelf.value.map((flow) => (flow === old ? { key, ...content, storage } : flow));
}

export function save(): void {
  update({});
}

/** Takes a flow off the shelf. The last one gives way to an empty one. */
export function remove(key: string): void {
  write(key, undefined);
  batch(() => {
    shelf.value = shelf.value.filter((flow) => flow.key !== key);
    if (!shelf.value.length) addEmpty();
  });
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
