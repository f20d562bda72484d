// The wasm files beside the script: for pages, workers and production bundles, and for Node by path.
// Under other export conditions, scripts/build-js.mjs puts one of this module's neighbours in its place.
import { type Build, coreLoader, type WasmSource } from "../../engine/core.js";

/** Each wasm file's hash, by build. scripts/build-js.mjs puts it in. */
declare const WASM_HASHES: Record<string, string>;

export function fileBeside(build: Build): WasmSource | Promise<WasmSource> {
  // Written out, since bundlers copy a file only if its name is a literal.
  const url = {
    lean: new URL("./lean.wasm", import.meta.url),
    jinja: new URL("./jinja.wasm", import.meta.url),
    full: new URL("./full.wasm", import.meta.url),
  }[build];
  // Under this address, a server may let the file be cached for good.
  if (url.protocol.startsWith("http")) url.searchParams.set("v", WASM_HASHES[build] ?? "");
  // Not an import, which a bundler for browsers would try to resolve.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule?.("node:fs/promises");
  return files ? files.readFile(url) : url;
}

export const loadCore = /* @__PURE__ */ coreLoader(fileBeside);
