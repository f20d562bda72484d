// The lists that fill the tagger's training frames, and the well-known names in its vocabulary.

/** @import { Sources } from "./sources.mjs" */

/** Faker's locales that write names in Latin letters. */
const LOCALES =
  `af_ZA az cs_CZ cy da de en_AU en_GH en_HK en_IN en_NG en_NP en_ZA es es_MX fi fr fr_SN hr hu id_ID it
  ku_kmr_latin lv nb_NO nl pl pt_BR ro sk sl_SI sr_RS_latin sv tr uz_UZ_latin vi yo_NG zu_ZA`.split(/\s+/);
const NAMES_PER_LOCALE = 120;
const LATIN = /^\p{Lu}[\p{Script=Latin}' .-]+$/u;
const HAN = /^[\u4e00-\u9fff]+$/;

/**
 * At most `count` items, evenly spread.
 * @param {string[]} items
 * @param {number} count
 */
function sample(items, count) {
  const unique = [...new Set(items)];
  const step = Math.max(1, unique.length / count);
  return unique.filter((_, at) => Math.floor(at / step) !== Math.floor((at - 1) / step));
}

/**
 * Each list's entries, by the name of its file in tools/tagger/lists.
 * @param {Sources} sources
 * @returns {Promise<Record<string, string[]>>}
 */
export async function taggerLists({ censusSurnames, cities, frenchCounts, jieba, names, scowl }) {
  const latin = async (/** @type {"first_name" | "last_name"} */ part, /** @type {string[]} */ ...locales) =>
    (await names(part, ...locales)).filter((name) => LATIN.test(name));
  const worldwide = async (/** @type {"first_name" | "last_name"} */ part) => {
    const lists = await Promise.all(LOCALES.map((locale) => latin(part, locale)));
    return lists.flatMap((list) => sample(list, NAMES_PER_LOCALE));
  };

  const largestFirst = cities().sort((a, b) => b.population - a.population);
  const towns = (/** @type {string} */ countries, /** @type {number} */ smallest) =>
    largestFirst
      .filter((city) => city.population >= smallest && (!countries || countries.includes(city.countrycode)))
      .map((city) => city.name)
      .filter((name) => LATIN.test(name));
  const countries = (/** @type {string} */ locale) => {
    const regions = new Intl.DisplayNames(locale, { type: "region" });
    const codes = new Set(largestFirst.map((city) => city.countrycode));
    return [...codes].map((code) => regions.of(code) ?? "").filter((name) => !/[(&]/.test(name));
  };

  const entries = jieba()
    .filter(({ word }) => HAN.test(word) && word.length > 1)
    .sort((a, b) => b.count - a.count);
  const tagged = (/** @type {RegExp} */ tags, /** @type {number} */ count) =>
    entries
      .filter(({ tag }) => tags.test(tag))
      .slice(0, count)
      .map(({ word }) => word);
  const chinesePlaces = new Set(tagged(/^ns$/, 4000));
  const surnames = await names("last_name", "zh_CN", "zh_TW");
  const fullNames = tagged(/^nr(fg)?$/, 40_000).filter(
    (name) => name.length === 3 && surnames.slice(0, 120).includes(name.charAt(0)),
  );

  const english = (/** @type {number[]} */ ...levels) =>
    scowl(/^english-words/, levels).filter((word) => /^[a-z]{3,}$/.test(word));
  const englishWords = new Set(english(10, 20, 35));
  const french = Object.entries(frenchCounts())
    .filter(([word, count]) => count >= 300 && /^\p{Ll}{4,}$/u.test(word))
    .map(([word]) => word);

  return {
    "given-world": await worldwide("first_name"),
    "family-world": await worldwide("last_name"),
    "towns-world": sample(towns("", 100_000), 1500),
    "cities-world": towns("", 1_500_000),
    "given-en": await latin("first_name", "en", "en_AU"),
    "family-en": [...censusSurnames().slice(0, 2500), ...sample(censusSurnames().slice(2500, 30_000), 1500)],
    "towns-en": sample(towns("US GB CA AU IE NZ", 15_000), 2500),
    "cities-en": towns("US GB CA AU IE NZ", 100_000),
    "word-towns-en": [...towns("US GB CA AU IE NZ", 15_000), ...towns("", 200_000)].filter((town) =>
      englishWords.has(town.toLowerCase()),
    ),
    "countries-en": countries("en"),
    "words-en": [...sample(english(10, 20), 2500), ...sample(english(35), 1200)],
    "given-fr": await latin("first_name", "fr"),
    "family-fr": await latin("last_name", "fr", "fr_SN"),
    "towns-fr": towns("FR BE CH LU MA SN CI TN", 15_000),
    "cities-fr": towns("FR BE CH LU", 30_000),
    "countries-fr": countries("fr"),
    "words-fr": sample(french, 3500),
    "given-zh": sample(
      [...(await names("first_name", "zh_CN")), ...fullNames.map((name) => name.slice(1))],
      4000,
    ),
    "family-zh": [...new Set(surnames)].slice(0, 300),
    "foreign-zh": tagged(/^nrt$/, 1500).filter((name) => name.length > 2),
    "towns-zh": [...chinesePlaces],
    "cities-zh": largestFirst
      .filter((city) => city.population >= (city.countrycode === "CN" ? 100_000 : 500_000))
      .flatMap((city) => city.alternatenames.map((name) => name.replace(/市$/, "")))
      .filter((name) => chinesePlaces.has(name)),
    "countries-zh": countries("zh"),
    "companies-zh": tagged(/^nt$/, 800),
    "nouns-zh": tagged(/^n$/, 2500),
    "words-zh": tagged(/^(v|vn|a|d|l|i)$/, 3000),
  };
}
