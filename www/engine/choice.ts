import type { LoadCore } from "./core.js";
import { calling, text } from "./error.js";
import { loadFor } from "./language.js";

type Scalar = string | number | boolean;

/** Choices, in any form that a field's `enum` takes. */
export type Choices =
  string | readonly (Scalar | { value: Scalar; label?: string; synonyms?: readonly string[] })[];

/** The value of the one choice that a reply picks for certain, or `null`. */
export async function matchChoice(
  loadCore: LoadCore,
  reply: string,
  choices: Choices,
  locale = "en",
): Promise<Scalar | null> {
  const core = await loadFor(loadCore, "lean", locale);
  return calling(() => core.matchChoice(text(reply, "reply"), choices, text(locale, "locale")));
}
