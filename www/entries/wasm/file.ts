// A wasm file beside the script.
import type { WasmSource } from "../../engine/compile.js";

/** Each wasm file's hash, by build. scripts/build-js.mjs puts it in. */
declare const WASM_HASHES: Record<string, string>;

/** The file's address in a page, and its bytes in Node. */
export function wasmFile(build: string, url: URL): WasmSource | Promise<WasmSource> {
  // Under this address, a server may let the file be cached for good.
  if (url.protocol.startsWith("http")) url.searchParams.set("v", WASM_HASHES[build] ?? "");
  // Not an import, which a bundler for browsers would try to resolve.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule?.("node:fs/promises");
  return files ? files.readFile(url) : url;
}
