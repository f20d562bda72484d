// From the address or the bytes of a wasm file to a compiled module, with errors that name the cause.
import { STALL_MS, withDeadline } from "./deadline.js";
import { AskbackError } from "./error.js";

/** A wasm build: its address, its bytes, or a compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) {
    return WebAssembly.compile(source as BufferSource).catch((cause) =>
      refuse("the given bytes", undefined, cause),
    );
  }
  return download(source, "default").catch((error: AskbackError) => {
    // Past the cache, where a browser would queue the request behind the one that stalled.
    if (error.retryable) return download(source, "reload");
    throw error;
  });
}

/** Compiles the file as it arrives. A slow download goes on for as long as bytes keep coming. */
function download(address: string | URL, cache: RequestCache): Promise<WebAssembly.Module> {
  const unreachable = (cause: unknown): never => {
    throw new AskbackError("unavailable", `${address} could not be fetched`, { cause });
  };
  return withDeadline(STALL_MS, undefined, async (signal, extend) => {
    const { ok, status, body } = await fetch(address, { signal, cache }).catch(unreachable);
    if (!ok) {
      const code = status >= 500 || status === 429 ? "unavailable" : "wasm_missing";
      throw new AskbackError(code, `${address} answered with HTTP status ${status}`);
    }
    let firstByte: number | undefined;
    const watched = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        firstByte ??= chunk[0];
        extend();
        output.enqueue(chunk);
      },
    });
    // Many static hosts send the wrong media type, which the browser would refuse.
    const response = new Response(body?.pipeThrough(watched), {
      headers: { "content-type": "application/wasm" },
    });
    return WebAssembly.compileStreaming(response).catch((cause: Error) =>
      /^(TypeError|AbortError)$/.test(cause.name)
        ? unreachable(cause)
        : refuse(`${address}`, firstByte, cause),
    );
  });
}

function refuse(source: string, firstByte: number | undefined, cause: Error): never {
  if (/CSP|Content.Security|unsafe-eval|disallowed/i.test(cause.message)) {
    throw blocked("the page's Content-Security-Policy needs 'wasm-unsafe-eval' in script-src", cause);
  }
  const found = firstByte === "<".charCodeAt(0) ? "an HTML page" : `something else: ${cause.message}`;
  throw new AskbackError("wasm_missing", `${source} should be askback's wasm, but is ${found}`, { cause });
}

export function blocked(reason: string, cause?: unknown): AskbackError {
  return new AskbackError("wasm_blocked", `WebAssembly is blocked: ${reason}`, { cause });
}
