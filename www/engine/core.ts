// Loading the wasm core.
import type * as full from "../generated/full.js";
import * as lean from "../generated/lean.js";
import { blocked, compile, type WasmSource } from "./compile.js";
import { AskbackError } from "./error.js";
import { PARTS, type Part } from "./parts.js";

export type { WasmSource };

/** The wasm builds. Each can do all that the one before it can. */
export const BUILDS = ["lean", "jinja", "full"] as const;
export type Build = (typeof BUILDS)[number];

export type LeanCore = typeof lean;
export type FullCore = typeof full;

export interface LoadCore {
  (build: "full"): Promise<FullCore>;
  /** With `parts`, the core may lack the others until a later call asks for them. */
  (build: Build, parts?: readonly Part[]): Promise<LeanCore>;
}

/** The addresses of the pieces that tools/split makes of a build. */
type Pieces = Record<"base" | Part, URL>;

/** A build that is being loaded. */
interface Loading {
  instance: Promise<{ core: LeanCore; exports: object }>;
  /** Missing if it is loaded whole. */
  pieces?: Pieces;
}

/** Loads each build and each part once, when it is first needed. A load that failed is tried again the next time. */
export function coreLoader(
  source: (build: Build) => WasmSource | Promise<WasmSource>,
  split: Partial<Record<Build, Pieces>> = {},
): LoadCore {
  const builds = new Map<Build, Loading>();
  const added = new Map<URL, Promise<unknown>>();

  function begin(build: Build, pieces?: Pieces): Loading {
    const instance = instantiate(build, pieces?.base ?? source(build));
    instance.catch(() => builds.delete(build));
    builds.set(build, { instance, pieces });
    return { instance, pieces };
  }

  function add(part: URL, { instance }: Loading): Promise<unknown> {
    const adding = Promise.all([compile(part), instance]).then(([module, { exports }]) =>
      WebAssembly.instantiate(module, { base: exports as WebAssembly.ModuleImports }),
    );
    adding.catch(() => added.delete(part));
    added.set(part, adding);
    return adding;
  }

  return (async (build: Build, parts?: readonly Part[]) => {
    if (typeof WebAssembly !== "object") throw blocked("this browser has it turned off");
    const loading = builds.get(build) ?? begin(build, parts && split[build]);
    const wanted = (parts ?? PARTS).flatMap((part) => loading.pieces?.[part] ?? []);
    await Promise.all(wanted.map((part) => added.get(part) ?? add(part, loading)));
    return (await loading.instance).core;
  }) as LoadCore;
}

/** A loader that gives the full build for Jinja, where one more file would cost more than it saves. */
export function withoutJinjaBuild(loadCore: LoadCore): LoadCore {
  return ((build: Build) => loadCore(build === "jinja" ? "full" : build)) as LoadCore;
}

async function instantiate(build: Build, source: WasmSource | Promise<WasmSource>): Loading["instance"] {
  const [core, module] = await Promise.all([
    build === "lean"
      ? lean
      : build === "jinja"
        ? import("../generated/jinja.js")
        : import("../generated/full.js"),
    Promise.resolve(source).then(compile),
  ]);
  const exports = await core.default({ module_or_path: module }).catch((cause: unknown) => {
    const message = `the wasm is not the ${build} build of this version of askback`;
    throw new AskbackError("wasm_missing", message, { cause });
  });
  return { core, exports };
}
