// The wasm of `askback/ask`, as a file beside the script. Its neighbours take its place as ../beside.ts says.
import type { WasmSource } from "../../../engine/compile.js";
import { wasmFile } from "../file.js";

export const askWasm = (): WasmSource | Promise<WasmSource> =>
  wasmFile("ask", new URL("./ask.wasm", import.meta.url));
