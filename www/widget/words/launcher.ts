// The launcher's words.
import { words as english, type LauncherWords } from "../../generated/launcher-en.js";
import { others } from "../../generated/launcher-words.js";
import { Translated } from "./translated.js";

export type { LauncherWords };

export const launcherWords = new Translated(english, others);
