// Starting one wasm build, with the JavaScript that goes with it.
import { blocked, compile, type WasmSource } from "./compile.js";
import { AskbackError } from "./error.js";

interface Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

/** Loads a build once, when it is first needed. A load that failed is tried again the next time. */
export function wasmLoader<Core extends Bindings>(
  build: string,
  bindings: () => Promise<Core>,
  source: () => WasmSource | Promise<WasmSource>,
): () => Promise<Core> {
  let loading: Promise<Core> | undefined;
  async function instantiate(): Promise<Core> {
    if (typeof WebAssembly !== "object") throw blocked("this browser has it turned off");
    const [module, core] = await Promise.all([Promise.resolve(source()).then(compile), bindings()]);
    await core.default({ module_or_path: module }).catch((cause: unknown) => {
      const message = `the wasm is not the ${build} build of this version of askback`;
      throw new AskbackError("wasm_missing", message, { cause });
    });
    return core;
  }
  return () => {
    loading ??= instantiate().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
