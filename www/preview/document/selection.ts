/** What the editor shows. */

import { computed, signal } from "@preact/signals";
import { flow } from "./editing.js";
import { type Path, pathText } from "./json.js";
import { localesOf } from "./locales.js";
import { stepsOf } from "./steps.js";
import { kept, oneOf } from "./storage.js";

/** The selected step's path. The empty path is the flow's own settings. */
export const selection = signal<Path>(["steps", 0]);

/** The selected step, unless the flow's settings show, as they do when that step is gone. */
export const selected = computed(() =>
  stepsOf(flow.value).find(({ path }) => pathText(path) === pathText(selection.value)),
);

export const view = kept("view", oneOf("form", "json"), "sessionStorage");

export const locales = computed(() => localesOf(flow.value));
export const chosenLocale = signal("");

/** The one of the flow's locales whose texts the form shows, and in which the chat runs. */
export const shownLocale = computed(
  () => locales.value.find((locale) => locale === chosenLocale.value) ?? locales.value[0],
);

/** Which pane a narrow window shows. */
export const pane = signal<"edit" | "try">("edit");

/** A request to bring a place into view. Each is a new object, so the same place can be asked for again. */
export const sought = signal<{ place: string } | undefined>(undefined);
