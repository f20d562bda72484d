/** Why the reader did not settle a reply, in the interface's language. The core's own reasons are the English. */

import type { Objection } from "../../../generated/types.js";
import { language } from "../index.js";
import { fr } from "./fr.js";
import { zh } from "./zh.js";

export function vetoReason({ name, reason }: Objection): string {
  const reasons: Record<string, string> = { en: {}, fr, zh }[language.value];
  return reasons[name] ?? reason;
}
