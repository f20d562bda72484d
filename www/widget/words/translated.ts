// One set of the widget's words, in whichever language is asked for.
import { languageOf } from "../dom.js";
import { Download } from "../download.js";

/** English is built in, so that there is text to show when a download fails. Any other is fetched as it is needed. */
export class Translated<Words> {
  readonly #english: Words;
  readonly #others: Map<string, Download<{ words: Words }>>;

  constructor(english: Words, others: Record<string, () => Promise<{ words: Words }>>) {
    this.#english = english;
    this.#others = new Map(Object.entries(others).map(([code, load]) => [code, new Download(load)]));
  }

  /** The download of a language tag's words, if it needs one. */
  downloadOf(tag: string): Download<{ words: Words }> | undefined {
    return this.#others.get(languageOf(tag));
  }

  /** The words for a language tag, or the English ones until they have come. */
  in(tag: string): Words {
    return this.downloadOf(tag)?.part?.words ?? this.#english;
  }
}
