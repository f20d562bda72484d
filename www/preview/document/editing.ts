/** The open flow. Its text is the one truth: the form and the JSON view both read and write it. */

import { computed, effect, signal } from "@preact/signals";
import { tell } from "../parts/notice.js";
import { t } from "../words/index.js";
import { flowText, isObject, type Json, type Path, parsed, pathText, valueAt, withValue } from "./json.js";
import { withChange } from "./merging.js";
import { current, open, update } from "./shelf.js";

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

/** One change of the text in this tab. */
interface Edit {
  before: string;
  after: string;
}

export const history = signal<{ past: Edit[]; future: Edit[] }>({ past: [], future: [] });
let burst = { place: "", until: 0 };

export function at(path: Path): Json | undefined {
  return valueAt(flow.value, path);
}

/** Replaces the text. Edits with the same `place` may be undone as one. */
export function setText(next: string, place?: string): void {
  if (next === text.value) return;
  const { past } = history.value;
  const last = past.at(-1);
  const goesOn = last?.after === text.value && place === burst.place && Date.now() <= burst.until;
  const edits = goesOn
    ? past.with(-1, { before: last.before, after: next })
    : [...past, { before: text.value, after: next }];
  history.value = { past: edits.slice(-UNDO_DEPTH), future: [] };
  burst = { place: place ?? "", until: Date.now() + BURST_MS };
  update({ text: next });
}

export function setFlow(next: Json | undefined, place?: string): void {
  setText(flowText(next), place);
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

/** Makes an edit that takes something out of the flow, says so, and offers to bring it back. */
export function removing(what: string, edit: () => void): void {
  const [key, before] = [flowKey.value, text.value];
  edit();
  const after = text.value;
  const bringBack = () => {
    open(key);
    const restored = withChange(text.value, after, before);
    if (restored === undefined) tell(t("changedSince"));
    else setText(restored);
  };
  tell(what, "good", { label: t("bringBack"), run: bringBack });
}

export function undo(): void {
  const { past, future } = history.value;
  const edit = past.at(-1);
  if (edit) travel(edit.after, edit.before, { past: past.slice(0, -1), future: [...future, edit] });
}

export function redo(): void {
  const { past, future } = history.value;
  const edit = future.at(-1);
  if (edit) travel(edit.before, edit.after, { past: [...past, edit], future: future.slice(0, -1) });
}

function travel(from: string, to: string, next: typeof history.value): void {
  const changed = withChange(text.value, from, to);
  burst = { place: "", until: 0 };
  if (changed === undefined) {
    tell(t("changedElsewhere"));
    return;
  }
  history.value = next;
  update({ text: changed });
}

/** Starts a new history for each flow. */
export function keepHistory(): void {
  effect(() => {
    void flowKey.value;
    history.value = { past: [], future: [] };
    burst = { place: "", until: 0 };
  });
}
