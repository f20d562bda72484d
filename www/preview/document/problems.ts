/** What the core refuses in the open flow, and what it warns of. */

import { computed, effect, signal } from "@preact/signals";
import { checkFlow, type FlowError, flowWarnings } from "../../entries/authoring.js";
import { text } from "./editing.js";

/** An error or a warning. Of one that the core did not word, only the `message` is known. */
export type Problem = Partial<FlowError> & { message: string };

interface Check {
  text: string;
  error: Problem | null;
  warnings: Problem[];
}

/** The core's check of the text that it saw last. */
export const checked = signal<Check | undefined>(undefined);
export const error = computed(() => checked.value?.error ?? null);
export const warnings = computed(() => checked.value?.warnings ?? []);

async function check(text: string): Promise<Check> {
  try {
    const error = await checkFlow(text);
    return { text, error, warnings: error ? [] : await flowWarnings(text) };
  } catch (failure) {
    return { text, error: { message: (failure as Error).message }, warnings: [] };
  }
}

/** Has the core check each new text. */
export function checkEdits(): void {
  effect(() => {
    void check(text.value).then((result) => {
      if (result.text === text.peek()) checked.value = result;
    });
  });
}
