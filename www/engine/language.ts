// The lean build holds no language's words, so that a visitor downloads only those of the flow.
import { languages } from "../generated/languages.js";
import type { Build } from "../generated/types.js";
import type { LeanCore, LoadCore } from "./core.js";
import { AskbackError } from "./error.js";

const supplied = new Set<string>();

/** A build that is ready for a locale. An unknown locale is left for the core to refuse. */
export async function loadFor(loadCore: LoadCore, build: Build, locale: unknown): Promise<LeanCore> {
  const code =
    String(locale ?? "en")
      .toLowerCase()
      .split(/[-_]/)[0] ?? "";
  const load = build === "lean" && !supplied.has(code) ? languages.get(code) : undefined;
  const [core, language] = await Promise.all([
    loadCore(build),
    load?.().catch((cause: unknown) => {
      throw new AskbackError("unavailable", `the words of "${code}" could not be fetched`, { cause });
    }),
  ]);
  // A loader may answer with the full build, which has every language.
  if (language && !("checkFlow" in core)) {
    core.supplyLanguage(code, language.messages, language.words);
    supplied.add(code);
  }
  return core;
}
