// From the address or the bytes of a wasm file to a compiled module, with errors that name the cause.
import { AskbackError } from "./error.js";

/** A wasm build: its address, its bytes, or a compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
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

export function blocked(reason: string, cause?: unknown): AskbackError {
  return new AskbackError("wasm_blocked", `WebAssembly is blocked: ${reason}`, { cause });
}
