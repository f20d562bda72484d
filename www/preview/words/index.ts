/** The interface's words. A language is a file here and in each folder, and a line in {@link LANGUAGES}. */

import { kept } from "../document/storage.js";
import { en } from "./en.js";
import { fr } from "./fr.js";
import { en as publishingEn } from "./publishing/en.js";
import { fr as publishingFr } from "./publishing/fr.js";
import { zh as publishingZh } from "./publishing/zh.js";
import { zh } from "./zh.js";

export type Word = keyof typeof LANGUAGES.en.words;

export const LANGUAGES = {
  en: { name: "English", words: { ...en, ...publishingEn } },
  fr: { name: "Français", words: { ...fr, ...publishingFr } },
  zh: { name: "中文", words: { ...zh, ...publishingZh } },
};
export type Language = keyof typeof LANGUAGES;

function isLanguage(code: unknown): code is Language {
  return typeof code === "string" && Object.hasOwn(LANGUAGES, code);
}

export const language = kept<Language>(
  "language",
  (stored) => [stored, ...navigator.languages.map((tag) => tag.slice(0, 2))].find(isLanguage) ?? "en",
);

/** A sentence with its `{0}`, `{1}`… filled in. */
export function filled(sentence: string, values: (string | number)[]): string {
  return sentence.replace(/\{(\d)\}/g, (_, index) => `${values[index]}`);
}

/** A text in the interface's language. */
export function t(word: Word, ...values: (string | number)[]): string {
  return filled(LANGUAGES[language.value].words[word], values);
}

/** The text for a key that is only known at run time, if there is one. */
export function maybe(word: string): string | undefined {
  return Object.hasOwn(LANGUAGES.en.words, word) ? t(word as Word) : undefined;
}

/** A date and time, as the interface's language writes it. */
export function timeText(time: string | number): string {
  const locale = navigator.languages.find((tag) => tag.startsWith(language.value)) ?? language.value;
  return new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
