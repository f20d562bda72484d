// Giving up on work that takes too long.
import { AskbackError } from "./error.js";

/** Gives up on `work` after `timeoutMs`, or when `disposal` is aborted, even if it ignores its signal. */
export async function withDeadline<Result>(
  timeoutMs: number | undefined,
  disposal: AbortSignal | undefined,
  work: (signal: AbortSignal, extend: () => void) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const { signal } = controller;
  const expire = (): void =>
    controller.abort(new AskbackError("unavailable", `no answer came in ${timeoutMs} ms`));
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** Counts the time from now. */
  function extend(): void {
    clearTimeout(timer);
    if (timeoutMs !== undefined) timer = setTimeout(expire, timeoutMs);
  }
  extend();
  const abandon = (): void => controller.abort(disposal?.reason);
  disposal?.addEventListener("abort", abandon);
  try {
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason)),
    );
    return await Promise.race([aborted, work(signal, extend)]);
  } finally {
    clearTimeout(timer);
    disposal?.removeEventListener("abort", abandon);
  }
}

/** How long a download may go without progress. */
export const STALL_MS = 10_000;
