/** The core's errors and warnings about a flow, in the interface's language. Its own sentences are the English. */

import type { Problem } from "../../document/problems.js";
import { filled, language, t } from "../index.js";
import { fr } from "./fr.js";
import { zh } from "./zh.js";

export function worded({ kind, args = [], nearest, known, path, message }: Problem): string {
  if (language.value === "en") return message;
  // The time zone is checked by the browser, and not by the core.
  if (!kind) return path === "timeZone" ? t("unknownZone") : message;
  const sentence = filled({ fr, zh }[language.value][kind], args);
  if (nearest) return t("didYouMean", sentence, nearest);
  if (!known) return sentence;
  return known.length ? t("useOneOf", sentence, known.join(", ")) : t("addItFirst", sentence);
}
