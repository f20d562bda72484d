// The page's language, and its way to write numbers and times.
import { LANGUAGE, recall, remember } from "../storage.js";
import { en } from "./en.js";
import { fr } from "./fr.js";
import { zh } from "./zh.js";

/** @type {Record<string, typeof en>} */
const LANGUAGES = { en, fr, zh };

/** @type {[code: string, name: string][]} */
export const LANGUAGE_NAMES = Object.entries(LANGUAGES).map(([code, words]) => [code, words.languageName]);

export let language =
  [recall(LANGUAGE), ...navigator.languages.map((tag) => tag.slice(0, 2))].find(
    (code) => code && Object.hasOwn(LANGUAGES, code),
  ) ?? "en";

/** @type {(code: string) => void} */
export function chooseLanguage(code) {
  language = code;
  remember(LANGUAGE, code);
}

/** @type {(word: keyof typeof en, value?: string) => string} The word, with `value` in the place of `{}`. */
export const t = (word, value = "") => (LANGUAGES[language] ?? en)[word].replace("{}", () => value);

/** The browser's own tag if it is of the page's language, since its region decides the order of a date. */
const locale = () => navigator.languages.find((tag) => tag.startsWith(language)) ?? language;

/** @type {(number: number) => string} */
export const count = (number) => number.toLocaleString(locale());

/** @type {(part: number, whole: number) => string} */
export const share = (part, whole) =>
  whole ? Math.min(part / whole, 1).toLocaleString(locale(), { style: "percent" }) : "–";

/** @type {(at: string, timeZone: string) => string} */
export const moment = (at, timeZone) =>
  new Date(at).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short", timeZone });

/** @type {(value: unknown) => string} An input, which may be any JSON. */
export const valueText = (value) =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

/** @type {(tag: string) => string} */
export const nameOfLanguage = (tag) => new Intl.DisplayNames(locale(), { type: "language" }).of(tag) ?? tag;
