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
import { visitorTextsIn } from "./schema.js";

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

/** A text that says `wording(locale)` in each locale. It is plain if they all agree. */
function textOf(locales: Locales, wording: (locale: string) => Json | undefined): Json | undefined {
  if (new Set(locales.map((locale) => JSON.stringify(wording(locale)))).size === 1)
    return wording(locales[0]);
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

/** A text with other words in one locale. A plain one stays plain while it is edited in the first. */
export function withTextIn(
  text: Json | undefined,
  locales: Locales,
  edited: string,
  words: Json | undefined,
): Json | undefined {
  if (![text].flat().some(isObject) && edited === locales[0]) return words;
  const missing = words ? undefined : words;
  return textOf(locales, (locale) => (locale === edited ? words : textIn(text, locale) || missing));
}

/** The flow in other locales. A text that lacks one of them starts with the words of the flow's first. */
export function withLocales(flow: JsonObject, locales: Locales): JsonObject {
  const before = localesOf(flow);
  const reworded = visitorTextsIn(flow).reduce<Json | undefined>((next, path) => {
    const text = valueAt(flow, path);
    return withValue(
      next,
      path,
      textOf(
        locales,
        (locale) => textIn(text, locale) ?? textIn(text, before.includes(locale) ? locale : before[0]),
      ),
    );
  }, flow);
  const { id, locale: _locale, locales: _locales, ...rest } = asObject(reworded);
  const named: JsonObject = locales.length > 1 ? { locales: [...locales] } : { locale: locales[0] };
  return { ...(id !== undefined && { id }), ...named, ...rest };
}
