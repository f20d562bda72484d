import { languageOf } from "../dom.js";
import { Download } from "../download.js";
import { words as english, type Words } from "./en.js";

export type { Words };

/** English is built in, so that there is text to show when a download fails. */
const OTHERS = new Map<string, Download<{ words: Words }>>([
  ["fr", new Download(() => import("./fr.js"))],
  ["zh", new Download(() => import("./zh.js"))],
]);

/** The download of a language tag's interface text, if it needs one. */
export const downloadOfWords = (tag: string): Download<{ words: Words }> | undefined =>
  OTHERS.get(languageOf(tag));

/** The interface text for a language tag. */
export const wordsFor = (tag: string): Words => downloadOfWords(tag)?.part?.words ?? english;
