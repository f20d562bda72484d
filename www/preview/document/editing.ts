/** The open flow. Its text is the one truth: the form and the JSON view both read and write it. */

import { computed, effect, signal } from "@preact/signals";
import { checkFlow } from "../../entries/authoring.js";
import {
  asObject,
  formatted,
  isObject,
  type Json,
  type Path,
  parsed,
  pathText,
  valueAt,
  withValue,
} from "./json.js";
import { current, update } from "./shelf.js";

/** Edits to one place that follow each other this closely are undone together. */
const BURST_MS = 800;
const UNDO_DEPTH = 200;

export const flowKey = computed(() => current.value.key);
export const text = computed(() => current.value.text);

/** The flow as JSON, or `undefined` while its text is no JSON object. */
export const flow = computed(() => {
  const value = parsed(text.value);
  return isObject(value) ? value : undefined;
});

/** What the core refuses in a flow. */
export interface Fault {
  message: string;
  path?: string | null;
}

/** The core's verdict on the text that it saw last. */
export const checked = signal<{ text: string; fault: Fault | null } | undefined>(undefined);
export const fault = computed(() => checked.value?.fault ?? null);

export const history = signal<{ past: string[]; future: string[] }>({ past: [], future: [] });
let burst = { place: "", until: 0 };

export function at(path: Path): Json | undefined {
  return valueAt(flow.value, path);
}

/** Replaces the text. Edits with the same `place` may be undone as one. */
export function setText(next: string, place?: string): void {
  if (next === text.value) return;
  if (place !== burst.place || Date.now() > burst.until) {
    history.value = { past: [...history.value.past, text.value].slice(-UNDO_DEPTH), future: [] };
  }
  burst = { place: place ?? "", until: Date.now() + BURST_MS };
  update({ text: next });
}

/** Writes the steps last, so that a setting added later is not buried under them. */
export function setFlow(next: Json | undefined, place?: string): void {
  const { steps, ...settings } = asObject(next);
  setText(`${formatted({ ...settings, steps })}\n`, place);
}

/** Sets a value as it is being typed, or removes it. */
export function set(path: Path, value: Json | undefined): void {
  setFlow(withValue(flow.value, path, value), typeof path.at(-1) === "string" ? pathText(path) : undefined);
}

/** Sets a list or an object that the flow need not have, and removes it once it is empty. */
export function setCollection(path: Path, value: Json | undefined, typedKey?: string): void {
  const kept = value && Object.keys(value).length ? value : undefined;
  setFlow(withValue(flow.value, path, kept), typedKey && pathText([...path, typedKey]));
}

export function undo(): void {
  const { past, future } = history.value;
  travel(past.at(-1), { past: past.slice(0, -1), future: [...future, text.value] });
}

export function redo(): void {
  const { past, future } = history.value;
  travel(future.at(-1), { past: [...past, text.value], future: future.slice(0, -1) });
}

function travel(to: string | undefined, next: typeof history.value): void {
  if (to === undefined) return;
  burst = { place: "", until: 0 };
  history.value = next;
  update({ text: to });
}

/** Has the core check each new text, and starts a new history for each flow. */
export function watchFlow(): void {
  effect(() => {
    const seen = text.value;
    const keep = (fault: Fault | null) => {
      if (seen === text.peek()) checked.value = { text: seen, fault };
    };
    checkFlow(seen).then(keep, (error: Error) => keep({ message: error.message }));
  });
  effect(() => {
    void flowKey.value;
    history.value = { past: [], future: [] };
    burst = { place: "", until: 0 };
  });
}
