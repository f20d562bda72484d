import { languageOf } from "../dom.js";
import { words as english, type Words } from "./en.js";

export type { Words };

/** English is built in, so that there is text to show when a download fails. */
const OTHERS: Record<string, () => Promise<{ words: Words }>> = {
  fr: () => import("./fr.js"),
  zh: () => import("./zh.js"),
};

const downloaded = new Map<string, Words>();

/** The download that must end before `wordsFor` knows this language, if any. */
export function downloadWords(tag: string): Promise<unknown> | undefined {
  const language = languageOf(tag);
  if (downloaded.has(language)) return undefined;
  return OTHERS[language]?.().then(
    ({ words }) => downloaded.set(language, words),
    () => downloaded.set(language, english),
  );
}

/** The interface text for a language tag. */
export const wordsFor = (tag: string): Words => downloaded.get(languageOf(tag)) ?? english;
