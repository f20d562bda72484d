// Loading the wasm core.
import type * as full from "../generated/full.js";
import * as lean from "../generated/lean.js";
import { AskbackError } from "./error.js";

/** The wasm builds. Each can do all that the one before it can. */
export const BUILDS = ["lean", "jinja", "full"] as const;
export type Build = (typeof BUILDS)[number];

export type LeanCore = typeof lean;
export type FullCore = typeof full;

/** A wasm build: its address, its bytes, or a compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

export interface LoadCore {
  (build: "full"): Promise<FullCore>;
  (build: Build): Promise<LeanCore>;
}

/** Loads each build once, when it is first needed. A load that failed is tried again the next time. */
export function coreLoader(source: (build: Build) => WasmSource | Promise<WasmSource>): LoadCore {
  const loading: Partial<Record<Build, Promise<LeanCore>>> = {};
  async function load(build: Build): Promise<LeanCore> {
    if (typeof WebAssembly !== "object") throw blocked("this browser has it turned off");
    const [core, module] = await Promise.all([
      build === "lean"
        ? lean
        : build === "jinja"
          ? import("../generated/jinja.js")
          : import("../generated/full.js"),
      Promise.resolve(source(build)).then(compile),
    ]);
    await core.default({ module_or_path: module }).catch((cause: unknown) => {
      throw new AskbackError(
        "wasm_missing",
        `the wasm is not the ${build} build of this version of askback`,
        { cause },
      );
    });
    return core;
  }
  return ((build: Build) => {
    loading[build] ??= load(build).catch((error: unknown) => {
      delete loading[build];
      throw error;
    });
    return loading[build];
  }) as LoadCore;
}

/** A loader that gives the full build for Jinja, where one more file would cost more than it saves. */
export function withoutJinjaBuild(loadCore: LoadCore): LoadCore {
  return ((build: Build) => loadCore(build === "jinja" ? "full" : build)) as LoadCore;
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const isAddress = typeof source === "string" || source instanceof URL;
  // Not compileStreaming, which fails on the wrong media type that many static hosts send.
  const bytes = isAddress ? await download(source) : (source as BufferSource);
  const view = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  if (String.fromCharCode(...view.subarray(0, 4)) !== "\0asm") {
    const found = view[0] === 60 ? "an HTML page" : "something else";
    throw new AskbackError(
      "wasm_missing",
      `${isAddress ? source : "the given bytes"} should be askback's wasm, but is ${found}`,
    );
  }
  return WebAssembly.compile(bytes).catch((cause: Error) => {
    if (/CSP|Content.Security|unsafe-eval|disallowed/i.test(cause.message)) {
      throw blocked("the page's Content-Security-Policy needs 'wasm-unsafe-eval' in script-src", cause);
    }
    throw new AskbackError("wasm_missing", `the wasm could not be compiled: ${cause.message}`, { cause });
  });
}

async function download(address: string | URL): Promise<ArrayBuffer> {
  const unreachable = (cause: unknown): never => {
    throw new AskbackError("unavailable", `${address} could not be fetched`, { cause });
  };
  const response = await fetch(address).catch(unreachable);
  if (!response.ok) {
    const code = response.status >= 500 ? "unavailable" : "wasm_missing";
    throw new AskbackError(code, `${address} answered with HTTP status ${response.status}`);
  }
  return response.arrayBuffer().catch(unreachable);
}

function blocked(reason: string, cause?: unknown): AskbackError {
  return new AskbackError("wasm_blocked", `WebAssembly is blocked: ${reason}`, { cause });
}
