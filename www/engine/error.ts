import type { ErrorCode, FailureCode } from "../generated/types.js";

/** The core's codes, the package's own, and any other that a server sends. */
export type AskbackErrorCode =
  | ErrorCode
  | FailureCode
  | "unavailable"
  | "outdated"
  | "disposed"
  | "wasm_blocked"
  | "wasm_missing"
  | "crashed"
  | (string & {});

/** Something was refused or could not be done. The conversation is unchanged. */
export class AskbackError extends Error {
  override readonly name = "AskbackError";
  readonly code: AskbackErrorCode;
  /** For a flow, the place in it, as in `steps[0].fields[1].type`. */
  readonly path: string | undefined;
  /** Whether the same call may succeed later. */
  readonly retryable: boolean;
  /** How long the server asked to be left alone. */
  readonly retryAfterMs: number | undefined;

  constructor(
    code: AskbackErrorCode,
    message: string,
    details: { path?: string | null; retryAfterMs?: number; cause?: unknown } = {},
  ) {
    super(details.path ? `${details.path}: ${message}` : message, "cause" in details ? details : undefined);
    this.code = code;
    this.path = details.path ?? undefined;
    this.retryable = code === "unavailable";
    this.retryAfterMs = details.retryAfterMs;
  }
}

/** Calls into the core, whose refusals are plain objects. */
export function calling<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (thrown) {
    if (thrown instanceof WebAssembly.RuntimeError) {
      throw new AskbackError("crashed", "the wasm core stopped; reload it, and please report this", {
        cause: thrown,
      });
    }
    if (thrown instanceof Error) throw thrown;
    const { code, message, path, step } = thrown as {
      code: string;
      message: string;
      path?: string;
      step?: string;
    };
    throw new AskbackError(code, step ? `step "${step}": ${message}` : message, { path });
  }
}

/** A text argument, which the bindings would not check. */
export function text(value: unknown, name: string): string {
  if (typeof value !== "string") throw new AskbackError("invalid_input", `${name} must be a string`);
  return value;
}
