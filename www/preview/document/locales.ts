/** A flow's languages, and the texts that it writes in each: `{ "en": …, "fr": … }`. */

import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  valueAt,
  withValue,
} from "./json.js";
import { writtenChoicesOf } from "./notation.js";
import { visitorTextsIn } from "./schema.js";
import { stepsOf } from "./steps.js";

/** The first is the one that a visitor gets by default. */
export type Locales = readonly [string, ...string[]];

export function localesOf(flow: Json | undefined): Locales {
  const { locale, locales } = asObject(flow);
  const [first = asText(locale) || "en", ...others] = asList(locales).map(asText);
  return [first, ...others];
}

export function languageOf(locale: string): string {
  return locale.toLowerCase().split(/[-_]/)[0] ?? "";
}

/** A locale's name in its own language. */
export function localeName(locale: string): string {
  try {
    return `${new Intl.DisplayNames(locale, { type: "language" }).of(locale)} (${locale})`;
  } catch {
    return locale;
  }
}

/** What a text, or a list of them, says in a locale. A plain one says the same in all. */
export function textIn(text: Json | undefined, locale: string): Json | undefined {
  if (Array.isArray(text)) return text.length ? text.map((item) => textIn(item, locale) ?? "") : undefined;
  return isObject(text) ? textIn(text[locale] ?? text[languageOf(locale)], locale) : text;
}

function isWrittenPerLanguage(text: Json | undefined): boolean {
  return [text].flat().some(isObject);
}

/** A text with an entry for each locale, which says `wording(locale)`. */
function perLanguage(locales: Locales, wording: (locale: string) => Json | undefined): Json | undefined {
  if (locales.length === 1 || !locales.some(wording)) return wording(locales[0]);
  const isShared = (locale: string) =>
    locales.filter((other) => languageOf(other) === languageOf(locale)).length > 1;
  const text: JsonObject = {};
  for (const locale of locales) {
    // A language may have no synonyms or keywords, but it must have its text.
    const words = wording(locale) ?? (locales.map(wording).some(Array.isArray) ? [] : undefined);
    if (words) text[isShared(locale) ? locale : languageOf(locale)] = words;
  }
  return text;
}

/**
 * A text with other words in one locale. A plain text stays plain while it is edited in the first. Once it is
 * translated it stays so, even while two languages are spelt alike. `unwritten` is what a visitor sees in a
 * language that has no words, if there is such a thing.
 */
export function withTextIn(
  text: Json | undefined,
  locales: Locales,
  edited: string,
  words: Json | undefined,
  unwritten?: string,
): Json | undefined {
  if (!isWrittenPerLanguage(text) && edited === locales[0]) return words;
  const written = (locale: string) => (locale === edited ? words : textIn(text, locale));
  if (locales.every((locale) => !written(locale) || written(locale) === unwritten)) return words;
  return perLanguage(locales, (locale) => written(locale) || unwritten);
}

/** The flow in other locales. A text that lacks one of them starts with the words of the flow's first. */
export function withLocales(flow: JsonObject, locales: Locales): JsonObject {
  const before = localesOf(flow);
  // A plain text belongs to the first language. If another becomes the first, an edit there must not replace it.
  const isDemoted = locales.slice(1).includes(before[0]);
  const source = isDemoted ? withChoicesLabelled(flow) : flow;
  const reworded = visitorTextsIn(source).reduce<Json | undefined>((next, path) => {
    const text = valueAt(source, path);
    if (!isDemoted && !isWrittenPerLanguage(text)) return next;
    const wording = (locale: string) =>
      textIn(text, locale) ?? textIn(text, before.includes(locale) ? locale : before[0]);
    return withValue(next, path, perLanguage(locales, wording));
  }, source);
  const { id, locale: _locale, locales: _locales, ...rest } = asObject(reworded);
  const named: JsonObject = locales.length > 1 ? { locales: [...locales] } : { locale: locales[0] };
  return { ...(id !== undefined && { id }), ...named, ...rest };
}

/** The flow with a label for each choice of text that was shown by its value. */
function withChoicesLabelled(flow: Json | undefined): Json | undefined {
  let next = flow;
  for (const { path, step } of stepsOf(flow)) {
    for (const [index, field] of asList(step.fields).map(asObject).entries()) {
      const choices = writtenChoicesOf(field).map((choice) =>
        isObject(choice) ? choice : { value: choice },
      );
      if (!choices.length || (field.type ?? "string") !== "string") continue;
      const labelled = choices.map((choice) => ({ ...choice, label: choice.label ?? asText(choice.value) }));
      next = withValue(next, [...path, "fields", index, "enum"], labelled);
    }
  }
  return next;
}
