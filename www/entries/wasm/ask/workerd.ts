// The wasm of `askback/ask`, as a module that workerd compiled at deployment.
import type { WasmSource } from "../../../engine/compile.js";
import module from "../../../generated/ask.wasm";

export const askWasm = (): WasmSource => module;
