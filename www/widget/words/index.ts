import { inLanguage } from "../dom.js";
import { en, type Words } from "./en.js";
import { fr } from "./fr.js";
import { zh } from "./zh.js";

export type { Words };

/** The interface text for a language tag. */
export const wordsFor = (tag: string): Words => inLanguage({ en, fr, zh }, tag);
