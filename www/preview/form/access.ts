/** How a control reads and writes its place in the flow. */

import { at, flow, set, setCollection } from "../document/editing.js";
import { type Json, type Path, withValue } from "../document/json.js";
import { textIn, withTextIn } from "../document/locales.js";
import { factsAt } from "../document/schema.js";
import { locales, shownLocale } from "../document/selection.js";

export interface Access {
  path: Path;
  /** Replaces the plain read of `path`. */
  read?(): Json | undefined;
  /** Replaces the plain write to `path`. */
  write?(value: Json | undefined): void;
  /** What a visitor sees where this text is not written, for the languages that leave it so. */
  unwritten?: string;
}

/** Whether the text at a place is written once for each of the flow's languages. */
export function isTranslated(path: Path): boolean {
  return locales.value.length > 1 && factsAt(flow.value, path).isVisitorText;
}

/** For a translated text, this reads and writes its words in the language on show. */
export function accessTo({
  path,
  read = () => at(path),
  write = (value) => set(path, value),
  unwritten,
}: Access) {
  if (!isTranslated(path)) return { read, write };
  return {
    read: () => textIn(read(), shownLocale.value),
    write: (words: Json | undefined) =>
      write(withTextIn(read(), locales.value, shownLocale.value, words, unwritten)),
  };
}

/** A key of an object that leaves the file together with its last key. */
export function optional(object: Path, key: string): Access {
  return {
    path: [...object, key],
    write: (value) => setCollection(object, withValue(at(object), [key], value), key),
  };
}
