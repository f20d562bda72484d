// The panel's words.
import { words as english, type Words } from "../../generated/widget-en.js";
import { others } from "../../generated/widget-words.js";
import { Translated } from "./translated.js";

export type { Words };

export const panelWords = new Translated(english, others);
