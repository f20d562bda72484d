// `askback/slim`: conversations, on wasm that the caller supplies.
import { matchChoice as match } from "../engine/choice.js";
import { openConversation } from "../engine/conversation.js";
import { BUILDS, type Build, coreLoader, type LoadCore, type WasmSource } from "../engine/core.js";
import type * as standard from "./index.js";
import { AskbackError } from "./types.js";

export * from "./types.js";
export type { WasmSource };

/** The package's files `askback/lean.wasm`, `askback/jinja.wasm` and `askback/full.wasm`. A later one stands in for an earlier. */
export interface WasmSources {
  /** Enough for most flows. */
  lean?: WasmSource;
  /** For a flow with Jinja. */
  jinja?: WasmSource;
  /** Also for `inspect()` and `perform`. */
  full?: WasmSource;
}

const sources: WasmSources = {};

const loadGiven = coreLoader((build) => {
  const source = sources[build];
  if (source) return source;
  const or = build === "jinja" ? ", or the full wasm to setWasm({ full })" : "";
  throw new AskbackError(
    "wasm_missing",
    `this needs the ${build} wasm; give it to setWasm({ ${build} }) first${or}`,
  );
});
const loadCore = ((build: Build) =>
  loadGiven(BUILDS.slice(BUILDS.indexOf(build)).find((given) => sources[given]) ?? build)) as LoadCore;

/** Says where the wasm is: a URL, bytes or a compiled module. Each is loaded once, when it is first needed. */
export function setWasm(given: WasmSources): void {
  if (!BUILDS.some((build) => given?.[build])) {
    throw new AskbackError("invalid_input", "setWasm takes { lean, jinja, full }, with at least one of them");
  }
  Object.assign(sources, given);
}

/** Opens a conversation. Call its `start()` for the first turn. */
export const createConversation: typeof standard.createConversation = (options) =>
  openConversation(options, loadCore);

/** The value of the one choice that a reply picks for certain, or `null`. */
export const matchChoice: typeof standard.matchChoice = (...given) => match(loadCore, ...given);
