/** The project's example flows, as starting points. */

import { selection } from "./document/selection.js";
import { add, titleOf } from "./document/shelf.js";

/** The texts of examples/flows/, put in by the build. */
declare const EXAMPLE_FLOWS: string[];

export const EXAMPLES = EXAMPLE_FLOWS.map((text) => ({ title: titleOf({ text }), text }));

export function openExample({ text }: { text: string }): void {
  add(text);
  selection.value = ["steps", 0];
}
