// Requests to an askback server.
import type { Description } from "../generated/types.js";
import type { LeanCore } from "./core.js";
import { AskbackError } from "./error.js";

/** Longer than the server's own deadline for a task, so that its verdict arrives first. */
export const TASK_TIMEOUT_MS = 30_000;
/** A turn on the server may hold several model and tool calls. */
export const TURN_TIMEOUT_MS = 120_000;

const EVENT_STREAM = "text/event-stream";

export interface Refusal {
  code: string;
  message: string;
  retryable: boolean;
  retryAfterMs?: number;
}

type ReadStream = (response: Response) => Promise<unknown>;

/** Gives up on `work` after `timeoutMs`, or when `life` is aborted, even if it ignores its signal. */
export async function withDeadline<Result>(
  timeoutMs: number | undefined,
  life: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const { signal } = controller;
  const expire = (): void =>
    controller.abort(new AskbackError("unavailable", `no answer came in ${timeoutMs} ms`));
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  const abandon = (): void => controller.abort(life?.reason);
  life?.addEventListener("abort", abandon);
  try {
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason)),
    );
    return await Promise.race([aborted, work(signal)]);
  } finally {
    clearTimeout(timer);
    life?.removeEventListener("abort", abandon);
  }
}

export function address(endpoint: string, path: string): string {
  return `${endpoint.replace(/\/+$/, "")}/v1/${path}`;
}

/** Asks what the browser needs of a flow. This decides which wasm to load, so it cannot go through one. */
export async function describe(url: string, timeoutMs: number): Promise<Description> {
  const description = await withDeadline(timeoutMs, undefined, (signal) => read(url, fetch(url, { signal })));
  if (!Object(description).version) throw notAskback(url);
  return description as Description;
}

/** Posts JSON, and gives the reply's. With `readStream`, it asks for events, and that reads them if they come. */
export function post(
  core: LeanCore,
  url: string,
  [header = "", value = ""]: readonly [string, string] | [],
  body: unknown,
  signal: AbortSignal,
  readStream?: ReadStream,
): Promise<unknown> {
  const accept = readStream ? EVENT_STREAM : "application/json";
  return read(url, core.relay(url, header, value, accept, JSON.stringify(body), signal), readStream);
}

/** A server's refusal, as the error that a host gets. */
export function refused(error: Refusal): AskbackError {
  return new AskbackError(error.retryable ? "unavailable" : error.code, error.message, error);
}

async function read(
  url: string,
  request: Promise<Response> | undefined,
  readStream?: ReadStream,
): Promise<unknown> {
  if (!request) throw notAskback(url);
  const unreachable = (cause: unknown): never => {
    throw new AskbackError("unavailable", `${url} could not be reached, or does not allow this origin`, {
      cause,
    });
  };
  const response = await request.catch(unreachable);
  if (readStream && response.headers.get("content-type")?.startsWith(EVENT_STREAM))
    return readStream(response);
  const { status } = response;
  const text = await response.text().catch(unreachable);
  let body: { error?: Refusal } | undefined;
  try {
    body = JSON.parse(text);
  } catch {
    // A page from a proxy in between; the status tells the rest.
  }
  if (status < 300 && body) return body;
  const error = body?.error;
  if (error?.code) throw refused(error);
  if (status >= 500 || status === 408 || status === 429) {
    throw new AskbackError("unavailable", `${url} answered with HTTP status ${status}`);
  }
  throw notAskback(url);
}

function notAskback(url: string): AskbackError {
  return new AskbackError(
    "invalid_endpoint",
    `${url} did not answer as an askback server does; check the endpoint`,
  );
}
