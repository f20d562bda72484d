// The wasm files beside the script: for pages, workers and production bundles, and for Node by path.
// Under other export conditions, scripts/build-js.mjs puts one of this module's neighbours in its place.
import { type Build, coreLoader, type WasmSource } from "../../engine/core.js";
import { wasmFile } from "./file.js";

export function fileBeside(build: Build): WasmSource | Promise<WasmSource> {
  // Written out, since bundlers copy a file only if its name is a literal.
  const url = {
    lean: new URL("./lean.wasm", import.meta.url),
    jinja: new URL("./jinja.wasm", import.meta.url),
    full: new URL("./full.wasm", import.meta.url),
  }[build];
  return wasmFile(build, url);
}

export const loadCore = /* @__PURE__ */ coreLoader(fileBeside);
