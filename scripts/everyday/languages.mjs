// Which words of each source count as everyday words, and which as names.
import { readFileSync } from "node:fs";

/** @import { List } from "./list.mjs" */
/** @import { Sources } from "./sources.mjs" */

/**
 * In lower case and without accents, less those that are not one run of letters.
 * @param {string[]} words
 */
function folded(words) {
  const fold = (/** @type {string} */ word) =>
    word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/œ/g, "oe").replace(/æ/g, "ae");
  return new Set(words.map(fold).filter((word) => /^([a-z]{2,}|[\u4e00-\u9fff]+)$/.test(word)));
}

/**
 * Our own additions, from a file beside this one.
 * @param {string} name
 */
function added(name) {
  const text = readFileSync(new URL(`added/${name}.txt`, import.meta.url), "utf8");
  return text.replace(/^#.*/gm, "").match(/\S+/g) ?? [];
}

/**
 * The common words and the rarer ones. A rarer word that is a usual name, such as "john", is left out.
 * @param {string[]} common
 * @param {string[]} rarer
 * @param {Set<string>} usualNames
 */
function everyday(common, rarer, usualNames) {
  return folded([...common, ...[...folded(rarer)].filter((word) => !usualNames.has(word))]);
}

/**
 * @param {Sources} sources
 * @returns {Promise<List>}
 */
export async function english({ scowl, names }) {
  const words = /^(english|american|british)-words/;
  const capitalised = /^english-(upper|proper-names)/;
  const usual = folded([...(await names("first_name", "en")), ...(await names("last_name", "en"))]);
  // Nearly all of the capitalised entries at size 35 are days, months, feasts and peoples.
  const common = [...scowl(words, [10, 20]), ...added("en")];
  const rarer = [...scowl(words, [35]), ...scowl(capitalised, [10, 35])];
  return {
    words: everyday(common, rarer, usual),
    names: folded([...usual, ...scowl(capitalised, [50])]),
    endings: `s: es: ies:y ed: ed:e ied:y ing: ing:e ings: ings:e ly: ily:y ness: iness:y est: est:e iest:y
      ${[..."bdglmnprt"].map((letter) => `${letter}${letter}ed:${letter} ${letter}${letter}ing:${letter}`).join(" ")}`,
    surnames: [],
  };
}

/**
 * @param {Sources} sources
 * @returns {Promise<List>}
 */
export async function french({ frenchCounts, names }) {
  const counts = Object.entries(frenchCounts());
  const seen = (/** @type {number} */ times) => counts.filter(([, n]) => n >= times).map(([word]) => word);
  const locales = ["fr", "fr_BE", "fr_CH"];
  const usual = folded([
    ...(await names("first_name", ...locales)),
    ...(await names("last_name", ...locales)),
  ]);
  const verbs =
    "e es ee ees ent ez ons ais ait aient iez ions ant era erai eras erez erons eront erais erait eriez erions";
  return {
    words: everyday([...seen(4000), ...added("fr")], seen(70), usual),
    names: usual,
    endings: `s: es: aux:al eaux:eau euse:eux euses:eux ive:if ives:if ement: ment: ${verbs.replace(/\S+/g, "$&:er")}
      is:ir it:ir ie:ir ies:ir ira:ir irai:ir irez:ir irons:ir irais:ir irait:ir issez:ir issons:ir issent:ir issait:ir`,
    surnames: [],
  };
}

/**
 * @param {Sources} sources
 * @returns {Promise<List>}
 */
export async function chinese({ jieba, names }) {
  const entries = jieba().filter(({ word }) => /^[\u4e00-\u9fff]+$/.test(word));
  const isTaggedName = (/** @type {{ tag: string }} */ { tag }) => tag === "nr" || tag === "nrfg";
  const listed = new Set([...(await names("last_name", "zh_CN", "zh_TW")), ...added("zh-surnames")]);

  // jieba tags many words as names, such as 明白. The tag is reliable after a surname that begins little else.
  const beginsWord = tally(entries.map(({ word }) => word.charAt(0)));
  const beginsName = tally(entries.filter(isTaggedName).map(({ word }) => word.charAt(0)));
  const isOnlySurname = (/** @type {string} */ first) => beginsName(first) > 0.85 * beginsWord(first);
  const fullNames = entries.filter(
    (entry) => isTaggedName(entry) && entry.word.length === 3 && isOnlySurname(entry.word.charAt(0)),
  );
  const inGivenNames = tally(fullNames.flatMap(({ word }) => [...word.slice(1)]));

  const words = new Set(added("zh"));
  const alsoNames = new Set();
  for (const entry of entries) {
    const { word, count } = entry;
    const couldBeName = listed.has(word.charAt(0)) && word.length <= 3;
    if (words.has(word)) continue;
    if (word.length === 1) {
      if (count < 300) continue;
      if (listed.has(word) || inGivenNames(word) > Math.max(2, count / 3000)) alsoNames.add(word);
    } else if (isTaggedName(entry) || entry.tag === "nrt") {
      if (word.length > 2 || count < 100 || isOnlySurname(word.charAt(0))) continue;
      alsoNames.add(word);
    } else if (count < (couldBeName ? 20 : 700) || word.length > 3) continue;
    words.add(word);
  }
  const surnames = [...listed].sort().sort((a, b) => b.length - a.length);
  return { words, names: alsoNames, endings: "", surnames };
}

/**
 * A function that says how often an item is among these.
 * @param {string[]} items
 * @returns {(item: string) => number}
 */
function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return (item) => counts.get(item) ?? 0;
}
