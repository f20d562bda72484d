// Requests to an askback server.
import type { Description } from "../generated/types.js";
import type { LeanCore } from "./core.js";
import { withDeadline } from "./deadline.js";
import { AskbackError } from "./error.js";

/** Longer than the server's own deadline for a task, so that its verdict arrives first. */
export const TASK_TIMEOUT_MS = 30_000;
/** A turn on the server may hold several model and tool calls. */
export const TURN_TIMEOUT_MS = 120_000;

/** A request may outlive its page only if it is small: 64 KiB for all of them together. */
const KEEPALIVE_LENGTH = 16_000;

const EVENT_STREAM = "text/event-stream";
const JSON_BODY = { "content-type": "application/json" };

export interface Refusal {
  code: string;
  message: string;
  retryable: boolean;
  retryAfterMs?: number;
  /** With `stale_answer`, the time on the server's clock. */
  now?: string;
}

type ReadStream = (response: Response) => Promise<unknown>;

export function address(endpoint: string, path: string): string {
  return `${endpoint.replace(/\/+$/, "")}/v1/${path}`;
}

/** Asks what the browser needs of a flow. */
export async function describe(url: string, timeoutMs: number): Promise<Description> {
  const description = await withDeadline(timeoutMs, undefined, (signal) => read(url, fetch(url, { signal })));
  if (!Object(description).version) throw notAskback(url);
  return description as Description;
}

/** Posts JSON text, and gives the reply's JSON. */
export function post(url: string, body: string, signal: AbortSignal): Promise<unknown> {
  return read(url, fetch(url, { method: "POST", headers: JSON_BODY, body, signal }));
}

/** Posts what no visitor waits for, and says whether the server took it. As plain text it needs no preflight. */
export function notify(url: string, news: object): Promise<boolean> {
  const body = JSON.stringify(news);
  const keepalive = body.length < KEEPALIVE_LENGTH;
  const send = (signal: AbortSignal) =>
    fetch(url, { method: "POST", body, keepalive, credentials: "omit", signal });
  return withDeadline(TASK_TIMEOUT_MS, undefined, send).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Posts a turn's JSON text and asks for events, which `readStream` reads if they come. */
export function postTurn(
  url: string,
  { body, key }: { body: string; key: string },
  signal: AbortSignal,
  readStream: ReadStream,
): Promise<unknown> {
  const headers = { ...JSON_BODY, accept: EVENT_STREAM, "idempotency-key": key };
  return read(url, fetch(url, { method: "POST", headers, body, signal }), readStream);
}

/** Sends a model's task through the core's relay. `token` is a preview server's. */
export function relayTask(
  core: LeanCore,
  url: string,
  task: unknown,
  signal: AbortSignal,
  token?: string,
): Promise<unknown> {
  const [header, value] = token === undefined ? ["", ""] : ["authorization", `Bearer ${token}`];
  return read(url, core.relay(url, header, value, "application/json", JSON.stringify(task), signal));
}

/** A server's refusal, as the error that a host gets. */
export function refused(error: Refusal): AskbackError {
  return new AskbackError(error.retryable ? "unavailable" : error.code, error.message, {
    ...error,
    cause: error,
  });
}

/** The JSON of a response, or its refusal as an error. */
export async function read(
  url: string,
  request: Promise<Response> | undefined,
  readStream?: ReadStream,
): Promise<unknown> {
  if (!request) throw notAskback(url);
  const unreachable = (cause: unknown): never => {
    throw notReached(url, cause);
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

export function notReached(url: string, cause: unknown): AskbackError {
  return new AskbackError("unavailable", `${url} could not be reached, or does not allow this origin`, {
    cause,
  });
}
