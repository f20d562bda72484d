// Loading the wasm core.
import type * as full from "../generated/full.js";
import * as lean from "../generated/lean.js";
import type { WasmSource } from "./compile.js";
import { wasmLoader } from "./instance.js";
import { loadScript } from "./scripts.js";

export type { WasmSource };

/** The wasm builds. Each can do all that the one before it can. */
export const BUILDS = ["lean", "jinja", "full"] as const;
export type Build = (typeof BUILDS)[number];

export type LeanCore = typeof lean;
export type FullCore = typeof full;

export interface LoadCore {
  (build: "full"): Promise<FullCore>;
  (build: Build): Promise<LeanCore>;
}

/** The JavaScript that goes with each build. Most flows take the lean one, so that is no download of its own. */
const BINDINGS: Record<Build, () => Promise<LeanCore>> = {
  lean: async () => lean,
  jinja: () => import("../generated/jinja.js"),
  full: () => import("../generated/full.js"),
};

/** Loads each build once, when it is first needed. */
export function coreLoader(source: (build: Build) => WasmSource | Promise<WasmSource>): LoadCore {
  const loader = (build: Build) =>
    wasmLoader(
      build,
      () => loadScript(BINDINGS[build]),
      () => source(build),
    );
  const loaders = { lean: loader("lean"), jinja: loader("jinja"), full: loader("full") };
  return ((build: Build) => loaders[build]()) as LoadCore;
}

/** A loader that gives the full build for Jinja, where one more file would cost more than it saves. */
export function withoutJinjaBuild(loadCore: LoadCore): LoadCore {
  return ((build: Build) => loadCore(build === "jinja" ? "full" : build)) as LoadCore;
}
