// The wasm of `askback/ask`, inside a JavaScript chunk.
import type { WasmSource } from "../../../engine/compile.js";

export const askWasm = async (): Promise<WasmSource> => (await import("../../../generated/ask.wasm")).default;
