/** The importers' notes and refusals, in the interface's language. Their own sentences are the English. */

import type { Phrase } from "../../../generated/types.js";
import { filled, language } from "../index.js";
import { worded } from "../problems/index.js";
import { fr } from "./fr.js";
import { zh } from "./zh.js";

export function phrased(phrase: Phrase): string {
  if (typeof phrase === "string") return phrase;
  if (Array.isArray(phrase)) return phrase.map(phrased).join("");
  if (!("remark" in phrase)) return worded(phrase);
  if (language.value === "en") return phrase.message;
  return filled({ fr, zh }[language.value][phrase.remark], phrase.args.map(phrased));
}
