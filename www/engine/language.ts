// Only the full build holds the languages' words, so that a visitor downloads only those of the conversation.
import { languages } from "../generated/languages.js";
import type { Build, LeanCore, LoadCore } from "./core.js";
import { loadScript } from "./scripts.js";

/** The codes of the languages that each core has been given. */
const supplied = new WeakMap<LeanCore, string[]>();

/** A core that can hold a conversation in a locale. A malformed locale is left for the core to refuse. */
export async function loadFor(loadCore: LoadCore, build: Build, locale: unknown): Promise<LeanCore> {
  const code = languageOf(locale ?? "en");
  const load = languages.get(code) ?? languages.get("en");
  const [core, language] = await Promise.all([loadCore(build), load && loadScript(load)]);
  const codes = supplied.get(core) ?? [];
  // A loader may answer with the full build, which has every language.
  if (language && !codes.includes(code) && !Reflect.has(core, "checkFlow")) {
    // Any other language has the English texts, but is not read with English words.
    core.supplyLanguage(code, language.messages, languages.has(code) ? language.words : "");
    supplied.set(core, [...codes, code]);
  }
  return core;
}

/** One of a flow's locales, in the language that the core will pick for `wanted`. */
export function localeFor(flow: unknown, wanted: unknown): unknown {
  const { locale, locales } = Object(flow);
  if (!Array.isArray(locales)) return locale;
  return locales.find((own) => languageOf(own) === languageOf(wanted)) ?? locales[0];
}

function languageOf(tag: unknown): string {
  return String(tag).trim().toLowerCase().split(/[-_.]/)[0] ?? "";
}
