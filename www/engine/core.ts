// Loading the wasm core.
import type * as full from "../generated/full.js";
import * as lean from "../generated/lean.js";
import { blocked, compile, type WasmSource } from "./compile.js";
import { AskbackError } from "./error.js";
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

/** Loads each build once, when it is first needed. A load that failed is tried again the next time. */
export function coreLoader(source: (build: Build) => WasmSource | Promise<WasmSource>): LoadCore {
  const builds = new Map<Build, Promise<LeanCore>>();
  return (async (build: Build) => {
    if (typeof WebAssembly !== "object") throw blocked("this browser has it turned off");
    const loading = builds.get(build) ?? instantiate(build, source(build));
    loading.catch(() => builds.delete(build));
    builds.set(build, loading);
    return loading;
  }) as LoadCore;
}

/** A loader that gives the full build for Jinja, where one more file would cost more than it saves. */
export function withoutJinjaBuild(loadCore: LoadCore): LoadCore {
  return ((build: Build) => loadCore(build === "jinja" ? "full" : build)) as LoadCore;
}

async function instantiate(build: Build, source: WasmSource | Promise<WasmSource>): Promise<LeanCore> {
  const [core, module] = await Promise.all([
    loadScript(BINDINGS[build]),
    Promise.resolve(source).then(compile),
  ]);
  await core.default({ module_or_path: module }).catch((cause: unknown) => {
    const message = `the wasm is not the ${build} build of this version of askback`;
    throw new AskbackError("wasm_missing", message, { cause });
  });
  return core;
}
