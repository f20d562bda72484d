/** What the editor shows. */

import { computed, effect, signal } from "@preact/signals";
import { flow, flowKey } from "./editing.js";
import { type Path, pathText } from "./json.js";
import { languageOf, localesOf } from "./locales.js";
import { type Placed, stepsOf } from "./steps.js";
import { kept, oneOf } from "./storage.js";

/** The selected step's path. The empty path is the flow's own settings. */
export const selection = signal<Path>(["steps", 0]);

/** The selected step, unless the flow's settings show, as they do when that step is gone. */
export const selected = computed(() =>
  stepsOf(flow.value).find(({ path }) => pathText(path) === pathText(selection.value)),
);

/** Keeps the form on its step when an undo, the JSON view or another tab moves that step. */
export function followSelectedStep(): void {
  let seen = { key: flowKey.peek(), steps: stepsOf(flow.peek()), path: selection.peek() };
  effect(() => {
    if (!flow.value) return;
    const before = seen;
    seen = { key: flowKey.value, steps: stepsOf(flow.value), path: selection.value };
    const isHere = ({ path }: Placed) => pathText(path) === pathText(seen.path);
    const [was, is] = [before.steps.find(isHere), seen.steps.find(isHere)];
    if (before.key !== seen.key || before.path !== seen.path || !was || was.id === is?.id) return;
    const moved = seen.steps.find(({ id }) => id === was.id);
    const isRenamed = is && !before.steps.some(({ id }) => id === is.id);
    if (moved || !isRenamed) selection.value = moved?.path ?? [];
  });
}

export const view = kept("view", oneOf("form", "json"), "sessionStorage");

export const locales = computed(() => localesOf(flow.value));
export const chosenLocale = signal("");

/** The one of the flow's locales whose texts the form shows, and in which the chat runs. */
export const shownLocale = computed(
  () => locales.value.find((locale) => locale === chosenLocale.value) ?? locales.value[0],
);

/** Shows the texts of a locale, or of a language as the core names it. */
export function showLocale(tag: string): void {
  chosenLocale.value = locales.value.find((locale) => locale === tag || languageOf(locale) === tag) ?? "";
}

/** Which pane a narrow window shows. */
export const pane = signal<"edit" | "try">("edit");

/** A request to bring a place into view. Each is a new object, so the same place can be asked for again. */
export const sought = signal<{ place: string } | undefined>(undefined);
