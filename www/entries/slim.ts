// `askback/slim`: conversations, on wasm that the caller supplies.
import { matchChoice as match } from "../engine/choice.js";
import { openConversation } from "../engine/conversation.js";
import { coreLoader, type LoadCore, type WasmSource } from "../engine/core.js";
import type * as standard from "./index.js";
import { AskbackError } from "./types.js";

export * from "./types.js";
export type { WasmSource };

/** The package's files `askback/lean.wasm` and `askback/full.wasm`. */
export interface WasmSources {
  /** Enough for most flows. */
  lean?: WasmSource;
  /** For Jinja. Without `lean`, it runs every flow. */
  full?: WasmSource;
}

const sources: WasmSources = {};

const loadGiven = coreLoader((build) => {
  const source = sources[build];
  if (source) return source;
  throw new AskbackError(
    "wasm_missing",
    `this needs the ${build} wasm; give it to setWasm({ ${build} }) first`,
  );
});
const loadCore = ((build) => loadGiven(sources.full && !sources.lean ? "full" : build)) as LoadCore;

/** Says where the wasm is: a URL, bytes or a compiled module. Each is loaded once, when it is first needed. */
export function setWasm(given: WasmSources): void {
  if (!given?.lean && !given?.full) {
    throw new AskbackError("invalid_input", "setWasm takes { lean, full }, with at least one of the two");
  }
  Object.assign(sources, given);
}

/** Opens a conversation. Call its `start()` for the first turn. */
export const createConversation: typeof standard.createConversation = (options) =>
  openConversation(options, loadCore);

/** The value of the one choice that a reply picks for certain, or `null`. */
export const matchChoice: typeof standard.matchChoice = (...given) => match(loadCore, ...given);
